"""Passages: what the user and the assistant said, stored as memories.

A message's passages must always be pieces of its text, in order. So change a message only with `rewrite`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.db.models import QuerySet

from identity.models import Soul
from memory import bulk_writes
from memory.forgetting import marks
from memory.memories import activity_days, indexing
from memory.models import Memory, Message, Session, Store
from memory.sessions import passage_splitting
from memory.store_lock import writing
from textlib.spans import Replacement, replace_spans

Span = tuple[int, int]

_PER_ROW_FIELDS = (
    "text",
    "digest",
    "hidden",
    "context_speaker",
    "context",
    "speaker",
    "message_id",
    "occurred_at",
)


@dataclass(frozen=True)
class PassageDraft:
    """A message's passages, made before the write lock is taken."""

    speaker: str
    pieces: list[str]
    contexts: list[passage_splitting.Utterance]
    previous: passage_splitting.Utterance | None
    """The preceding message that `contexts` were computed from."""

    def place_after(self, previous: passage_splitting.Utterance | None) -> "PassageDraft":
        if previous == self.previous:
            return self
        contexts = passage_splitting.find_contexts(self.pieces, self.speaker, previous)
        return replace(self, contexts=contexts, previous=previous)


def make_draft(role: str, text: str) -> PassageDraft:
    pieces = passage_splitting.split(text, role) if role in Message.SPEAKERS else []
    return PassageDraft(role, pieces, passage_splitting.find_contexts(pieces, role, None), None)


def create(session: Session, drafts: Sequence[tuple[Message, PassageDraft]]) -> None:
    """Insert the passages of consecutive messages of `session`."""
    spoken = [(message, draft) for message, draft in drafts if message.role in Message.SPEAKERS]
    if not spoken:
        return
    soul, previous = session.soul, _find_previous(spoken[0][0])
    # Digests that are close together are quicker to add to their index than random ones.
    prefix = indexing.make_unique_digest()
    rows: list[tuple[object, ...]] = []
    for message, draft in spoken:
        contexts = draft.place_after(previous).contexts
        source = message.role, message.pk, message.occurred_at
        rows += [
            (text, f"{prefix}{len(rows) + n}", marks.is_all_marks(text), *context, *source)
            for n, (text, context) in enumerate(zip(draft.pieces, contexts, strict=True))
        ]
        previous = passage_splitting.Utterance(message.role, message.text)
    with writing(soul, even_if_archived=True) as store:
        template = Memory(
            owner_id=soul.owner_id,
            soul=soul,
            kind=Memory.Kind.PASSAGE,
            origin=Memory.Origin.CONVERSATION,
            session=session,
            project=session.project,
            source=f"session {session.pk}",
            version=store.version,
            active_day=activity_days.count(soul.owner_id),
        )
        if bulk_writes.insert(template, _PER_ROW_FIELDS, rows):
            indexing.queue_embedding(soul)


def create_if_missing(message: Message) -> None:
    """Create a message's passages if it was stored without them."""
    if not _list_passages(message).exists() and not marks.is_all_marks(message.text):
        create(message.session, [(message, make_draft(message.role, message.text))])


def locate(message: Message) -> list[tuple[Memory, Span]]:
    """List a message's passages, hidden ones too, each with its span in the message's text."""
    found, end = [], 0
    for passage in _list_passages(message):
        start = message.text.index(passage.text, end)
        end = start + len(passage.text)
        found.append((passage, (start, end)))
    return found


def find_at(message: Message, position: int) -> Memory | None:
    return find_all_at([(message, position)])[0]


def find_all_at(positions: Sequence[tuple[Message, int]]) -> list[Memory | None]:
    """Find the passage at each character position of a message, in two queries."""
    texts = {message.pk: message.text for message, _ in positions}
    ends: dict[int, list[int]] = {pk: [] for pk in texts}
    ids: dict[int, list[int]] = {pk: [] for pk in texts}
    rows = Memory.with_hidden.filter(message__in=texts, kind=Memory.Kind.PASSAGE)
    for pk, message_id, text in sorted(rows.values_list("pk", "message_id", "text")):
        start = texts[message_id].index(text, ends[message_id][-1] if ends[message_id] else 0)
        ends[message_id].append(start + len(text))
        ids[message_id].append(pk)
    places = [(ids[message.pk], bisect_right(ends[message.pk], at)) for message, at in positions]
    wanted = [own[place] if place < len(own) else 0 for own, place in places]
    found = Memory.with_hidden.in_bulk(set(wanted))
    return [found.get(pk) for pk in wanted]


def split_spans(message: Message, spans: Sequence[Span]) -> list[Span]:
    """Cut `spans` at the edges of passages, so that each span's replacement belongs to one passage."""
    edges = sorted({edge for _, span in locate(message) for edge in span})
    parts = (
        part
        for start, end in spans
        for part in pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
    )
    return [(start, end) for start, end in parts if message.text[start:end].strip()]


def join_spans(spans: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def rewrite(store: Store, soul: Soul, message: Message, replacements: Sequence[Replacement]) -> list[Memory]:
    """Edit a message and its passages alike, and return the changed passages. Call inside `writing`."""
    located, ordered = locate(message), sorted(replacements)
    starts = [start for start, _, _ in ordered]
    changed: dict[int, Memory] = {}
    for passage, (first, last) in located:
        own = ordered[bisect_left(starts, first) : bisect_left(starts, last)]
        if own:
            passage.text = replace_spans(passage.text, [(a - first, b - first, new) for a, b, new in own])
            passage.hidden = marks.is_all_marks(passage.text)
            changed[passage.pk] = passage
    message.text = replace_spans(message.text, replacements)
    message.save(update_fields=["text"])
    # Pending remember requests are counted by their order in the text, so the count starts again.
    Message.objects.filter(session=message.session_id, requests_stored__gt=0).update(requests_stored=0)
    following = _list_spoken_messages(message).filter(pk__gt=message.pk).first()
    changed |= _refresh_contexts(message, [passage for passage, _ in located])
    if following:
        changed |= _refresh_contexts(following, list(_list_passages(following)))
    indexing.save_rewritten_passages(store, soul, list(changed.values()))
    return list(changed.values())


def _refresh_contexts(message: Message, rows: list[Memory]) -> dict[int, Memory]:
    """Recompute the context of the message's passages. Return the changed passages by id, unsaved."""
    changed = {}
    contexts = passage_splitting.find_contexts(
        [row.text for row in rows], message.role, _find_previous(message)
    )
    for passage, context in zip(rows, contexts, strict=True):
        if (passage.context_speaker, passage.context) != context:
            passage.context_speaker, passage.context = context
            changed[passage.pk] = passage
    return changed


def _list_passages(message: Message) -> QuerySet[Memory]:
    return Memory.with_hidden.filter(message=message, kind=Memory.Kind.PASSAGE).order_by("pk")


def _list_spoken_messages(message: Message) -> QuerySet[Message]:
    return Message.objects.filter(session=message.session_id, role__in=Message.SPEAKERS)


def _find_previous(message: Message) -> passage_splitting.Utterance | None:
    found = _list_spoken_messages(message).filter(pk__lt=message.pk).values_list("role", "text").last()
    return passage_splitting.Utterance(*found) if found else None
