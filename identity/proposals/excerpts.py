"""Build a short excerpt of a proposal's change, for a row of the review queue."""

from typing import NamedTuple

from rapidfuzz.distance import Prefix

from identity import privacy
from identity.actors import Actor
from identity.files import rendering
from identity.models import Proposal
from identity.proposals import review_details
from textlib import diffs

MAX_SHOWN_CHARS = 240
# A page has up to a hundred rows, so very long texts are not compared for it.
MAX_COMPARED_CHARS = 100_000


class Excerpt(NamedTuple):
    removed: str = ""
    added: str = ""


def build_excerpt(actor: Actor, proposal: Proposal) -> Excerpt:
    """Return the removed and added lines. A proposal with no text, such as a rename, has only its title."""
    if not proposal.is_text:
        return Excerpt()
    texts = [review_details.read_base(actor, proposal), proposal.content]
    if review_details.is_abridged(actor, proposal):
        texts = [privacy.abridge_derivation(text) for text in texts]
    before, after = _drop_common_start(*texts)
    is_cut = max(len(before), len(after)) > MAX_COMPARED_CHARS
    before, after = before[:MAX_COMPARED_CHARS], after[:MAX_COMPARED_CHARS]
    removed = "\n".join(diffs.list_new_lines(after, before))
    added = "\n".join(diffs.list_new_lines(before, after))
    # In a long line, the change may lie beyond what a row has room for.
    start = max(Prefix.similarity(removed, added) - MAX_SHOWN_CHARS // 3, 0)
    typed = Excerpt(_shorten(removed, start, is_cut), _shorten(added, start, is_cut))
    plain = Excerpt(*map(rendering.to_plain_text, typed))
    # If only marks change, such as a link's address, they are what the row has to show.
    return typed if plain.removed == plain.added else plain


def _drop_common_start(before: str, after: str) -> tuple[str, str]:
    start = before.rfind("\n", 0, Prefix.similarity(before, after)) + 1
    return before[start:], after[start:]


def _shorten(text: str, start: int, is_cut: bool) -> str:
    if not text:
        return ""
    end = start + MAX_SHOWN_CHARS
    prefix = "…" if start > 0 else ""
    suffix = "…" if is_cut or len(text) > end else ""
    return prefix + text[start:end] + suffix
