"""Validation: residents made from real people's answers, scored on the answers held out."""
