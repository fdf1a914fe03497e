"""Passages: what the user and the assistant said, as memories.

A message's passages are always pieces of its text, in order. So a message is rewritten only through here.
"""

from collections.abc import Sequence
from itertools import pairwise

from django.db.models import QuerySet

from identity.models import Soul
from identity.spans import Replacement, replace_spans
from memory import activity, indexing, marks
from memory.models import Memory, Message, Session, Store
from memory.passages import splitting
from memory.store import writing

Span = tuple[int, int]


def create(session: Session, message: Message) -> None:
    if message.role not in Message.SPEAKERS:
        return
    soul, pieces = session.soul, splitting.split(message.text, message.role)
    contexts = splitting.find_contexts(pieces, message.role, _previous(message))
    with writing(soul, even_if_archived=True) as store:
        day = activity.days(soul.owner_id)
        rows = Memory.objects.bulk_create(
            Memory(
                owner_id=soul.owner_id,
                soul=soul,
                kind=Memory.Kind.PASSAGE,
                origin=Memory.Origin.CONVERSATION,
                text=text,
                digest=indexing.unique_digest(),
                hidden=marks.is_all_marks(text),
                context=context.text,
                context_speaker=context.speaker,
                speaker=message.role,
                message=message,
                session=session,
                project=session.project,
                source=f"session {session.pk}",
                occurred_at=message.occurred_at,
                version=store.version,
                active_day=day,
            )
            for text, context in zip(pieces, contexts, strict=True)
        )
        indexing.index(soul, rows)


def ensure(message: Message) -> None:
    """For a message that may have been stored without passages."""
    if not _passages_of(message).exists() and not marks.is_all_marks(message.text):
        create(message.session, message)


def locate(message: Message) -> list[tuple[Memory, Span]]:
    """A message's passages, hidden ones too, each with where it stands in the text."""
    found, end = [], 0
    for passage in _passages_of(message):
        start = message.text.index(passage.text, end)
        end = start + len(passage.text)
        found.append((passage, (start, end)))
    return found


def find_holding(message: Message, position: int) -> Memory | None:
    return next((passage for passage, (_, end) in locate(message) if position < end), None)


def split_spans(message: Message, spans: Sequence[Span]) -> list[Span]:
    """Cut `spans` at the edges of passages, so that whatever replaces one belongs to one passage."""
    edges = {edge for _, span in locate(message) for edge in span}
    parts = (
        part
        for start, end in spans
        for part in pairwise(sorted({start, end, *(edge for edge in edges if start < edge < end)}))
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
    """Change a message and its passages alike, and return the passages that changed. Inside `writing`."""
    changed = []
    for passage, (first, last) in locate(message):
        own = [(start - first, end - first, new) for start, end, new in replacements if first <= start < last]
        if own:
            passage.text = replace_spans(passage.text, own)
            passage.hidden = marks.is_all_marks(passage.text)
            indexing.save_rewritten(store, soul, passage)
            changed.append(passage)
    message.text = replace_spans(message.text, replacements)
    message.save(update_fields=["text"])
    following = _spoken(message).filter(pk__gt=message.pk).first()
    for each in filter(None, [message, following]):
        changed += _refresh_contexts(store, soul, each)
    return changed


def _refresh_contexts(store: Store, soul: Soul, message: Message) -> list[Memory]:
    rows, changed = list(_passages_of(message)), []
    contexts = splitting.find_contexts([row.text for row in rows], message.role, _previous(message))
    for passage, context in zip(rows, contexts, strict=True):
        if (passage.context_speaker, passage.context) != context:
            passage.context_speaker, passage.context = context
            indexing.save_rewritten(store, soul, passage)
            changed.append(passage)
    return changed


def _passages_of(message: Message) -> QuerySet[Memory]:
    return Memory.with_hidden.filter(message=message, kind=Memory.Kind.PASSAGE).order_by("pk")


def _spoken(message: Message) -> QuerySet[Message]:
    return Message.objects.filter(session=message.session_id, role__in=Message.SPEAKERS)


def _previous(message: Message) -> splitting.Said | None:
    found = _spoken(message).filter(pk__lt=message.pk).values_list("role", "text").last()
    return splitting.Said(*found) if found else None
