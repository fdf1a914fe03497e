"""Locate and read a citation's quotation.

Only its position is stored, so the quotation disappears when its source is hidden or erased.
"""

from typing import NamedTuple

from django.utils.crypto import salted_hmac

from memory.extraction import quotes
from memory.forgetting import marks
from memory.models import Citation
from memory.relationship.evidence import EvidenceItem
from textlib import sentences

MAX_CONTEXT_CHARS = 300


class Location(NamedTuple):
    quote_start: int | None = None
    quote_end: int | None = None
    quote_hash: str = ""


def locate(piece: EvidenceItem, quote: str) -> Location | None:
    """Find `quote` in the evidence, and widen it to whole sentences so that no "not" is cut off."""
    text = piece.original
    words = quotes.find(text, quote) if quotes.find(piece.text, quote) else ""
    if not words:
        return None
    start = text.index(words)
    end = start + len(words)
    touched = [(first, last) for first, last in sentences.find_spans(text) if first < end and start < last]
    first = max(min([start, *(span[0] for span in touched)]), start - MAX_CONTEXT_CHARS)
    last = min(max([end, *(span[1] for span in touched)]), end + MAX_CONTEXT_CHARS)
    return Location(first, last, _hash(text[first:last]))


def read(citation: Citation, original: str) -> str:
    """Return the quotation, or "" if the citation has none or its source has changed."""
    words = original[citation.quote_start : citation.quote_end]
    return marks.strip(words) if citation.quote_hash and citation.quote_hash == _hash(words) else ""


def _hash(words: str) -> str:
    return salted_hmac("quotations", words, algorithm="sha256").hexdigest()
