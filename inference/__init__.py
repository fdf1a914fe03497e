"""Embeddings, and calls to language models."""
