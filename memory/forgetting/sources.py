"""Trace a memory to the messages that it came from, and messages to the facts extracted from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from memory.forgetting import text_fields
from memory.forgetting.similar_sentences import Similarity, Statements, find_distinctive_terms, normalise
from memory.forgetting.text_fields import CORRECTIONS, FACTS, MESSAGES, Place
from memory.models import Correction, Memory, Merge, Message, Session
from memory.sessions import passages


def trace(memory: Memory) -> list[Place]:
    """List the memory, its earlier texts, the memories merged into it, and their source text."""
    if memory.is_passage:
        return list(_find_passage(memory))
    facts = [memory, *find_merged(memory)]
    return [
        place for fact in facts for place in (*list_fact_places(fact, is_subject=True), *find_quote(fact))
    ]


def list_fact_places(fact: Memory, *, is_subject: bool = False) -> list[Place]:
    earlier = Correction.objects.filter(memory=fact)
    return [
        text_fields.select_whole_field(FACTS, fact, is_subject=is_subject),
        text_fields.select_whole_field(FACTS, fact, "quote"),
        *(text_fields.select_whole_field(CORRECTIONS, each, is_subject=is_subject) for each in earlier),
    ]


def find_merged(memory: Memory) -> list[Memory]:
    """Find the memories that curation merged into `memory`, except those that were restored since."""
    found, frontier = {memory.pk}, {memory.pk}
    while frontier:
        merges = Merge.objects.filter(kept__in=frontier, undone_at=None, folded__archived_at__isnull=False)
        frontier = set(merges.values_list("folded_id", flat=True)) - found
        found |= frontier
    return list(Memory.objects.filter(pk__in=found - {memory.pk}).order_by("pk"))


def find_quote(fact: Memory) -> Iterator[Place]:
    message = Message.objects.filter(pk=fact.message_id).first() if fact.message_id and fact.quote else None
    if message is None:
        return
    start = message.text.find(fact.quote)
    if start >= 0:
        yield Place(MESSAGES, message, "text", [(start, start + len(fact.quote))], is_subject=True)
    else:
        yield from text_fields.find_in(MESSAGES, message, Statements([fact.quote]))


def _find_passage(memory: Memory) -> Iterator[Place]:
    message = Message.objects.get(pk=memory.message_id or 0)
    for passage, span in passages.locate(message):
        if passage.pk == memory.pk:
            yield Place(MESSAGES, message, "text", [span], is_subject=True)
    if memory.speaker == Message.Role.ASSISTANT and memory.context:
        # The reply is shown after the user's words, and may only repeat them.
        user_messages = Message.objects.filter(
            session=message.session_id, role=Message.Role.USER, pk__lt=message.pk
        )
        for asked in user_messages.reverse()[:1]:
            for place in text_fields.find_in(MESSAGES, asked, Statements([memory.text]), Similarity.LOOSE):
                place.is_subject = True
                yield place


def find_facts(found: list[Place]) -> Iterator[Place]:
    """Find the facts that were extracted from the message text in `found`."""
    words: dict[int | None, list[str]] = defaultdict(list)
    for place in found:
        if place.table is MESSAGES:
            words[place.row.pk] += place.words
    for fact in Memory.objects.filter(message__in=words, kind=Memory.Kind.FACT).exclude(quote=""):
        if any(_texts_overlap(fact.quote, each) for each in words[fact.message_id]):
            yield from list_fact_places(fact)


def _texts_overlap(one: str, other: str) -> bool:
    first, second = normalise(one), normalise(other)
    return bool(first and second) and (
        first in second or second in first or bool(Statements([one]).find(other))
    )


def find_in_replies(found: list[Place], statements: Statements) -> Iterator[Place]:
    """Find where replies to these messages repeat them. In a reply, one distinctive word is enough."""
    user_messages = {
        place.row for place in found if place.table is MESSAGES and place.row.role == Message.Role.USER
    }
    user_message_ids = {message.pk for message in user_messages}
    reply_ids = []
    answered_session = None
    in_order = Message.objects.filter(session__in={each.session_id for each in user_messages}).order_by(
        "session", "pk"
    )
    for pk, session_id, role in in_order.values_list("pk", "session", "role"):
        if role == Message.Role.USER:
            answered_session = session_id if pk in user_message_ids else None
        elif answered_session == session_id:
            reply_ids.append(pk)
    for reply in Message.objects.in_bulk(reply_ids).values():
        for echo in text_fields.find_in(MESSAGES, reply, statements, Similarity.FAINT):
            echo.likeness = max(echo.likeness, Similarity.CLOSE)
            yield echo


def list_subjects(found: list[Place]) -> list[str]:
    """List the texts to search for when looking for similar sentences."""
    return [
        strip_headings(place.row, words) if place.table is FACTS else words
        for place in found
        if place.is_subject
        for words in place.words
    ]


def strip_headings(fact: Memory, text: str) -> str:
    """Remove an imported note's first line of headings, which other notes share."""
    first, _, rest = text.partition("\n")
    is_heading = fact.origin == Memory.Origin.IMPORT and rest and not first.endswith(tuple(".!?。:"))
    return rest if is_heading else text


def find_titles(found: Sequence[Place]) -> list[Place]:
    """Find the titles that may give away the messages in `found`.

    A tool makes a title from the first message, in other words, so that message takes its title with it.
    """
    in_messages = [place for place in found if place.table is MESSAGES]
    titled = Session.objects.filter(pk__in={place.row.session_id for place in in_messages}).exclude(title="")
    titles = []
    for session in titled:
        own = [place for place in in_messages if place.row.session_id == session.pk]
        first_id = session.messages.filter(role=Message.Role.USER).values_list("pk", flat=True).first()
        terms = find_distinctive_terms(session.title)
        if any(
            place.row.pk == first_id or not terms.isdisjoint(find_distinctive_terms(" ".join(place.words)))
            for place in own
        ):
            titles.append(text_fields.select_whole_field(text_fields.SESSIONS, session, "title"))
    return titles
