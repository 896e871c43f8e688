"""Every error that Graphville raises on purpose. Each message names the cause and the remedy."""


class GraphvilleError(Exception):
    """The base of Graphville's errors."""


class InputError(GraphvilleError):
    """A file, a setting or an argument cannot be used. Commands exit with 2."""


class RunStopped(GraphvilleError):
    """A run stopped early, whole, and can be resumed. Commands exit with 3."""
