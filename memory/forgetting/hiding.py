"""Hide text from every token, LLM and export, until the owner erases or restores it."""

import secrets
from collections.abc import Iterable, Sequence
from itertools import groupby

from django.db.models import Q, QuerySet

from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.models import Soul
from memory.forgetting import marks, removal, sources, text_fields, tombstones
from memory.forgetting.similar_sentences import Similarity, Statements, find_distinctive_terms, list_sentences
from memory.forgetting.text_fields import CORRECTIONS, FACTS, MESSAGES, Place
from memory.models import HiddenText, Hiding, Memory, Message, Session
from memory.sessions import passages

Reason = Hiding.Reason
MAX_CLOSE_MATCHES = 50
"""With more matches, the words are common in this soul, so only sentences with all of them are hidden."""


def list_hidings(actor: Actor, soul: Soul) -> QuerySet[Hiding]:
    actor.require_owner(soul)
    return soul.hidings.order_by("-pk")


def get(actor: Actor, soul: Soul, hiding_id: int) -> Hiding:
    hiding = list_hidings(actor, soul).filter(pk=hiding_id).first()
    if hiding is None:
        raise NotFound("This has been erased or restored already.")
    return hiding


def forget(actor: Actor, soul: Soul, memory_id: int) -> Hiding | None:
    """Hide a memory, its source and similar sentences. Return None if the memory is hidden already."""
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
        found += find_similar(soul, statements)
        found += list(sources.find_in_replies(found, statements))
        hiding = create_hiding(soul, Reason.BY_OWNER if actor.is_person else Reason.FORGOTTEN)
        hide(actor, hiding, found)
        # The agent's reply and its summary are still to come, and may repeat the words.
        soul.sessions.filter(closed_at=None, hides="").update(last_hiding=hiding)
    return hiding


def hide_corrected_source(actor: Actor, soul: Soul, fact: Memory, new_text: str) -> None:
    """Hide the source of a fact that is about to be corrected, unless `new_text` still says the same."""
    untrue = [
        sentence
        for sentence in list_sentences(sources.strip_headings(fact, fact.text))
        if not Statements([sentence], soul.owner.username).find(new_text, Similarity.SAME)
    ]
    if not untrue:
        return
    tombstones.record_words(soul.owner, ["\n".join(untrue)], corrected=True)
    quoted = list(sources.find_quote(fact))
    fact.message, fact.passage, fact.quote = None, None, ""
    fact.save(update_fields=["message", "passage", "quote"])
    repeats = text_fields.find(soul, Statements(untrue, soul.owner.username), [MESSAGES], Similarity.SAME)
    # A sentence such as "Not Porto, but Lisbon" also has the new words, so it is not hidden.
    added = find_distinctive_terms(new_text) - find_distinctive_terms(fact.text)
    old = [
        place
        for place in (*quoted, *repeats)
        if added.isdisjoint(find_distinctive_terms(" ".join(place.words)))
    ]
    hide(actor, create_hiding(soul, Reason.CORRECTED), old, with_facts=False)


def find_similar(soul: Soul, statements: Statements) -> list[Place]:
    """Find the soul's facts, messages and session notes that say the same as `statements`."""
    found = list(text_fields.find(soul, statements, text_fields.HIDEABLE))
    return (
        found
        if len(found) <= MAX_CLOSE_MATCHES
        else [each for each in found if each.likeness == Similarity.SAME]
    )


def create_hiding(soul: Soul, reason: Hiding.Reason, session: Session | None = None) -> Hiding:
    return Hiding.objects.create(owner_id=soul.owner_id, soul=soul, reason=reason, session=session)


def hide(actor: Actor, hiding: Hiding, found: Sequence[Place], *, with_facts: bool = True) -> None:
    """Move the words, and the facts made from them, into `hiding`. Only a person can hide pinned ones."""
    texts: list[HiddenText] = []

    def make_mark(place: Place, words: str) -> str:
        table, row, field = place.key
        tag = secrets.token_hex(4)
        where = {"table": table, "row": row, "field": field, "is_subject": place.is_subject}
        texts.append(HiddenText(owner_id=hiding.owner_id, hiding=hiding, tag=tag, text=words, **where))
        return marks.format_hidden(tag)

    with removal.removing(hiding.soul) as removed:
        found = [*found, *sources.find_facts(list(found) if with_facts else []), *sources.find_titles(found)]
        removed.subjects = sources.list_subjects(found)
        removal.cut(removed, found if actor.is_person else _exclude_pinned(found), make_mark)
        HiddenText.objects.bulk_create(texts)
        if texts:
            removal.clear_derived(removed)
    if not hiding.texts.exists():
        hiding.delete()


def _exclude_pinned(found: Iterable[Place]) -> list[Place]:
    kept = []
    for place in found:
        if place.table is MESSAGES:
            pinned = [span for passage, span in passages.locate(place.row) if passage.pinned]
            spans = passages.split_spans(place.row, place.spans) if pinned else place.spans
            place.spans = [
                span for span in spans if not any(first <= span[0] < last for first, last in pinned)
            ]
        is_pinned_fact = place.table is FACTS and place.row.pinned
        is_pinned_correction = place.table is CORRECTIONS and place.row.memory.pinned
        if not (is_pinned_fact or is_pinned_correction):
            kept.append(place)
    return kept


def restore(actor: Actor, soul: Soul, hiding_id: int) -> None:
    with removal.removing(soul) as removed:
        hiding = get(actor, soul, hiding_id)
        replace_marks(removed, hiding.texts.all(), erase=False)
        removal.refresh_extracts(removed)
        delete_hiding(hiding)


def delete_hiding(hiding: Hiding) -> None:
    """Delete a hiding, and stop hiding the replies to it. A wholly off-the-record session stays so."""
    Session.objects.filter(last_hiding=hiding, hides=Session.Hides.REPLIES).update(hides="")
    hiding.delete()


def replace_marks(removed: removal.Removal, texts: QuerySet[HiddenText], *, erase: bool) -> None:
    """Replace the marks of `texts` with their words, or with the erased mark. Skip marks that are gone."""
    ordered = texts.order_by("table", "row", "field")
    for (label, pk, name), group in groupby(ordered, lambda text: (text.table, text.row, text.field)):
        table, words = text_fields.BY_LABEL[label], {text.tag: text.text for text in group}
        row = table.rows(removed.soul).filter(pk=pk).first()
        present_marks = [
            mark for mark in marks.HIDDEN.finditer(getattr(row, name, "")) if mark["tag"] in words
        ]
        replacements = [
            (*mark.span(), marks.ERASED if erase else words[mark["tag"]]) for mark in present_marks
        ]
        if replacements:
            removal.rewrite(removed, table, row, name, replacements)


def reveal(messages: Iterable[Message]) -> set[int]:
    """Put hidden words back into these instances, which must not be saved. Return the marked ones' ids."""
    marked = {message.pk: message for message in messages if marks.HIDDEN.search(message.text)}
    texts = HiddenText.objects.filter(table=MESSAGES.label, row__in=marked) if marked else ()
    for text in texts:
        marked[text.row].text = marked[text.row].text.replace(marks.format_hidden(text.tag), text.text)
    return set(marked)


def read_statements(session: Session) -> Statements:
    """Load the text hidden on request during a session, to keep it out of what the agent adds."""
    if not session.last_hiding_id:
        return Statements(())
    forgotten = Q(hiding__reason__in=[Reason.FORGOTTEN, Reason.BY_OWNER], created_at__gte=session.created_at)
    texts = HiddenText.objects.filter(Q(hiding__session=session) | forgotten, hiding__soul=session.soul_id)
    return Statements(
        texts.filter(is_subject=True).values_list("text", flat=True), session.soul.owner.username
    )
