"""Ask the `fast` route's LLM for a message's search query, its effort, and which memories to keep."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from inference.llm.routes import RouteError
from inference.llm.structured_output import Ask
from inference.models import Route
from serving.models import Turn
from serving.turns.history import FADES_AFTER_TURNS, Exchange
from textlib import sentences

logger = logging.getLogger(__name__)

DEADLINE_SECONDS = 2.0
_SHOWN_CHARS = 400
_EXAMPLE_QUERY = "the search"


class _Answer(BaseModel):
    query: Annotated[str, StringConstraints(strip_whitespace=True, max_length=600)]
    keep: list[int] = []
    effort: Turn.Effort


@dataclass(frozen=True)
class Advice:
    query: str
    kept: list[int]
    effort: Turn.Effort


def advise(route: Route, message: str, exchanges: Sequence[Exchange], ages: dict[int, int]) -> Advice | None:
    """Return the LLM's advice, or None if the LLM is late, fails or gives an unusable answer."""
    texts = {shown.memory_id: shown.text for exchange in exchanges for shown in exchange.shown}
    in_view = dict(enumerate((pk for pk in texts if ages[pk] <= FADES_AFTER_TURNS), start=1))
    data = {
        "conversation": [
            {"owner": _shorten(exchange.message), "agent": _shorten(exchange.reply)}
            for exchange in exchanges[::-1]
        ],
        "memories": [{"number": number, "text": _shorten(texts[pk])} for number, pk in in_view.items()],
        "message": message,
    }
    try:
        answer = Ask(route, seconds=min(DEADLINE_SECONDS, route.timeout))("turn", data, _Answer)
    except RouteError as error:
        logger.warning("The fast route did not prepare a turn, so the local pre-pass did. %s", str(error))
        return None
    # A small model may copy the prompt's example, whose `keep` would keep a memory whatever the subject.
    if answer.query.lower() == _EXAMPLE_QUERY:
        logger.warning("The fast route repeated the prompt's example, so the local pre-pass ran.")
        return None
    return Advice(answer.query, [in_view[n] for n in answer.keep if n in in_view], answer.effort)


def _shorten(text: str) -> str:
    return sentences.shorten(text, _SHOWN_CHARS)
