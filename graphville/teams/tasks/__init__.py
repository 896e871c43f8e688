"""Streams of tasks for teams, and how each task is marked."""
