"""The embedder and the routes to language models."""
