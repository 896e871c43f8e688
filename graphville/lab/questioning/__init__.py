"""Interviews with residents, and the evidence behind what they believe."""
