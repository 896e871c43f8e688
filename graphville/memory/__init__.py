"""Memory streams, their scoring, their Chroma store, and the evidence that links them."""
