"""The nodes of a resident's graph, and the state that they share."""
