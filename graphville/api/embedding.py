"""Chooses a `MemoryStream`'s embedder, and holds a folder to the one that it began with."""

from collections.abc import Callable
from typing import Any

from langchain_core.embeddings import Embeddings

from graphville.errors import InputError
from graphville.memory.archive import Archive
from graphville.memory.standalone import another_embedder
from graphville.minds.embedders.embedder import MULTILINGUAL, Embedder
from graphville.settings import Settings, resolve
from graphville.text.phrases import ENGLISH

OwnEmbedder = Embeddings | Callable[[list[str]], Any]
# The names that a folder keeps for embedders that it cannot start by itself.
CUSTOM, REMOTE = "your own", "remote "


def embedders(
    archive: Archive, embedder: str | OwnEmbedder | None, given: dict[str, Any], language: str
) -> tuple[Settings, str, Embedder, Embedder]:
    """The settings, the name for the folder to keep, and the embedders of texts and of queries."""
    stored = archive.meta("embedder")
    if embedder is None and not given.get("embedder_url"):
        if stored and (stored == CUSTOM or stored.startswith(REMOTE)):
            raise another_embedder(archive)
        embedder = stored or (None if language == ENGLISH else MULTILINGUAL)
    if embedder is None or isinstance(embedder, str):
        settings = resolve(given, {} if embedder is None else {"embedder": embedder})
        label = REMOTE * bool(settings.embedder_url) + settings.embedder
        if stored not in (None, label):
            raise another_embedder(archive)
        return settings, label, (both := Embedder(settings)), both
    model = getattr(embedder, "embed_documents", embedder)
    if not callable(model):
        raise InputError("`embedder` is a name, LangChain embeddings, or a function of texts.")
    if stored not in (None, CUSTOM):
        raise another_embedder(archive)
    settings = resolve(given)
    texts = queries = Embedder(settings, model=model)
    if embed_query := getattr(embedder, "embed_query", None):
        queries = Embedder(settings, model=lambda asked: list(map(embed_query, asked)))
    return settings, CUSTOM, texts, queries
