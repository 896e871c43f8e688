"""Feeds and networks as things to measure: cascades, opinions, and who is linked to whom."""
