"""Putting text to a language model as data, and holding its answer to a shape."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.template.loader import render_to_string
from pydantic import BaseModel, ValidationError

from inference import routes
from inference.models import Route

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True)
class Ask:
    route: Route
    before: Callable[[Route], None] | None = None
    """Called ahead of each request."""
    seconds: float | None = None
    """A deadline in place of the route's own timeout."""

    def __call__(self, prompt: str, data: object, shape: type[Shape]) -> Shape:
        if self.before:
            self.before(self.route)
        system = render_to_string(f"prompts/{prompt}.md")
        # As JSON, no message can end the data and go on as an instruction.
        given = json.dumps(data, ensure_ascii=False)
        text, _ = routes.complete_with_usage(self.route, system, given, seconds=self.seconds)
        try:
            # Models like to put a fence or a sentence round the object.
            answer = shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError as error:
            raise routes.RouteError("The model did not answer in the form asked for.") from error
        if "\\u0000" in answer.model_dump_json():
            raise routes.RouteError("The model gave no usable text.")
        return answer
