"""Everything that can be set, with its default. Layers merge in `resolve`."""

import json
import os
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from graphville import keys
from graphville.errors import InputError
from graphville.faults import describe

EMBEDDED_MODEL = "ibm-granite/granite-3.3-2b-instruct"
OPENAI_MODEL = "gpt-4o-mini"
OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY = "OPENAI_API_KEY"
OLLAMA_PORT = 11434
DEFAULT_CONTEXT = 4096
LOCAL_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
# A town takes the 8-bit file, which recalls as well and is twice as fast on a single text.
TOWN_EMBEDDER = f"{LOCAL_EMBEDDER}:quantized"

Faculty = Literal["observation", "reflection", "planning"]
ReplyFormat = Literal["grammar", "json_schema", "json_object", "text"]
Scaffolding = Literal["full", "examples", "none"]
# A model whose name gives at most so many billion parameters, as llama3.2:3b does, is small.
MOST_BILLIONS_IN_A_SMALL_MODEL = 14


def _plain_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:  # Its message quotes the address, which may hold a key.
        is_address = False
    if not is_address:
        raise ValueError("must be an address like http://localhost:11434/v1")
    names = {name for name, _ in parse_qsl(parts.query, keep_blank_values=True)}
    if parts.username or parts.password or names - {"api-version"}:
        raise ValueError(
            f"is stored with the run, so it may hold no key: use {OPENAI_KEY}. "
            "Only api-version may follow a '?'"
        )
    # Some gateways take the key as a part of the path.
    host_ends = len(f"{parts.scheme}://{parts.netloc}")
    return f"{url[:host_ends]}{without_keys(url[host_ends:])}".rstrip("/")


def without_keys(value: Any) -> Any:
    return keys.hide(value, known=os.environ.get(OPENAI_KEY, "").strip())


def _lower_case(name: Any) -> Any:
    return name.strip().lower() if isinstance(name, str) else name


def _typed(value: Any) -> Any:
    """YAML values arrive as text, but a server wants false and 0.5, not 'false' and '0.5'."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    is_literal = isinstance(value, str) and re.fullmatch(
        r"true|false|-?(0|[1-9]\d*)(\.\d+)?", value
    )
    return json.loads(value) if is_literal else value


Url = Annotated[str, AfterValidator(_plain_url)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Retrieval(Section):
    scorer: Literal["thrifty", "paper"] = "thrifty"
    recency: float = Field(1, ge=0)
    importance: float = Field(1, ge=0)
    relevance: float = Field(1, ge=0)
    decay: float = Field(0.995, gt=0, le=1)
    top: int = Field(5, ge=1, le=100)


class Reflection(Section):
    threshold: int = Field(150, ge=1)
    recent: int = Field(100, ge=1, le=1000)
    questions: int = Field(2, ge=1, le=10)
    insights: int = Field(2, ge=1, le=10)


class Forgetting(Section):
    """A memory is forgotten if it is less important than this, and unused for so long."""

    after_hours: float = Field(72, gt=0)
    below_importance: int = Field(5, ge=2, le=11)


class Body(Section):
    sight: int = Field(14, ge=1)
    attention: int = Field(3, ge=1)
    speed: int = Field(25, ge=1)


class Talk(Section):
    min_turns: int = Field(4, ge=1, le=50)
    max_turns: int = Field(8, ge=2, le=50)
    cooldown: int = Field(75, ge=0)
    overhearers: int = Field(3, ge=0)
    messages: bool = False


class Behaviour(Section):
    """The settings that shape what happens. A scenario may carry them, and a run keeps them."""

    retrieval: Retrieval = Retrieval()
    reflection: Reflection = Reflection()
    forgetting: Forgetting | None = None
    body: Body = Body()
    talk: Talk = Talk()
    batching: bool = False
    learning: bool = False
    without: Annotated[list[Faculty], AfterValidator(lambda given: sorted(set(given)))] = []


class Prices(Section):
    """US dollars for a million tokens."""

    prompt: float = Field(ge=0)
    completion: float = Field(ge=0)
    # For the part of a prompt that the provider had cached. By default, the same as `prompt`.
    cached: float | None = Field(None, ge=0)
    # For the part that the provider wrote to its cache. By default, a quarter more than `prompt`.
    cache_write: float | None = Field(None, ge=0)

    def of(
        self,
        prompt_tokens: int,
        completion_tokens: int,
        cached_tokens: int = 0,
        written_tokens: int = 0,
    ) -> float:
        read = self.prompt if self.cached is None else self.cached
        written = 1.25 * self.prompt if self.cache_write is None else self.cache_write
        caching = cached_tokens * (read - self.prompt) + written_tokens * (written - self.prompt)
        return (prompt_tokens * self.prompt + caching + completion_tokens * self.completion) / 1e6


class Model(Section):
    """One model, and how to reach it."""

    mind: Annotated[Literal["embedded", "openai", "rules"], BeforeValidator(_lower_case)] = (
        "embedded"
    )
    model: str | None = None
    base_url: Url | None = None
    api_key_env: str = Field(OPENAI_KEY, pattern=r"^[A-Z][A-Z0-9_]*$")
    prices: Prices | None = None
    format: ReplyFormat | None = None
    scaffolding: Scaffolding | None = None
    context: int = Field(DEFAULT_CONTEXT, ge=512)
    timeout: float | None = Field(None, gt=0)
    # For every question. By default, each kind of question has its own.
    temperature: float | None = Field(None, ge=0, le=2)
    # Sent with every request, for a server's own switches.
    extra_body: Annotated[dict[str, Any], AfterValidator(without_keys), AfterValidator(_typed)] = {}

    @property
    def name(self) -> str:
        defaults = {"embedded": EMBEDDED_MODEL, "openai": OPENAI_MODEL}
        return "rules" if self.mind == "rules" else self.model or defaults[self.mind]

    @property
    def props(self) -> Scaffolding:
        """The `scaffolding` that it gets, by default according to its mind and its size."""
        sizes = re.findall(r"(?i)(?<![\w.])(\d+(?:\.\d+)?)([bm])\b", self.name)
        billions = [float(size) / (1000 if unit in "mM" else 1) for size, unit in sizes]
        # With no size in its name, a model of Ollama's is the small one of its family.
        is_ollama = urlsplit(self.base_url or "").port == OLLAMA_PORT
        is_small = billions[0] <= MOST_BILLIONS_IN_A_SMALL_MODEL if billions else is_ollama
        return self.scaffolding or ("full" if is_small or self.mind != "openai" else "none")


class Settings(Behaviour, Model):
    profile: Literal["thrifty", "paper"] = "thrifty"
    seed: int = 0
    stride: int = Field(10, ge=1, le=60)
    embedder: str = LOCAL_EMBEDDER
    embedder_url: Url | None = None
    concurrency: int = Field(16, ge=1, le=1024)
    staleness: int = Field(0, ge=0, le=100)
    attempts: int = Field(3, ge=1, le=10)
    patience: float = Field(30, gt=0)
    keep_checkpoints: bool = False
    max_calls: int | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, ge=0)
    max_usd: float | None = Field(None, ge=0)
    models: dict[str, Model] = {}
    routes: dict[str, str] = {}


PAPER_PROFILE: dict[str, Any] = {
    "retrieval": {"scorer": "paper", "top": 10},
    "reflection": {"questions": 3, "insights": 5},
    "talk": {"min_turns": 8},
}

# A run's past depends on these, so it cannot be carried on with others.
FIXED_FOR_A_RUN = (*Behaviour.model_fields, "profile", "seed", "stride", "embedder")


def resolve(*layers: Mapping[str, Any]) -> Settings:
    """Merges layers, later over earlier, on top of the defaults of the profile they choose."""
    values: dict[str, Any] = {}
    for layer in layers:
        values = merge(values, with_implied_mind(layer))
    # On one local model, a longer reply would only keep the first minutes empty.
    values.setdefault("batching", values.get("mind") == "openai")
    if values.get("profile") == "paper":
        values = merge(PAPER_PROFILE, values)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        faults = "\n".join(f"  {fault}" for fault in describe(error, Settings))
        raise InputError(f"These settings cannot be used:\n{faults}") from None


def with_models_named(settings: Settings, embedded: str = EMBEDDED_MODEL) -> Settings:
    """Writes out each embedded model that is left to the default, as the default can change."""

    def named(model: Model) -> dict[str, Any]:
        return {"model": embedded} if model.mind == "embedded" and not model.model else {}

    models = {name: each.model_copy(update=named(each)) for name, each in settings.models.items()}
    return settings.model_copy(update={**named(settings), "models": models})


def with_implied_mind(layer: Mapping[str, Any]) -> dict[str, Any]:
    implied = {"mind": "openai"} if layer.get("base_url") else {}
    if "mind" in layer:
        layer = {**layer, "mind": _lower_case(layer["mind"])}
    if isinstance(models := layer.get("models"), Mapping):
        named = {
            name: with_implied_mind(model) if isinstance(model, Mapping) else model
            for name, model in models.items()
        }
        return {**implied, **layer, "models": named}
    return {**implied, **layer}


def merge(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for key, value in over.items():
        both = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if both else value
    return merged
