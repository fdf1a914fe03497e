"""Turning what the user said in a session into long-term memories."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field, StringConstraints

from identity.actors import Actor
from inference.routes import RouteError
from memory import explicit, marks, memories, passages
from memory.asking import Ask
from memory.memories import Fact
from memory.models import Memory, Message, Session

# At four bytes a character, this is still within a memory's limit.
QUOTE_CHARS = 3500
REQUEST_CHARS = 12_000


def asked_for(message: Message, reading: explicit.Reading) -> list[Fact]:
    """What a message of the user's asks to have remembered."""
    if reading.points_back:
        earlier = message.session.messages.filter(role=Message.Role.USER, pk__lt=message.pk).last()
        if earlier:
            return list(
                _quoted(
                    earlier, [" ".join(explicit.statements(explicit.read(marks.strip(earlier.text)).rest))]
                )
            )
    return list(_quoted(message, reading.asked))


def _quoted(message: Message, quotes: Iterable[str]) -> Iterator[Fact]:
    """Quoted and not reworded, so that "I" is plainly the owner and no meaning is lost, in any language."""
    for quote in quotes:
        for piece in textwrap.wrap(quote, QUOTE_CHARS, expand_tabs=False, replace_whitespace=False):
            yield _fact(message, f"The owner said: “{piece.rstrip('.!。 ')}”", piece)


def _fact(message: Message, text: str, quote: str = "") -> Fact:
    passage = passages.find_holding(message, max(message.text.find(quote), 0))
    quote = quote or (passage.text if passage else "")
    source = f"session {message.session_id}"
    return Fact(text, message.occurred_at, source, message.session.project, message, passage, quote)


def _unremembered(session: Session, messages: Iterable[Message]) -> Iterator[tuple[Message, list[str]]]:
    """The user's own sentences, without those that were remembered on request."""
    stored = "\n".join(session.memories.values_list("text", flat=True))
    for message in messages:
        if message.role == Message.Role.USER:
            rest = explicit.read(marks.strip(message.text)).rest
            if rest and f"“{' '.join(explicit.statements(rest)).rstrip('.!。 ')}”" not in stored:
                yield message, rest


class _Found(BaseModel):
    message: int
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=8, max_length=600)]


class _Answer(BaseModel):
    facts: Annotated[list[_Found], Field(max_length=60)]


def by_model(ask: Ask, session: Session, messages: Iterable[Message]) -> list[Fact]:
    facts: list[Fact] = []
    for request in _requests(_unremembered(session, messages)):
        numbered = [{"message": number, "text": text} for number, (_, text) in enumerate(request, start=1)]
        for found in ask("extraction", {"messages": numbered}, _Answer).facts:
            if not 1 <= found.message <= len(request):
                raise RouteError("The model gave a fact from a message that it was not shown.")
            message = request[found.message - 1][0]
            first_person = re.match(r"(?:I|My|We|Our)\b", found.text)
            facts += _quoted(message, [found.text]) if first_person else [_fact(message, found.text)]
    return facts


def _requests(said: Iterable[tuple[Message, list[str]]]) -> Iterator[list[tuple[Message, str]]]:
    request: list[tuple[Message, str]] = []
    for message, rest in said:
        for piece in textwrap.wrap(" ".join(rest), REQUEST_CHARS):
            if sum(len(text) for _, text in request) + len(piece) > REQUEST_CHARS:
                yield request
                request = []
            request.append((message, piece))
    if request:
        yield request


def store(actor: Actor, session: Session, facts: Sequence[Fact]) -> list[Memory]:
    """Remember `facts`, inside the caller's transaction. One that is said again keeps its first date."""

    def remember(batch: list[Fact]) -> list[Memory]:
        return memories.remember(actor, session.soul, batch, origin=Memory.Origin.EXTRACTION, session=session)

    stored: list[Memory] = []
    for start in range(0, len(facts), memories.BATCH):
        batch = facts[start : start + memories.BATCH]
        # Undated first, since the same text with another date would be another memory.
        found = remember([replace(fact, occurred_at=None) for fact in batch])
        pairs = reversed(list(zip(found, batch, strict=True)))
        if undated := {memory.pk: fact for memory, fact in pairs if not memory.occurred_at}:
            remember(list(undated.values()))
        stored += found
    return stored
