"""Facts that come out of a session: asked for, given by the agent or the route, or kept by the owner."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db import transaction

from identity import masking
from identity.actors import Actor
from identity.changes import changing
from identity.errors import Conflict, Invalid, Refusal
from identity.models import Soul
from memory import explicit, links, marks, memories, passages, quotes, sentences
from memory.curation import merges
from memory.forgetting import hiding, tombstones
from memory.forgetting.statements import Statements
from memory.memories import Fact
from memory.models import HiddenText, Hiding, Memory, Message, Session

FACTS_A_CLOSE = 100
# At four bytes a character, this is still within a memory's limit.
QUOTE_CHARS = 3500


@dataclass(frozen=True)
class Offered:
    """A fact as the agent gives it at a close."""

    text: str
    quote: str = ""
    supersedes: int | None = None


@dataclass(frozen=True)
class Extracted:
    """A fact as the route gives it. `quote` is in `message`, or is empty if the route gave none."""

    text: str
    message: Message
    quote: str


def attribute(words: str) -> str:
    """Quoted and not reworded, so that "I" is plainly the owner and no meaning is lost, in any language."""
    return f"The owner said: “{words.rstrip('.!。 ')}”"


def store_requested(
    actor: Actor, session: Session, message: Message, reading: explicit.Reading
) -> list[Memory]:
    """What a message of the user's asks to have remembered. Runs under the session's lock."""
    asked = reading.asked
    if reading.points_back:
        earlier = session.messages.filter(role=Message.Role.USER, pk__lt=message.pk).last()
        if earlier:
            message = earlier
            asked = [" ".join(explicit.statements(explicit.read(marks.strip(earlier.text)).rest))]
    found = list(_quote_all(session, message, asked))
    stored: list[Memory] = []
    for start in range(0, len(found), memories.BATCH):
        stored += _remember(actor, session, found[start : start + memories.BATCH], Memory.Origin.EXTRACTION)
    return stored


def _quote_all(session: Session, message: Message, asked: list[str]) -> Iterator[Fact]:
    for words in asked:
        said = quotes.Quotable(message.text)
        for piece in textwrap.wrap(words, QUOTE_CHARS, expand_tabs=False, replace_whitespace=False):
            # Sentences with a question left out between them are not in the message as one piece.
            quote = (
                piece if piece in message.text else said.find(piece) or said.find(sentences.split(piece)[0])
            )
            yield _tie(session, attribute(piece), message, quote)


def store_extracted(actor: Actor, session: Session, found: Sequence[Extracted]) -> None:
    """Runs under the session's lock. What is refused is still there as a passage, or was meant to go."""
    withheld = _Withheld(session)
    for each in found:
        with suppress(Conflict):
            withheld.require_absent(each.text, each.quote)
            fact = _tie(session, each.text, each.message, each.quote)
            _remember(actor, session, [fact], Memory.Origin.EXTRACTION)


def store_offered(actor: Actor, session: Session, offered: Sequence[Offered | Refusal]) -> dict[int, Refusal]:
    """Return those that are refused, by their place in the list. Runs under the session's lock."""
    close, refused = _Close(actor, session), {}
    for place, each in enumerate(offered[:FACTS_A_CLOSE]):
        try:
            if isinstance(each, Refusal):
                raise each
            with transaction.atomic():
                close.store(each)
        except Refusal as refusal:
            refused[place] = refusal
    if len(offered) > FACTS_A_CLOSE:
        refused[FACTS_A_CLOSE] = Invalid(f"A close takes {FACTS_A_CLOSE} facts. Send the rest in another.")
    return refused


def keep(actor: Actor, soul: Soul, passage_id: int) -> Memory:
    """Make a fact of a passage, on the owner's word."""
    actor.require_owner(soul)
    with changing(soul):
        passage = memories.get(actor, soul, passage_id)
        if not (passage.is_passage and passage.session and passage.message):
            raise Invalid("This is a fact already. Only a passage can be kept as one.")
        needs_context = passage.context_speaker == passage.speaker or sentences.is_question(passage.context)
        if passage.context and needs_context:
            text = marks.strip(passage.text_in_context)
        elif passage.speaker == Message.Role.USER:
            text = attribute(marks.strip(passage.text))
        else:
            text = f"The assistant said: “{marks.strip(passage.text)}”"
        fact = Fact(
            text, passage.date, passage.source, passage.project, passage.message, passage, passage.text
        )
        [kept] = _remember(actor, passage.session, [fact], Memory.Origin.OWNER)
        return memories.set_archived(actor, soul, kept.pk, False)


def _tie(session: Session, text: str, message: Message, quote: str) -> Fact:
    """Without a quote, it rests on the message's first passage."""
    passage = passages.find_holding(message, message.text.find(quote))
    quote = quote or (passage.text if passage else "")
    return Fact(text, message.occurred_at, f"session {session.pk}", session.project, message, passage, quote)


def _remember(actor: Actor, session: Session, found: list[Fact], origin: Memory.Origin) -> list[Memory]:
    return memories.remember(actor, session.soul, found, origin=origin, session=session)


class _Close:
    """Stores the facts of one close."""

    def __init__(self, actor: Actor, session: Session) -> None:
        self.actor, self.session, self.soul = actor, session, session.soul
        self.withheld = _Withheld(session)

    def store(self, offered: Offered) -> None:
        session = self.session
        message, quote = self._find(offered.quote) if offered.quote.strip() else (None, "")
        self.withheld.require_absent(offered.text, quote)
        if message:
            fact = _tie(session, offered.text, message, quote)
        else:
            fact = Fact(offered.text, self._last_spoken_at, f"session {session.pk}", session.project)
        [memory] = _remember(self.actor, session, [fact], Memory.Origin.AGENT)
        if offered.supersedes and offered.supersedes != memory.pk:
            merges.require_unpinned(self.actor, memories.get(self.actor, self.soul, offered.supersedes))
            links.add(self.actor, self.soul, memory.pk, links.Kind.SUPERSEDES, offered.supersedes)

    def _find(self, quote: str) -> tuple[Message, str]:
        """In the latest message that has it."""
        masked = masking.mask_copy(self.soul, quote)
        for message, said in self._heard:
            words = said.find(masked)
            if words:
                return message, words
        if not self._heard:
            advice = "Soulkeep was sent none of them. Give the fact again without a quote."
        else:
            advice = "Copy their words exactly, from one message, and nothing that was off the record."
        raise Invalid(
            f"The quote is not in the user's messages of this session. {advice}", code="no_such_quote"
        )

    @cached_property
    def _heard(self) -> list[tuple[Message, quotes.Quotable]]:
        rows = self.session.messages.filter(role=Message.Role.USER).reverse()
        return [(message, quotes.Quotable(message.text)) for message in rows]

    @cached_property
    def _last_spoken_at(self) -> datetime:
        """Not the present, so that a repeated close gives the same date."""
        session = self.session
        last = session.messages.filter(role=Message.Role.USER).values_list("occurred_at", flat=True).last()
        return last or max(session.active_at, session.closed_at or session.active_at)


class _Withheld:
    """What a session's facts may not bring back."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def require_absent(self, text: str, quote: str) -> None:
        """`quote` stands in a message, so whatever it says has been said openly."""
        says_hidden = any(hidden.find(text) and not hidden.find(quote) for hidden in self._hidden)
        if says_hidden or self.session.hides == Session.Hides.ALL:
            raise Conflict(
                "This is off the record, or was asked to be forgotten. Leave it out.", code="hidden"
            )
        if not quote and self._erased.cut(text) != text:
            raise Conflict("This was erased or corrected. Leave it out.", code="erased")

    @cached_property
    def _hidden(self) -> list[Statements]:
        """At the user's request in this session, and by anyone since it began."""
        soul = self.session.soul
        since = HiddenText.objects.filter(
            hiding__soul=soul, is_subject=True, created_at__gte=self.session.created_at
        ).exclude(hiding__reason=Hiding.Reason.CORRECTED)
        later = Statements(since.values_list("text", flat=True), soul.owner.username)
        return [hiding.read_statements(self.session), later]

    @cached_property
    def _erased(self) -> tombstones.ErasedWords:
        return tombstones.ErasedWords(self.session.soul.owner, as_facts=True)
