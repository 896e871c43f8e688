"""Downloads from Hugging Face, which is asked only for what the cache lacks."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphville.errors import InputError


def disable_telemetry() -> None:
    """Both libraries report usage unless told not to, before they are imported."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def cache_folder() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("GRAPHVILLE_CACHE") or caches / "graphville")


@contextmanager
def fetching(repository: str, otherwise: str) -> Iterator[None]:
    """Turns the hub's many errors into one that says what to do. `otherwise` is a way round."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if is_unavailable(error):
            cause = "it is not there, or not public. Check the name, or set HF_TOKEN"
        elif isinstance(error, OSError) and error.errno in (13, 28, 30):
            cause = f"{error.strerror}. Free some space, or point HF_HOME elsewhere"
        else:
            cause = "the hub cannot be reached. Check the network (or HF_ENDPOINT) and try again"
        raise InputError(
            f"Cannot fetch {repository} from Hugging Face: {cause}; or {otherwise}."
        ) from None


def is_unavailable(error: BaseException) -> bool:
    """The hub says 401 for a repository that doesn't exist. Its client wraps a 403."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404) or type(error).__name__ == "HFValidationError":
        return True
    return error.__cause__ is not None and is_unavailable(error.__cause__)


def download(repository: str, files: list[str]) -> Path:
    """The folder that holds the files. The hub's client draws the progress bar."""
    disable_telemetry()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def fetch(name: str) -> Path:
        cached = try_to_load_from_cache(repository, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, name))

    paths = [fetch(name) for name in files]
    return paths[0].parents[files[0].count("/")]
