"""What residents do with the setting `learning`: heed setbacks, and learn whom to ask."""
