"""The rules mind's answer to each of a resident's questions."""
