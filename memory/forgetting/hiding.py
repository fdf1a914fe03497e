"""Hiding words from every token, model and export, until the owner erases or restores them."""

import secrets
from collections.abc import Iterable, Sequence
from itertools import groupby

from django.db.models import Q, QuerySet

from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.models import Soul
from memory.forgetting import marks, removal, sources, text_fields, tombstones
from memory.forgetting.similar_sentences import Likeness, Statements, find_telling_terms, list_sentences
from memory.forgetting.text_fields import CORRECTIONS, FACTS, MESSAGES, Place
from memory.models import HiddenText, Hiding, Memory, Message, Session
from memory.sessions import passages

Reason = Hiding.Reason
MANY_MATCHES = 50
"""Past this many, the words are everyday ones in this soul, and only what has all of them is hidden."""


def listing(actor: Actor, soul: Soul) -> QuerySet[Hiding]:
    actor.require_owner(soul)
    return soul.hidings.order_by("-pk")


def get(actor: Actor, soul: Soul, hiding_id: int) -> Hiding:
    hiding = listing(actor, soul).filter(pk=hiding_id).first()
    if hiding is None:
        raise NotFound("This has been erased or restored already.")
    return hiding


def forget(actor: Actor, soul: Soul, memory_id: int) -> Hiding | None:
    """Hide a memory, the words that it came from, and what says the same. None if it is hidden already."""
    actor.require_writer(soul)
    with removal.removing(soul):
        memory = Memory.with_hidden.filter(soul=soul, pk=memory_id).first()
        if memory is None:
            raise NotFound(f"There is no memory {memory_id}. Search for it to get its id.")
        if memory.hidden:
            return None
        if memory.pinned and not actor.is_person:
            raise Conflict("The owner has pinned this memory. Ask them to hide it.", code="pinned")
        found = sources.trace(memory)
        statements = Statements(sources.list_subjects(found), soul.owner.username)
        found += find_alike(soul, statements)
        found += list(sources.find_echoes(found, statements))
        hiding = begin(soul, Reason.BY_OWNER if actor.is_person else Reason.FORGOTTEN)
        hide(actor, hiding, found)
        # The agent's reply and its summary are still to come, and may repeat the words.
        soul.sessions.filter(closed_at=None, hides="").update(last_hiding=hiding)
    return hiding


def retire(actor: Actor, soul: Soul, fact: Memory, new_text: str) -> None:
    """Before a correction: hide the words that the fact came from, unless the new text still says them."""
    untrue = [
        sentence
        for sentence in list_sentences(sources.strip_headings(fact, fact.text))
        if not Statements([sentence], soul.owner.username).find(new_text, Likeness.SAME)
    ]
    if not untrue:
        return
    tombstones.record_words(soul.owner, ["\n".join(untrue)], corrected=True)
    quoted = list(sources.find_quote(fact))
    fact.message, fact.passage, fact.quote = None, None, ""
    fact.save(update_fields=["message", "passage", "quote"])
    repeats = text_fields.find(soul, Statements(untrue, soul.owner.username), [MESSAGES], Likeness.SAME)
    # "Not Porto, but Lisbon" has the old words and the new, and stays.
    added = find_telling_terms(new_text) - find_telling_terms(fact.text)
    old = [
        place for place in (*quoted, *repeats) if added.isdisjoint(find_telling_terms(" ".join(place.words)))
    ]
    hide(actor, begin(soul, Reason.CORRECTED), old, with_facts=False)


def find_alike(soul: Soul, statements: Statements) -> list[Place]:
    found = list(text_fields.find(soul, statements, text_fields.HIDEABLE))
    return found if len(found) <= MANY_MATCHES else [each for each in found if each.likeness == Likeness.SAME]


def begin(soul: Soul, reason: Hiding.Reason, session: Session | None = None) -> Hiding:
    return Hiding.objects.create(owner_id=soul.owner_id, soul=soul, reason=reason, session=session)


def hide(actor: Actor, hiding: Hiding, found: Sequence[Place], *, with_facts: bool = True) -> None:
    """Move the words, and the facts made from them, into `hiding`. Only a person moves pinned ones."""
    texts: list[HiddenText] = []

    def make_mark(place: Place, words: str) -> str:
        table, row, field = place.key
        tag = secrets.token_hex(4)
        where = {"table": table, "row": row, "field": field, "is_subject": place.is_subject}
        texts.append(HiddenText(owner_id=hiding.owner_id, hiding=hiding, tag=tag, text=words, **where))
        return marks.hidden(tag)

    with removal.removing(hiding.soul) as removed:
        found = [*found, *sources.find_facts(list(found) if with_facts else [])]
        removed.subjects = sources.list_subjects(found)
        removal.cut(removed, found if actor.is_person else _without_pinned(found), make_mark)
        HiddenText.objects.bulk_create(texts)
        if texts:
            removal.clear_derived(removed)
    if not hiding.texts.exists():
        hiding.delete()


def _without_pinned(found: Iterable[Place]) -> list[Place]:
    kept = []
    for place in found:
        if place.table is MESSAGES:
            pinned = [span for passage, span in passages.locate(place.row) if passage.pinned]
            spans = passages.split_spans(place.row, place.spans) if pinned else place.spans
            place.spans = [
                span for span in spans if not any(first <= span[0] < last for first, last in pinned)
            ]
        fact = place.row if place.table is FACTS else place.row.memory if place.table is CORRECTIONS else None
        if not (fact and fact.pinned):
            kept.append(place)
    return kept


def restore(actor: Actor, soul: Soul, hiding_id: int) -> None:
    with removal.removing(soul) as removed:
        hiding = get(actor, soul, hiding_id)
        replace_marks(removed, hiding.texts.all(), erase=False)
        removal.refresh_extracts(removed)
        end(hiding)


def end(hiding: Hiding) -> None:
    """A session that is off the record as a whole stays so."""
    Session.objects.filter(last_hiding=hiding, hides=Session.Hides.REPLIES).update(hides="")
    hiding.delete()


def replace_marks(removed: removal.Removal, texts: QuerySet[HiddenText], *, erase: bool) -> None:
    """With their words, or with the mark for erased ones. A row that has lost a mark since is passed over."""
    ordered = texts.order_by("table", "row", "field")
    for (label, pk, name), group in groupby(ordered, lambda text: (text.table, text.row, text.field)):
        table, words = text_fields.BY_LABEL[label], {text.tag: text.text for text in group}
        row = table.rows(removed.soul).filter(pk=pk).first()
        standing = [mark for mark in marks.HIDDEN.finditer(getattr(row, name, "")) if mark["tag"] in words]
        replacements = [(*mark.span(), marks.ERASED if erase else words[mark["tag"]]) for mark in standing]
        if replacements:
            removal.rewrite(removed, table, row, name, replacements)


def reveal(messages: Iterable[Message]) -> set[int]:
    """Put the hidden words back into these objects, which must not be saved, and return the ids of those."""
    marked = {message.pk: message for message in messages if marks.HIDDEN.search(message.text)}
    texts = HiddenText.objects.filter(table=MESSAGES.label, row__in=marked) if marked else ()
    for text in texts:
        marked[text.row].text = marked[text.row].text.replace(marks.hidden(text.tag), text.text)
    return set(marked)


def read_statements(session: Session) -> Statements:
    """What was hidden on request during this session, to keep it out of whatever the agent adds."""
    if not session.last_hiding_id:
        return Statements(())
    forgotten = Q(hiding__reason__in=[Reason.FORGOTTEN, Reason.BY_OWNER], created_at__gte=session.created_at)
    texts = HiddenText.objects.filter(Q(hiding__session=session) | forgotten, hiding__soul=session.soul_id)
    return Statements(
        texts.filter(is_subject=True).values_list("text", flat=True), session.soul.owner.username
    )
