"""Studying runs and models: reports, estimates, check-ups."""
