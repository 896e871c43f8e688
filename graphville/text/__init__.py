"""Tokenising, names, dates, and the sentences in which the engine says what is seen."""
