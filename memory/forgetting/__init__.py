"""Hiding and erasing words. Both follow the same steps:

1. `sources` finds where the words came from and went to, and `text_fields` finds similar sentences.
2. `removal` replaces them with marks, and clears what was derived from the rows that changed.
3. `hiding` keeps the words for the owner. `erasure` keeps only `tombstones`, which stop them from returning.
"""
