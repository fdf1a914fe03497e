"""Conversations: their messages, passages and summaries."""
