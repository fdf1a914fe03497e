"""Long-term memories: remembering, correcting, archiving and pinning."""

from collections import defaultdict
from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from identity import limits, masking
from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Conflict, Forbidden, Invalid, NotFound, Refusal
from identity.models import Soul
from identity.transactions import invalidate_bootstraps, lock_owner, lock_soul
from memory.forgetting import hiding, removal
from memory.memories import activity_days, importance, indexing, repeats
from memory.memories.indexing import compute_digest
from memory.models import Memory, Message, Session, Store
from memory.search.embedding import drop_segments
from memory.store_lock import writing

MAX_TEXT_BYTES = 16 * limits.KIB
MAX_BATCH_SIZE = 1000

ByDate = dict[datetime | None, Memory]


@dataclass(frozen=True)
class Fact:
    text: str
    occurred_at: datetime | None = None
    source: str = ""
    project: str = ""
    message: Message | None = None
    passage: Memory | None = None
    quote: str = ""
    """The words of `message` that the fact came from."""


def list_memories(actor: Actor, soul: Soul) -> QuerySet[Memory]:
    actor.require_reader(soul)
    return soul.memories.order_by("-pk")


def list_facts(actor: Actor, soul: Soul) -> QuerySet[Memory]:
    return list_memories(actor, soul).filter(kind=Memory.Kind.FACT)


def get(actor: Actor, soul: Soul, memory_id: int) -> Memory:
    if memory := list_memories(actor, soul).filter(pk=memory_id).first():
        return memory
    raise NotFound(f"There is no memory {memory_id}. Search for it to get its id.")


def remember(
    actor: Actor,
    soul: Soul,
    facts: Sequence[Fact],
    *,
    origin: Memory.Origin | None = None,
    session: Session | None = None,
    said_now: bool = True,
    during: Session | None = None,
) -> list[Memory]:
    """Store all of `facts` or none, and return a memory for each. A known fact is not stored twice.

    A repeated fact takes a new date: the time when it was said in `session`, or else the present. An import
    is not `said_now`, so it changes a known fact's date only by stating one. A fact that is stored `during` a
    session belongs to that session, and keeps its own date.
    """
    actor.require_writer(soul)
    return store_prepared(
        actor, soul, prepare(soul, facts), origin=origin, session=session, said_now=said_now, during=during
    )


def prepare(soul: Soul, facts: Sequence[Fact]) -> list[Fact]:
    """Validate `facts` and mask their secrets. This is slow, so call it before taking any lock."""
    require_one_batch(facts)
    return [
        _validate_fact(soul, fact, f"Memory {n}: " if len(facts) > 1 else "")
        for n, fact in enumerate(facts, start=1)
    ]


def store_prepared(
    actor: Actor,
    soul: Soul,
    checked: Sequence[Fact],
    *,
    origin: Memory.Origin | None = None,
    session: Session | None = None,
    said_now: bool = True,
    during: Session | None = None,
) -> list[Memory]:
    """Do what `remember` does, for facts that came from `prepare`."""
    actor.require_writer(soul)
    origin = origin or (Memory.Origin.OWNER if actor.is_person else Memory.Origin.AGENT)
    said_now = said_now and origin != Memory.Origin.IMPORT
    with transaction.atomic():
        # Invalidating the bootstrap needs the owner's lock, which must be taken before the store's.
        lock_owner(soul)
        with writing(soul) as store:
            if not actor.job:
                activity_days.mark_today(soul.owner)
            batch = _Batch(actor, soul, store, origin, session, said_now, during)
            stored = batch.store_all(checked)
    tokens.record_sent(actor, "a memory")
    return stored


def find_known(actor: Actor, soul: Soul, facts: Sequence[Fact]) -> list[Memory | None]:
    """Return the existing memory, or None, for each of `facts`. The facts must be masked already."""
    actor.require_reader(soul)
    known = _load_candidates(soul, facts, any_date=False)
    return [_find_same(known[compute_digest(fact.text)], fact.occurred_at) for fact in facts]


@dataclass
class _Batch:
    """Stores the facts of one call, and updates the memories that they repeat."""

    actor: Actor
    soul: Soul
    store: Store
    origin: Memory.Origin
    session: Session | None
    said_now: bool
    during: Session | None

    def store_all(self, facts: Sequence[Fact]) -> list[Memory]:
        known = _load_candidates(self.soul, facts, any_date=self.session is not None)
        day = activity_days.count(self.soul.owner_id)
        results: list[Memory] = []
        new: list[Memory] = []
        changed: list[Memory] = []
        for fact in facts:
            same_text = known[compute_digest(fact.text)]
            memory = self._match(same_text, fact)
            if memory is None:
                memory = self._build(fact, day)
                if memory.occurred_at in same_text:
                    # Only one memory of a text may be undated, and another project has that one.
                    memory.occurred_at = timezone.now()
                new.append(memory)
            else:
                del same_text[memory.occurred_at]
                if self._apply_repeat(memory, fact, follows_others=bool(new or changed)) and memory.pk:
                    memory.version = self.store.version
                    memory.save()
                    changed.append(memory)
            same_text[memory.occurred_at] = memory
            results.append(memory)
        Memory.objects.bulk_create(new)
        indexing.index(self.soul, new)
        reinstated = repeats.reinstate(self.actor, self.soul, [*new, *changed])
        if reinstated or any(memory.pinned for memory in changed):
            invalidate_bootstraps(self.soul)
        return results

    def _build(self, fact: Fact, day: int) -> Memory:
        return Memory(
            owner_id=self.soul.owner_id,
            soul=self.soul,
            origin=self.origin,
            session=self.session or self.during,
            digest=compute_digest(fact.text),
            version=self.store.version,
            active_day=day,
            **vars(fact),
        )

    def _match(self, same_text: ByDate, fact: Fact) -> Memory | None:
        """Find the memory that `fact` repeats. The same words in two projects may be about two things."""
        if fact.occurred_at and fact.occurred_at in same_text:
            return same_text[fact.occurred_at]
        in_project = {
            date: memory
            for date, memory in same_text.items()
            if not fact.project or memory.project in ("", fact.project)
        }
        if self.session:
            # A session's fact is dated by when it was said, not by when it happened.
            return max(in_project.values(), key=lambda memory: memory.date, default=None)
        return _find_same(in_project, fact.occurred_at)

    def _apply_repeat(self, memory: Memory, fact: Fact, *, follows_others: bool) -> bool:
        """Update `memory` for a repeat of its fact, without saving. Return whether it changed."""
        if self.session:
            return self._apply_session_repeat(memory, fact)
        before, now = (memory.occurred_at, memory.project), timezone.now()
        memory.project = memory.project or fact.project
        if fact.occurred_at:
            memory.occurred_at = fact.occurred_at
        elif self.said_now and not memory.pk:
            memory.created_at = now
        elif (
            self.said_now
            and memory.date < now
            and (follows_others or not repeats.is_latest(self.soul, memory))
        ):
            repeats.move_date(self.actor, self.soul, memory, now)
        changed = before != (memory.occurred_at, memory.project)
        if memory.archived_at and (changed or self.origin != Memory.Origin.IMPORT):
            importance.revive(memory)
        return changed

    def _apply_session_repeat(self, memory: Memory, fact: Fact) -> bool:
        """Count only a later statement as a repeat, since a session may be closed or read twice."""
        said_at = fact.occurred_at or timezone.now()
        message_id = fact.message.pk if fact.message else 0
        is_later = (said_at, message_id) > (memory.date, memory.message_id or message_id)
        gives_source = fact.message is not None and (is_later or not memory.message_id)
        if is_later:
            repeats.move_date(self.actor, self.soul, memory, said_at)
            if memory.archived_at:
                importance.revive(memory)
        if gives_source:
            memory.message, memory.passage, memory.quote = fact.message, fact.passage, fact.quote
        if gives_source or (is_later and not memory.message_id):
            if memory.source in ("", f"session {memory.session_id}"):
                memory.source = fact.source
            memory.session, memory.project = self.session, fact.project or memory.project
        return is_later or gives_source


def require_one_batch(facts: Sized) -> None:
    count = len(facts)
    if count > MAX_BATCH_SIZE:
        raise Invalid(
            f"At most {MAX_BATCH_SIZE:,} memories can be sent at once, and this is {count:,}. Send parts."
        )


def _validate_fact(soul: Soul, fact: Fact, error_prefix: str = "") -> Fact:
    try:
        text = limits.validate_text(fact.text, "A memory", MAX_TEXT_BYTES)
        source = masking.mask_line(soul, fact.source, "A source", Memory.SOURCE_CHARS, required=False)
        project = masking.mask_line(soul, fact.project, "A project", Session.NAME_CHARS, required=False)
    except Refusal as refusal:
        raise type(refusal)(error_prefix + refusal.message) from refusal
    return replace(fact, text=masking.mask(soul, text), source=source, project=project)


def _load_candidates(soul: Soul, facts: Sequence[Fact], *, any_date: bool) -> dict[str, ByDate]:
    """Load the memories that `facts` could repeat, by digest and date.

    Dates are filtered where possible, since a daily line may be stored under thousands of them.
    """
    dates = {fact.occurred_at for fact in facts}
    equal = soul.memories.filter(digest__in={compute_digest(fact.text) for fact in facts})
    if None not in dates and not any_date:
        equal = equal.filter(Q(occurred_at=None) | Q(occurred_at__in=dates))
    known: dict[str, ByDate] = defaultdict(dict)
    # Sort in Python: with ORDER BY, SQLite would scan the whole soul instead of using the digest index.
    for memory in sorted(equal, key=lambda memory: memory.pk):
        known[memory.digest].setdefault(memory.occurred_at, memory)
    return known


def _find_same(same_text: ByDate, occurred_at: datetime | None) -> Memory | None:
    """Pick the matching memory. Equal texts are one memory, unless both state a date and the dates differ."""
    if occurred_at:
        return same_text.get(occurred_at) or same_text.get(None)
    return same_text.get(None) or next(iter(same_text.values()), None)


def correct(
    actor: Actor,
    soul: Soul,
    memory_id: int,
    text: str | None = None,
    occurred_at: datetime | None = None,
    *,
    undated: bool = False,
) -> Memory:
    """Change a memory's text or date, and keep what it said before."""
    actor.require_writer(soul)
    with removal.removing(soul), writing(soul) as store:
        memory = get(actor, soul, memory_id)
        date = None if undated else occurred_at or memory.occurred_at
        fact = _validate_fact(soul, Fact(memory.text if text is None else text, date))
        if (fact.text, fact.occurred_at) == (memory.text, memory.occurred_at):
            return memory
        if memory.is_passage:
            raise Forbidden(
                "A passage records what was said, and cannot be edited. Remember the right fact instead.",
                code="passage",
            )
        others = soul.memories.filter(digest=compute_digest(fact.text)).exclude(pk=memory.pk)
        if duplicate := _find_same({other.occurred_at: other for other in others}, fact.occurred_at):
            raise Conflict(
                f"Memory {duplicate.pk} says this already. Archive this one instead.", code="duplicate"
            )
        hiding.hide_corrected_source(actor, soul, memory, fact.text)
        memory.corrections.create(
            owner_id=soul.owner_id, text=memory.text, occurred_at=memory.occurred_at, author=str(actor)
        )
        memory.text, memory.digest, memory.occurred_at = (
            fact.text,
            compute_digest(fact.text),
            fact.occurred_at,
        )
        memory.version = store.version
        memory.save(update_fields=["text", "digest", "occurred_at", "version"])
        indexing.index(soul, [memory])
        drop_segments(soul, [memory.pk])
    return memory


def set_archived(actor: Actor, soul: Soul, memory_id: int, archived: bool) -> Memory:
    """Archive or restore a memory. An archived memory stays searchable, and ranks lower."""
    actor.require_writer(soul)
    with lock_soul(soul), writing(soul):
        memory = get(actor, soul, memory_id)
        if archived and not memory.archived_at:
            if memory.pinned and not actor.is_person:
                raise Conflict("The owner has pinned this memory. Ask them to archive it.", code="pinned")
            memory.archived_at, memory.pinned = timezone.now(), False
            memory.save(update_fields=["archived_at", "pinned"])
        elif memory.archived_at and not archived:
            importance.revive(memory)
    return memory


def set_pinned(actor: Actor, soul: Soul, memory_id: int, pinned: bool) -> Memory:
    """Pin or unpin a memory. A pinned memory does not decay, and a pinned fact is in the bootstrap."""
    actor.require_owner(soul)
    with lock_soul(soul), writing(soul):
        memory = get(actor, soul, memory_id)
        importance.revive(memory)
        memory.pinned = pinned
        memory.save(update_fields=["pinned"])
    return memory
