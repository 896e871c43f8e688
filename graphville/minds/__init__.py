"""Everything that calls a model: chat, the embedded server, the embedder, journal and budget."""
