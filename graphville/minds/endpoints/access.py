"""Where an endpoint is, and the key that opens it."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from graphville.errors import InputError
from graphville.settings import OPENAI_URL


@dataclass(frozen=True)
class Access:
    url: str
    key: str = field(repr=False)
    key_name: str = "OPENAI_API_KEY"

    @property
    def uses_proxy(self) -> bool:
        """A proxy named in the environment cannot reach this machine's loopback."""
        return not is_loopback(self.url)


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def access_to(url: str | None, key_name: str) -> Access:
    url, key = url or OPENAI_URL, os.environ.get(key_name, "").strip()
    if not key and url == OPENAI_URL:
        raise InputError(
            f"{key_name} is not set. Set it to your key, give --base-url for a server that needs "
            "none, or leave out --mind to use the embedded model."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{key_name} holds characters that no key has. Set it again.")
    # Local servers ignore the key, but the client insists on one.
    return Access(url, key or "none", key_name)


def check_reachable(access: Access) -> None:
    """Costs nothing. Any answer will do, even a slow one: only a failed connection counts."""
    # Slow to import, and commands that only read a run never need it.
    import openai

    http = openai.DefaultHttpxClient(trust_env=access.uses_proxy)
    with openai.OpenAI(base_url=access.url, api_key=access.key, http_client=http) as client:
        try:
            client.with_options(max_retries=0, timeout=3).get("/models", cast_to=bytes)
        except (openai.APIStatusError, openai.APITimeoutError):
            return
        except openai.APIConnectionError as error:
            if "Connect" in type(error.__cause__).__name__:
                raise InputError(
                    f"Cannot reach {access.url}. Start the server or correct its address; "
                    "--mind rules needs no model."
                ) from None
