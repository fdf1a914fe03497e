"""Long-term memories: remembering, correcting, archiving and pinning."""

from collections import defaultdict
from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Conflict, Forbidden, Invalid, NotFound, Refusal
from identity.models import Soul
from memory import activity, importance, indexing
from memory.forgetting import hiding, removal
from memory.indexing import digest
from memory.models import Memory, Message, Session, Store
from memory.store import writing

TEXT_BYTES = 16 * limits.KIB
BATCH = 1000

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
    """The words of `message` that it came from."""


def listing(actor: Actor, soul: Soul) -> QuerySet[Memory]:
    actor.require_reader(soul)
    return soul.memories.order_by("-pk")


def list_facts(actor: Actor, soul: Soul) -> QuerySet[Memory]:
    return listing(actor, soul).filter(kind=Memory.Kind.FACT)


def get(actor: Actor, soul: Soul, memory_id: int) -> Memory:
    if memory := listing(actor, soul).filter(pk=memory_id).first():
        return memory
    raise NotFound(f"There is no memory {memory_id}. Search for it to get its id.")


def remember(
    actor: Actor,
    soul: Soul,
    facts: Sequence[Fact],
    *,
    origin: Memory.Origin | None = None,
    session: Session | None = None,
) -> list[Memory]:
    """Store all of `facts` or none, and return a memory for each. One that is known is not stored twice."""
    actor.require_writer(soul)
    require_one_batch(facts)
    checked = [
        _checked(soul, fact, f"Memory {n}: " if len(facts) > 1 else "")
        for n, fact in enumerate(facts, start=1)
    ]
    origin = origin or (Memory.Origin.OWNER if actor.is_person else Memory.Origin.AGENT)
    with writing(soul) as store:
        if not actor.job:
            activity.mark(soul.owner)
        day = activity.days(soul.owner_id)
        known, results, new = _known(soul, checked), [], []
        for fact in checked:
            same_text = known[digest(fact.text)]
            if (found := _same(same_text, fact.occurred_at)) is None:
                found = Memory(
                    owner_id=soul.owner_id, soul=soul, origin=origin, session=session, **vars(fact)
                )
                found.digest, found.version, found.active_day = digest(fact.text), store.version, day
                new.append(found)
            else:
                _said_again(store, found, fact)
                same_text.pop(None, None)
            same_text[found.occurred_at] = found
            results.append(found)
        Memory.objects.bulk_create(new)
        indexing.index(soul, new)
    return results


def require_one_batch(facts: Sized) -> None:
    if len(facts) > BATCH:
        raise Invalid(
            f"At most {BATCH:,} memories can be sent at once, and this is {len(facts):,}. Send parts."
        )


def _checked(soul: Soul, fact: Fact, which: str = "") -> Fact:
    try:
        text = limits.checked_text(fact.text, "A memory", TEXT_BYTES)
        source = masking.mask_line(soul, fact.source, "A source", Memory.SOURCE_CHARS, required=False)
    except Refusal as refusal:
        raise type(refusal)(which + refusal.message) from refusal
    return replace(fact, text=masking.mask(soul, text), source=source)


def _known(soul: Soul, facts: Sequence[Fact]) -> dict[str, ByDate]:
    """By digest, the memories that `facts` could be. A daily line may be there under thousands of dates."""
    dates = {fact.occurred_at for fact in facts}
    equal = soul.memories.filter(digest__in={digest(fact.text) for fact in facts})
    if None not in dates:
        equal = equal.filter(Q(occurred_at=None) | Q(occurred_at__in=dates))
    known: dict[str, ByDate] = defaultdict(dict)
    # Sorted here: asked to, SQLite would walk the whole soul in order instead of using the digests.
    for memory in sorted(equal, key=lambda memory: memory.pk):
        known[memory.digest].setdefault(memory.occurred_at, memory)
    return known


def _same(same_text: ByDate, occurred_at: datetime | None) -> Memory | None:
    """Equal texts are one memory, unless both state a date and the dates differ."""
    if occurred_at:
        return same_text.get(occurred_at) or same_text.get(None)
    return same_text.get(None) or next(iter(same_text.values()), None)


def _said_again(store: Store, memory: Memory, fact: Fact) -> None:
    if fact.occurred_at and not memory.occurred_at:
        memory.occurred_at, memory.version = fact.occurred_at, store.version
        if memory.pk:
            memory.save(update_fields=["occurred_at", "version"])
    if memory.archived_at:
        importance.revive(memory)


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
        fact = _checked(soul, Fact(memory.text if text is None else text, date))
        if (fact.text, fact.occurred_at) == (memory.text, memory.occurred_at):
            return memory
        if memory.is_passage:
            raise Forbidden(
                "A passage records what was said, and cannot be edited. Remember the right fact instead.",
                code="passage",
            )
        others = soul.memories.filter(digest=digest(fact.text)).exclude(pk=memory.pk)
        if twin := _same({other.occurred_at: other for other in others}, fact.occurred_at):
            raise Conflict(f"Memory {twin.pk} says this already. Archive this one instead.", code="duplicate")
        hiding.retire(actor, soul, memory, fact.text)
        memory.corrections.create(
            owner_id=soul.owner_id, text=memory.text, occurred_at=memory.occurred_at, author=str(actor)
        )
        memory.text, memory.digest, memory.occurred_at = fact.text, digest(fact.text), fact.occurred_at
        memory.version = store.version
        memory.save(update_fields=["text", "digest", "occurred_at", "version"])
        indexing.index(soul, [memory])
    return memory


def set_archived(actor: Actor, soul: Soul, memory_id: int, archived: bool) -> Memory:
    """An archived memory stays searchable, lower down, and can return."""
    actor.require_writer(soul)
    with writing(soul):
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
    """A pinned memory does not fade."""
    actor.require_owner(soul)
    with writing(soul):
        memory = get(actor, soul, memory_id)
        importance.revive(memory)
        memory.pinned = pinned
        memory.save(update_fields=["pinned"])
    return memory
