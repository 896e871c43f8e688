"""Import paths that 0.1.0 documented. The code is in `graphville.text`."""
