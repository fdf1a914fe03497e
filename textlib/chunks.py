"""Split a long text into chunks, because an embedding model reads only the start of its input."""

import re
from collections.abc import Iterator

from textlib import pacing

# In bytes, which follow a model's tokens more closely than characters do across scripts.
MAX_BYTES = 800
# Stored passages and vectors depend on these cuts. They only need a good place, not a true sentence end.
_BREAKS = [re.compile(pattern, re.DOTALL) for pattern in (r".*\n\n", r".*(?:[.!?]\s|[。！？\n])", r".*\s")]


def split(text: str, size: int = MAX_BYTES, *, unfinished: re.Pattern[str] | None = None) -> Iterator[str]:
    """Yield chunks of at most `size` bytes, cut in their second half after a paragraph, sentence or word.

    Text that `unfinished` matches at the end of a chunk moves to the next chunk.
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
