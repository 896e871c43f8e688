"""The Python API: a town that a notebook or a game steps for itself."""
