"""The nodes of a team's graph."""
