"""Wires the nodes into compiled LangGraph graphs, and draws them."""
