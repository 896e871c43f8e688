"""Experiments: conditions and seeds, their results, and blinded rating."""
