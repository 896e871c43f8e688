"""The patterns by which the rules mind reads simplified Chinese."""
