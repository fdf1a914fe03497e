"""Extract facts from the user's messages with the LLM of the `batch` route."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, StringConstraints

from inference.llm.routes import RouteError
from inference.llm.structured_output import Ask
from memory.extraction import facts, quotes, remember_requests
from memory.forgetting import marks
from memory.models import Memory, Message, Session

MAX_REQUEST_CHARS = 12_000

_FIRST_PERSON = re.compile(r"(?:I|My|We|Our)\b")


class _UserText(NamedTuple):
    message: Message
    text: str
    answers: str
    """The end of the assistant's message that this one answers."""


class _Found(BaseModel):
    message: int
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=8, max_length=600)]
    quote: str | None = None


class _Answer(BaseModel):
    facts: Annotated[list[_Found], Field(max_length=60)]


def extract_facts(ask: Ask, session: Session, messages: Sequence[Message]) -> list[facts.Extracted]:
    """Ask the LLM for facts, and drop any whose quote is not in the user's message."""
    extracted = []
    for request in _split_into_requests(_list_user_texts(session, messages)):
        numbered = [
            {
                "message": number,
                **({"answers": user_text.answers} if user_text.answers else {}),
                "text": user_text.text,
            }
            for number, user_text in enumerate(request, start=1)
        ]
        for found in ask("extraction", {"messages": numbered}, _Answer).facts:
            if not 1 <= found.message <= len(request):
                raise RouteError("The model gave a fact from a message that it was not shown.")
            extracted += _verify_quote(found, request[found.message - 1])
    return extracted


def _verify_quote(found: _Found, user_text: _UserText) -> list[facts.Extracted]:
    is_first_person = _FIRST_PERSON.match(found.text)
    given = found.quote or (found.text if is_first_person else "")
    quote = quotes.find(user_text.message.text, given) if quotes.find(user_text.text, given) else ""
    if given and not quote:
        return []
    text = facts.format_owner_quote(quote[: facts.MAX_QUOTE_CHARS]) if is_first_person else found.text
    return [facts.Extracted(text, user_text.message, quote)]


def _list_user_texts(session: Session, messages: Sequence[Message]) -> Iterator[_UserText]:
    """Yield the user's own sentences, without those already stored as "remember this" requests."""
    stored = set(session.memories.filter(kind=Memory.Kind.FACT).values_list("text", flat=True))
    answers = session.memories.filter(
        message__in=messages, speaker=Message.Role.USER, context_speaker=Message.Role.ASSISTANT
    )
    questions = dict(answers.values_list("message", "context"))
    for message in messages:
        if message.role == Message.Role.USER:
            rest = remember_requests.parse(marks.strip(message.text)).rest
            if facts.format_owner_quote(" ".join(remember_requests.drop_questions(rest))) not in stored:
                for piece in textwrap.wrap(" ".join(rest), MAX_REQUEST_CHARS):
                    yield _UserText(message, piece, questions.get(message.pk, ""))


def _split_into_requests(said: Iterable[_UserText]) -> Iterator[list[_UserText]]:
    request: list[_UserText] = []
    for user_text in said:
        if (
            request
            and sum(len(each.text) + len(each.answers) for each in (*request, user_text)) > MAX_REQUEST_CHARS
        ):
            yield request
            request = []
        request.append(user_text)
    if request:
        yield request
