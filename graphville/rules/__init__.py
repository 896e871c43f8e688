"""The rules mind: every word list, pattern, template and die. It answers the same questions as a
model does, for crowds, baselines and tests, and as the counted fallback."""
