"""Measures of teams, their plots, and sweeps over them."""
