"""Having the `batch` route pick out facts from what the user said."""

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

REQUEST_CHARS = 12_000

_FIRST_PERSON = re.compile(r"(?:I|My|We|Our)\b")


class _Heard(NamedTuple):
    message: Message
    text: str
    answers: str
    """The end of the assistant's message before it."""


class _Found(BaseModel):
    message: int
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=8, max_length=600)]
    quote: str | None = None


class _Answer(BaseModel):
    facts: Annotated[list[_Found], Field(max_length=60)]


def by_model(ask: Ask, session: Session, messages: Sequence[Message]) -> list[facts.Extracted]:
    """A fact whose quote is not in the user's words is left out."""
    extracted = []
    for request in _requests(_list_heard(session, messages)):
        numbered = [
            {"message": number, **({"answers": heard.answers} if heard.answers else {}), "text": heard.text}
            for number, heard in enumerate(request, start=1)
        ]
        for found in ask("extraction", {"messages": numbered}, _Answer).facts:
            if not 1 <= found.message <= len(request):
                raise RouteError("The model gave a fact from a message that it was not shown.")
            extracted += _check(found, request[found.message - 1])
    return extracted


def _check(found: _Found, heard: _Heard) -> list[facts.Extracted]:
    is_first_person = _FIRST_PERSON.match(found.text)
    given = found.quote or (found.text if is_first_person else "")
    quote = quotes.find(heard.message.text, given) if quotes.find(heard.text, given) else ""
    if given and not quote:
        return []
    text = facts.attribute(quote[: facts.QUOTE_CHARS]) if is_first_person else found.text
    return [facts.Extracted(text, heard.message, quote)]


def _list_heard(session: Session, messages: Sequence[Message]) -> Iterator[_Heard]:
    """The user's own sentences, without those that were remembered on request."""
    stored = set(session.memories.filter(kind=Memory.Kind.FACT).values_list("text", flat=True))
    answers = session.memories.filter(
        message__in=messages, speaker=Message.Role.USER, context_speaker=Message.Role.ASSISTANT
    )
    questions = dict(answers.values_list("message", "context"))
    for message in messages:
        if message.role == Message.Role.USER:
            rest = remember_requests.read(marks.strip(message.text)).rest
            if facts.attribute(" ".join(remember_requests.statements(rest))) not in stored:
                for piece in textwrap.wrap(" ".join(rest), REQUEST_CHARS):
                    yield _Heard(message, piece, questions.get(message.pk, ""))


def _requests(said: Iterable[_Heard]) -> Iterator[list[_Heard]]:
    request: list[_Heard] = []
    for heard in said:
        if request and sum(len(each.text) + len(each.answers) for each in (*request, heard)) > REQUEST_CHARS:
            yield request
            request = []
        request.append(heard)
    if request:
        yield request
