"""Simplified Chinese: its readers, and in the TOML files its wording of every fixed phrase."""
