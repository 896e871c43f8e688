"""The web server behind `view`, and its page."""
