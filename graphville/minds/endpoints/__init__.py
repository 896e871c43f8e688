"""Model providers, which are reached through OpenAI-compatible endpoints."""
