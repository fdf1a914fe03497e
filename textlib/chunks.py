"""A long text as chunks, since a model reads only the start of what it is given."""

import re
from collections.abc import Iterator

from textlib import pacing

# In bytes, which follow a model's tokens more closely than characters do across scripts.
SIZE = 800
_BREAKS = [re.compile(pattern, re.DOTALL) for pattern in (r".*\n\n", r".*(?:[.!?]\s|[。！？\n])", r".*\s")]


def split(text: str, size: int = SIZE, *, unfinished: re.Pattern[str] | None = None) -> Iterator[str]:
    """Cut in the second half of each chunk, after a paragraph, else a sentence, else a word.

    What `unfinished` matches at the end of a chunk is left for the next.
    """
    start = 0
    while start < len(text):
        pacing.pause()
        chunk = text[start : start + size].encode()[:size].decode(errors="ignore")
        if start + len(chunk) < len(text):
            cuts = (pattern.match(chunk, len(chunk) // 2) for pattern in _BREAKS)
            chunk = chunk[: next((cut.end() for cut in cuts if cut), None)]
            chunk = unfinished.sub("", chunk) if unfinished else chunk
        start += len(chunk)
        if chunk.strip():
            yield chunk.strip()
