"""`worded` is public under this path."""

from graphville.text.phrases import worded

__all__ = ["worded"]
