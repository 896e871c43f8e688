"""Where an endpoint is, and which key it may be sent."""

import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from graphville import keys
from graphville.errors import InputError
from graphville.settings import OPENAI_KEY, OPENAI_URL, Model, Settings

EMBEDDER_KEY = "GRAPHVILLE_EMBEDDER_KEY"
NO_KEY = "none"  # Local servers ignore the key, but the client insists on one.


@dataclass(frozen=True)
class Access:
    """`url` is as the settings hold it, and so safe to show."""

    url: str
    key: str = field(repr=False)
    key_name: str = OPENAI_KEY

    @property
    def base_url(self) -> str:
        """Azure's portal shows a whole request's address, which people paste."""
        parts = urlsplit(keys.reveal(self.url, "base_url"))
        path = re.sub(r"(/chat/completions|/embeddings)?/*$", "", parts.path)
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def query(self) -> dict[str, str]:
        """Azure's `api-version`, the only one that settings allow."""
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def headers(self) -> dict[str, str]:
        return {"api-key": self.key} if self.query else {}

    def http_options(self, body_has_key: bool = False) -> dict[str, Any]:
        return {
            # A proxy named in the environment cannot reach this machine's loopback.
            "trust_env": not is_loopback(self.url),
            # A redirect to another host drops the Authorization header, but nothing else.
            "follow_redirects": not (self.headers or body_has_key),
        }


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
    return Access(url, key or NO_KEY, key_name)


def key_name_for(model: Model, settings: Settings) -> str:
    """The variable with a model's key. A routed model on another host than the main one has a
    variable of its own, unless it names one."""
    for name, routed in settings.models.items():
        is_default = routed is model and model.api_key_env == OPENAI_KEY
        if is_default and not _may_have(OPENAI_KEY, model.base_url, settings):
            return f"GRAPHVILLE_{re.sub(r'[^A-Z0-9]', '_', name.upper())}_KEY"
    return model.api_key_env


def embedder_key_name(settings: Settings) -> str:
    shares = _may_have(settings.api_key_env, settings.embedder_url, settings)
    return settings.api_key_env if shares and not os.environ.get(EMBEDDER_KEY) else EMBEDDER_KEY


def _may_have(key_name: str, url: str | None, settings: Settings) -> bool:
    """A key belongs to the host of the first chat model that reads it."""
    routed = [model for name, model in settings.models.items() if name in settings.routes.values()]
    readers = [m for m in (settings, *routed) if m.mind == "openai" and m.api_key_env == key_name]
    if not readers:
        return True
    owner, wanted = readers[0].base_url or OPENAI_URL, _host(url or OPENAI_URL)
    # Beside a local server, OPENAI_API_KEY is there for OpenAI.
    is_for_openai = is_loopback(owner) and key_name == OPENAI_KEY
    return wanted == _host(owner) or (is_for_openai and wanted == _host(OPENAI_URL))


def _host(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower()


def check_reachable(access: Access) -> None:
    """Costs nothing, and sends no key. Any answer will do: only a failed connection counts."""
    # Slow to import, and commands that only read a run never need it.
    import openai

    http = openai.DefaultHttpxClient(**access.http_options())
    with openai.OpenAI(base_url=access.base_url, api_key=NO_KEY, http_client=http) as client:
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
