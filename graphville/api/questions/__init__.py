"""What a `MemoryStream` asks its mind, beside the residents' questions of reflection."""
