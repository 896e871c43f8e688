"""Simplified Chinese: its words, names and dates, and the engine's sentences in TOML files."""
