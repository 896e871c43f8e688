"""Surveys: one question to many residents, at set times, with typed answers."""
