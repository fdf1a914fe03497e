"""A proposal's change in a few words, for a row of the queue."""

from typing import NamedTuple

from rapidfuzz.distance import Prefix

from identity import privacy
from identity.actors import Actor
from identity.models import Proposal
from identity.proposals import review_details
from textlib import diffs

SHOWN_CHARS = 240
# A page has up to a hundred rows, so very long texts are not compared for it.
COMPARED_CHARS = 100_000


class Excerpt(NamedTuple):
    removed: str = ""
    added: str = ""


def of(actor: Actor, proposal: Proposal) -> Excerpt:
    """The lines that it takes out and puts in. An act has none: its title says what it does."""
    if not proposal.is_text:
        return Excerpt()
    texts = [review_details.read_base(actor, proposal), proposal.content]
    if review_details.is_abridged(actor, proposal):
        texts = [privacy.abridge_derivation(text) for text in texts]
    before, after = _drop_common_start(*texts)
    is_cut = max(len(before), len(after)) > COMPARED_CHARS
    before, after = before[:COMPARED_CHARS], after[:COMPARED_CHARS]
    removed, added = (" ".join(diffs.list_new_lines(*pair)) for pair in ((after, before), (before, after)))
    # In a long line, the change may lie beyond what a row has room for.
    start = max(Prefix.similarity(removed, added) - SHOWN_CHARS // 3, 0)
    return Excerpt(_shorten(removed, start, is_cut), _shorten(added, start, is_cut))


def _drop_common_start(before: str, after: str) -> tuple[str, str]:
    start = before.rfind("\n", 0, Prefix.similarity(before, after)) + 1
    return before[start:], after[start:]


def _shorten(text: str, start: int, is_cut: bool) -> str:
    end = start + SHOWN_CHARS
    return text and "…" * (start > 0) + text[start:end] + "…" * (is_cut or len(text) > end)
