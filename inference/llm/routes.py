"""Call a route's LLM. Do so outside any transaction: an answer can take minutes."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

from inference import provider_errors
from inference.errors import (
    NotCompatible,
    OutOfTime,
    RouteError,
    TooLong,
    ToolsRefused,
    Unavailable,
    schedule_retry,
)
from inference.llm import context_window, stream, workarounds
from inference.llm.response import Answer, AnswerBuilder, Message, Usage
from inference.models import Route
from textlib.control_characters import UNSTORABLE, make_storable

__all__ = [
    "OutOfTime",
    "RouteError",
    "TooLong",
    "ToolsRefused",
    "Unavailable",
    "complete",
    "complete_with_usage",
    "converse",
    "find",
    "schedule_retry",
]

ONLY_REASONED = (
    "The model reached its limit of length before it began to answer. "
    "An admin can shorten how long it may think."
)
_NO_TEXT = "The model gave no usable text."


def find(*names: str) -> Route | None:
    """Return the first of the named routes that is configured."""
    routes = Route.objects.in_bulk(names, field_name="name")
    return next((routes[name] for name in names if name in routes), None)


def complete(route: Route, system: str, prompt: str, *, max_tokens: int = 2000) -> str:
    return complete_with_usage(route, system, prompt, max_tokens=max_tokens)[0]


def complete_with_usage(
    route: Route,
    system: str,
    prompt: str,
    *,
    max_tokens: int = 2000,
    seconds: float | None = None,
    schema: dict[str, Any] | None = None,
    retries: int = stream.RETRIES,
) -> tuple[str, Usage]:
    """Return the whole answer to one prompt, within `seconds` in all (by default, the route's timeout).

    The endpoint is asked to keep to the JSON `schema`. Not all can, so the caller must check the answer.
    """
    messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
    request = _build_request(route, messages, max_tokens)
    if schema:
        wanted = {"name": "answer", "schema": schema}
        request["response_format"] = {"type": "json_schema", "json_schema": wanted}
    builder = _fetch_answer(route, request, seconds, lambda text: None, retries)
    answer = builder.build(request)
    if answer.cut:
        raise RouteError("The model ran on past the length allowed." if answer.text else ONLY_REASONED)
    if not answer.text or UNSTORABLE.search(builder.text):
        raise RouteError(_NO_TEXT)
    return answer.text, answer.usage


def converse(
    route: Route,
    messages: Sequence[Message],
    *,
    tools: Sequence[dict[str, Any]] = (),
    max_tokens: int = 2000,
    seconds: float | None = None,
    watch: Callable[[str], None] = lambda text: None,
) -> Answer:
    """Stream the model's next message: text, calls of `tools` (see `response.describe_tool`), or both.

    `watch` gets the text so far about ten times a second, changed or not, and once more at the end, even
    after a failure. It may raise an exception to cancel the request.
    """
    request = _build_request(route, messages, max_tokens) | ({"tools": tools} if tools else {})
    request |= {"stream": True, "stream_options": {"include_usage": True}}
    answer = _fetch_answer(route, request, seconds, watch, stream.RETRIES).build(request)
    if not (answer.text or answer.calls or answer.cut):
        raise RouteError(_NO_TEXT)
    return answer


def _build_request(route: Route, messages: Sequence[Message], max_tokens: int) -> dict[str, Any]:
    # OpenAI's newer models refuse `max_tokens`, and other servers ignore `max_completion_tokens`.
    is_openai = (urlsplit(route.base_url).hostname or "").endswith((".openai.com", ".openai.azure.com"))
    limit = "max_completion_tokens" if is_openai else "max_tokens"
    room = 0 if route.reasoning_effort == Route.Effort.NONE else workarounds.REASONING_TOKENS
    effort = {"reasoning_effort": route.reasoning_effort} if route.reasoning_effort else {}
    return {"model": route.model, "messages": list(messages), limit: max_tokens + room, **effort}


def _fetch_answer(
    route: Route, request: dict[str, Any], seconds: float | None, watch: Callable[[str], None], retries: int
) -> AnswerBuilder:
    context_window.require_room(route, request)
    seconds = route.timeout if seconds is None else seconds
    started = time.monotonic()
    builder, done, watched_at = AnswerBuilder(), False, 0.0
    try:
        with closing(stream.read_chunks(route, request, seconds, retries)) as chunks:
            for chunk in chunks:
                if chunk is stream.DONE:
                    done = True
                elif chunk is not None:
                    _add_chunk(builder, chunk)
                if time.monotonic() - watched_at >= stream.TICK_SECONDS:
                    watch(make_storable(builder.text))
                    watched_at = time.monotonic()
    except RouteError:
        watch(make_storable(builder.text))
        raise
    watch(make_storable(builder.text))

    if not (done or builder.finish_reason):
        raise Unavailable(provider_errors.BROKEN)
    if not builder.begun:
        raise NotCompatible(provider_errors.NOT_COMPATIBLE)
    if builder.refused:
        raise RouteError("The model refused.")
    if builder.fingerprint == context_window.OLLAMA_FINGERPRINT:
        context_window.ask_ollama(route, started + seconds - time.monotonic())
    context_window.require_whole(route, request, builder.count_usage(request))
    return builder


def _add_chunk(builder: AnswerBuilder, chunk: object) -> None:
    try:
        builder.add(chunk)
    except ValueError as error:
        raise NotCompatible(provider_errors.NOT_COMPATIBLE) from error
