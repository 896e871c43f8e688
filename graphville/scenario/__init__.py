"""Scenario files: their schema, their reader, the map laid out from them, the bundled towns."""
