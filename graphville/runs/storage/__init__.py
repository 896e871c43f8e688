"""A run's folder: the log, the journal, the checkpoints, Chroma and the inbox."""
