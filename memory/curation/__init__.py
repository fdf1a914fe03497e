"""Code finds likely duplicates, conflicts and stale memories, and a judge decides what becomes of them."""
