"""Converts other tools' towns and maps into scenarios."""
