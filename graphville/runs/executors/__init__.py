"""Executors run residents' steps, in this process or on Ray."""
