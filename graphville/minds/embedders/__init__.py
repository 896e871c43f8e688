"""Embedders, which turn texts into vectors. `embedder.py` chooses among them."""
