"""Graphville: towns of generative agents who remember, reflect, plan, react and talk.

What this module names is the whole public API. Everything else may change between releases.
"""

from graphville.errors import GraphvilleError, InputError, RunStopped

__version__ = "0.1.0"
__all__ = ["GraphvilleError", "InputError", "RunStopped", "__version__"]
