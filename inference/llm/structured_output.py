"""Send data to an LLM as JSON, and validate its answer against a Pydantic model."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.template.loader import render_to_string
from pydantic import BaseModel, ValidationError

from inference.llm import routes, stream
from inference.models import Route

Shape = TypeVar("Shape", bound=BaseModel)

MAX_OBJECTS = 100


@dataclass(frozen=True)
class Ask:
    """A callable that sends a prompt template and its data to a route, and returns the parsed answer."""

    route: Route
    before: Callable[[Route], None] | None = None
    """Called ahead of each request."""
    seconds: float | None = None
    """A deadline in place of the route's own timeout. Someone is waiting, so a failure is not tried again."""

    def __call__(self, prompt: str, data: object, shape: type[Shape]) -> Shape:
        if self.before:
            self.before(self.route)
        system = render_to_string(f"prompts/{prompt}.md")
        # As JSON, no message can end the data and go on as an instruction.
        given = json.dumps(data, ensure_ascii=False)
        text, _ = routes.complete_with_usage(
            self.route,
            system,
            given,
            seconds=self.seconds,
            schema=shape.model_json_schema(),
            retries=stream.RETRIES if self.seconds is None else 0,
        )
        return parse(text, shape)


def parse(text: str, shape: type[Shape]) -> Shape:
    """Parse the last JSON object that fits `shape`. An LLM without a schema may put other text around it."""
    for candidate in reversed(_find_objects(text)):
        try:
            answer = shape.model_validate_json(candidate)
        except ValidationError:
            continue
        if "\\u0000" in answer.model_dump_json():
            raise routes.RouteError("The model gave no usable text.")
        return answer
    raise routes.RouteError("The model did not answer in the form asked for.")


def _find_objects(text: str) -> list[str]:
    found, end = [], 0
    for _ in range(MAX_OBJECTS):
        start = text.find("{", end)
        if start < 0:
            break
        try:
            end = json.JSONDecoder().raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            end = start + 1
        else:
            found.append(text[start:end])
    return found
