"""team."""


def team() -> None:
    """Take a team through a stream of tasks."""
    raise NotImplementedError
