"""Surveys: questions to many residents, at set times, with typed answers."""
