"""Permanently erase a memory, hidden text or a whole session."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.db.models import Q, QuerySet

from identity.actors import Actor
from identity.files import history_erasure
from identity.models import Soul
from identity.transactions import Verb, record
from memory.extraction import names
from memory.forgetting import erasure_preview, hiding, marks, removal, sources, text_fields, tombstones
from memory.forgetting.erasure_preview import Choice
from memory.forgetting.removal import Removal
from memory.forgetting.similar_sentences import Similarity, Statements
from memory.forgetting.text_fields import FACTS, HIDDEN_TEXTS, MESSAGES, REVISIONS, SESSIONS, Place
from memory.forgetting.traces import schedule_secure_delete
from memory.memories import entities, memories
from memory.models import Alias, Entity, HiddenText, Hiding, Memory, Message, Session
from memory.sessions import sessions
from memory.sessions.passages import Span


@dataclass(frozen=True)
class Plan:
    """What an erasure will remove, and what else the owner may choose to remove with it."""

    subjects: list[str]
    certain: list[Place]
    """Always erased: the words themselves, their source, and the facts made from them."""
    choices: list[Choice]

    def select(self, chosen: Collection[str] | None) -> list[Place]:
        """Return the places to erase for the `chosen` keys, or for the suggested choices if it is None."""
        places = list(self.certain)
        for choice in self.choices:
            is_chosen = choice.suggested if chosen is None else choice.key in chosen
            if is_chosen and not choice.needs_moderator:
                places += choice.places
        return places


class _Target(NamedTuple):
    subjects: list[str]
    certain: list[Place]


def plan_memory(actor: Actor, soul: Soul, memory_id: int) -> Plan:
    return _build_plan(soul, _trace_memory(actor, soul, memory_id))


def plan_hiding(actor: Actor, soul: Soul, hiding_id: int) -> Plan:
    return _build_plan(soul, _trace_hiding(actor, soul, hiding_id))


def _trace_memory(actor: Actor, soul: Soul, memory_id: int) -> _Target:
    actor.require_owner(soul)
    sessions.add_missing_passages(soul)
    found = sources.trace(memories.get(actor, soul, memory_id))
    return _Target(sources.list_subjects(found), [*found, *sources.find_facts(found)])


def _trace_hiding(actor: Actor, soul: Soul, hiding_id: int) -> _Target:
    actor.require_owner(soul)
    sessions.add_missing_passages(soul)
    texts = list(hiding.get(actor, soul, hiding_id).texts.all())
    subjects = [text.text for text in texts if text.is_subject] or [text.text for text in texts]
    return _Target(subjects, [text_fields.select_whole_field(HIDDEN_TEXTS, text) for text in texts])


def _build_plan(soul: Soul, target: _Target, scan: text_fields.Scan | None = None) -> Plan:
    statements = Statements(target.subjects, soul.owner.username)
    certain = text_fields.merge(target.certain)
    alike = list(text_fields.find(soul, statements, text_fields.ALL, Similarity.LOOSE, scan))
    close = [place for place in alike if place.likeness >= Similarity.CLOSE]
    echoes = list(sources.find_in_replies([*certain, *close], statements))
    taken: dict[tuple[str, int, str], list[Span]] = {place.key: [*place.spans] for place in certain}
    others = []
    for place in (*close, *echoes, *alike):
        known = taken.setdefault(place.key, [])
        new = [span for span in place.spans if not _is_mostly_in(span, known)]
        known += new
        if new:
            others.append(Place(place.table, place.row, place.field, new, place.likeness))
    return Plan(target.subjects, certain, erasure_preview.group_choices(soul, others))


def _is_mostly_in(span: Span, others: list[Span]) -> bool:
    start, end = span
    return any(2 * (min(end, last) - max(start, first)) > end - start for first, last in others)


def erase_memory(actor: Actor, soul: Soul, memory_id: int, chosen: Collection[str] | None = None) -> None:
    """Erase a memory, and those of its plan's choices whose keys are in `chosen`."""
    _erase(actor, soul, partial(_trace_memory, actor, soul, memory_id), chosen, "a memory")


def erase_hiding(actor: Actor, soul: Soul, hiding_id: int, chosen: Collection[str] | None = None) -> None:
    _erase(actor, soul, partial(_trace_hiding, actor, soul, hiding_id), chosen, "hidden words")


def _erase(
    actor: Actor, soul: Soul, trace: Callable[[], _Target], chosen: Collection[str] | None, label: str
) -> None:
    subjects = trace().subjects
    scan = text_fields.Scan(soul, Statements(subjects, soul.owner.username), Similarity.LOOSE)
    with _erasing(actor, soul) as removed:
        # Trace again under the lock, since the memory may have been corrected during the scan.
        target = trace()
        _apply_plan(
            actor, removed, _build_plan(soul, target, scan if target.subjects == subjects else None), chosen
        )
        record(actor, soul, Verb.ERASED, label)


def erase_session(actor: Actor, soul: Soul, session_id: int) -> None:
    """Erase a session with its messages, passages, summary and handoff. Facts made from it are kept."""
    with _erasing(actor, soul) as removed:
        session = sessions.get(actor, soul, session_id)
        messages = list(session.messages.all())
        hiding.reveal(messages)
        tombstones.record_messages(session, messages)
        delete_rows(removed, [session])
        record(actor, soul, Verb.ERASED, f"session {session_id}")


@contextmanager
def _erasing(actor: Actor, soul: Soul) -> Iterator[Removal]:
    actor.require_owner(soul)
    with removal.removing(soul) as removed:
        schedule_secure_delete(soul.owner_id)
        removed.erases = True
        yield removed


def _apply_plan(actor: Actor, removed: Removal, plan: Plan, chosen: Collection[str] | None) -> None:
    found = plan.select(chosen)
    removed.subjects = plan.subjects
    tombstones.record_words(actor.user, plan.subjects)
    tombstones.record_words(
        actor.user, [words for place in found if _can_be_resent(place) for words in place.words]
    )
    files = {place.row.file_id: place.row.file for place in found if place.table is REVISIONS}
    erase_places(removed, found)
    for file in files.values():
        history_erasure.finish(actor, removed.soul, file, Statements(removed.words).cut)


def _can_be_resent(place: Place) -> bool:
    """Whether a place is in a fact, a file or a session's notes, which an import or a close can resend."""
    if place.table is HIDDEN_TEXTS:
        label, name = place.row.table, place.row.field
    else:
        label, name = place.table.label, place.field
    return label == SESSIONS.label or (label, name) in ((FACTS.label, "text"), (REVISIONS.label, "content"))


def erase_places(removed: Removal, found: Sequence[Place]) -> None:
    """Replace the words with marks, record tombstones, and delete memories and entities left empty."""
    soul = removed.soul
    found = text_fields.merge([*found, *sources.find_facts(list(found)), *sources.find_titles(found)])
    said = "\n".join([*removed.subjects, *(words for place in found for words in place.words)])
    named = entities.find_named_in(soul, said, Entity.State.values)
    # Names in words that were hidden first have no entity any more, but a backup may still hold one.
    known = {*Alias.objects.filter(entity__in=named).values_list("name", flat=True)}
    known |= {name.text for name in names.find(said)}
    for place in found:
        tombstones.record_row(soul, place.row, place.words)
        if place.table is HIDDEN_TEXTS:
            _record_origin(removed, place)
    removal.cut(removed, found, lambda place, words: marks.ERASED)
    hidden_ids = [place.row.pk for place in found if place.table is HIDDEN_TEXTS]
    _delete_emptied_texts(removed, HiddenText.objects.filter(pk__in=hidden_ids))
    soul.entities.filter(pk__in=named, mentions=None).delete()
    removed.names |= known - set(soul.aliases.values_list("name", flat=True))
    changed = Memory.with_hidden.filter(soul=soul, version__gte=removed.store.version, hidden=True)
    delete_rows(removed, [memory for memory in changed if not marks.HIDDEN.search(memory.text)])


def _record_origin(removed: Removal, place: Place) -> None:
    """Record a tombstone for the row that hidden text came from, since an older backup has it there."""
    text: HiddenText = place.row
    origin = text_fields.BY_LABEL[text.table].rows(removed.soul).filter(pk=text.row).first()
    if origin:
        tombstones.record_row(removed.soul, origin, place.words)
        removed.erased_from[origin._meta.db_table, origin.pk] += place.words


def _delete_emptied_texts(removed: Removal, texts: QuerySet[HiddenText]) -> None:
    emptied = texts.filter(pk__in=[text.pk for text in texts if marks.is_all_marks(text.text)])
    hiding.replace_marks(removed, emptied, erase=True)
    emptied.delete()
    for each in removed.soul.hidings.filter(texts=None):
        hiding.delete_hiding(each)


def delete_rows(removed: Removal, rows: Iterable[Memory | Session]) -> None:
    """Finish an erasure: clear derived data, then delete these memories and sessions."""
    soul, rows = removed.soul, list(rows)
    memory_ids_to_delete = [row.pk for row in rows if isinstance(row, Memory)]
    for row in rows:
        if isinstance(row, Session):
            memory_ids_to_delete += _empty_session(removed, row)
        else:
            removed.erased_from[row._meta.db_table, row.pk].append(row.source)
        if isinstance(row, Session) or not row.is_passage:
            tombstones.record_row(soul, row)
    removed.memory_ids.update(memory_ids_to_delete)
    removal.clear_derived(removed)
    for start in range(0, len(memory_ids_to_delete), 500):
        Memory.with_hidden.filter(pk__in=memory_ids_to_delete[start : start + 500]).delete()
    soul.sessions.filter(pk__in=[row.pk for row in rows if isinstance(row, Session)]).delete()
    Hiding.objects.filter(soul=soul, texts=None).delete()
    removed.store.erased_version = removed.store.version
    removed.store.save(update_fields=["erased_version"])


def _empty_session(removed: Removal, session: Session) -> list[int]:
    """Record a session's texts in `removed`, blank them in every table, and return its passages' ids."""
    messages = Message.objects.filter(session=session)
    hidden = HiddenText.objects.filter(
        Q(table=MESSAGES.label, row__in=messages.values("pk")) | Q(table=SESSIONS.label, row=session.pk)
    )
    own_passages = Memory.with_hidden.filter(session=session, kind=Memory.Kind.PASSAGE)
    quoting = Memory.with_hidden.filter(message__session=session, kind=Memory.Kind.FACT)
    held = [(session, SESSIONS.fields), *((fact, ("quote",)) for fact in quoting)]
    held += [(row, ("text",)) for rows in (messages, hidden, own_passages) for row in rows]
    for row, fields in held:
        texts = [getattr(row, name) for name in fields if getattr(row, name)]
        removed.words += texts
        removed.erased_from[row._meta.db_table, row.pk] += texts
    for text in hidden:
        removed.erased_from[text_fields.BY_LABEL[text.table].model._meta.db_table, text.row].append(text.text)
    removed.session_ids.add(session.pk)
    removed.message_ids.update(messages.values_list("pk", flat=True))
    quoting.update(quote="")
    hidden.delete()
    # Blank the rows now, so that the cleaners do not find the words still in use. They are deleted last.
    messages.update(text="")
    own_passages.update(text="", context="")
    Session.objects.filter(pk=session.pk).update(
        **dict.fromkeys(SESSIONS.fields, ""), summary_by="", project=""
    )
    return list(own_passages.values_list("pk", flat=True))
