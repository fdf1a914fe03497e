"""Adjust a request that an endpoint has refused, so that it can be sent again.

A workaround is chosen by the error's text, not by the model's name, which a gateway may have changed.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from inference.llm import endpoint_cache
from inference.llm.response import Message
from inference.models import Route

Request = dict[str, Any]

REASONING_TOKENS = 12_000
"""Added to the limit of each answer, since endpoints count a model's reasoning against it."""
CACHE_SECONDS = 3600
OVERFLOW = r"context.?(length|size|window)|prompt is too long|too many tokens|input token count"
_LIMITS = ("max_tokens", "max_completion_tokens")
# Google's value for a call whose signature was not kept.
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


@dataclass(frozen=True)
class Workaround:
    refusal: str
    """A regular expression for the endpoint's error text."""
    apply: Callable[[Request], Request]
    note: str
    """Shown to the admin who tests the route."""
    is_lasting: bool = True
    """Whether the cause is the endpoint rather than one request, so that the workaround is cached."""


def _omit(fields: dict[str, Any], name: str) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key != name}


def _switch_off_reasoning_for_tools(request: Request) -> Request:
    return request | {"reasoning_effort": "none"} if "tools" in request else request


def _rename_limit(request: Request) -> Request:
    return {"max_completion_tokens" if key == "max_tokens" else key: value for key, value in request.items()}


def _remove_reasoning_tokens(request: Request) -> Request:
    limits = {name: request[name] - REASONING_TOKENS for name in _LIMITS if name in request}
    return request | {name: limit for name, limit in limits.items() if limit > 0}


def _ask_for_any_json(request: Request) -> Request:
    return request | {"response_format": {"type": "json_object"}} if "response_format" in request else request


def _change_answers(request: Request, change: Callable[[Message], Message]) -> Request:
    messages = [change(each) if each["role"] == "assistant" else each for each in request["messages"]]
    return request | {"messages": messages}


def _sign_calls(message: Message) -> Message:
    calls = message.get("tool_calls")
    if not calls or any("extra_content" in call for call in calls):
        return message
    return message | {"tool_calls": [call | {"extra_content": _NO_SIGNATURE} for call in calls]}


ALL = (
    Workaround(
        "stream_options",
        lambda request: _omit(request, "stream_options"),
        "It does not count the tokens of a stream, so they are estimated.",
    ),
    Workaround(
        "tools.*reasoning.effort|reasoning.effort.*tools",
        _switch_off_reasoning_for_tools,
        "It takes tools only without reasoning, so requests with tools switch that off.",
    ),
    Workaround(
        "reasoning.effort|support thinking",
        lambda request: _omit(request, "reasoning_effort"),
        "It refuses the setting for how long it may think, so that is not sent.",
    ),
    Workaround(
        "reasoning_content.*(passed back|missing)|missing.*reasoning_content",
        lambda request: _change_answers(request, lambda message: {"reasoning_content": ""} | message),
        "It wants reasoning with every earlier answer, so those that have none get an empty one.",
    ),
    Workaround(
        "reasoning_content",
        lambda request: _change_answers(request, lambda message: _omit(message, "reasoning_content")),
        "It does not take its own reasoning back, so that is left out.",
    ),
    Workaround(
        "thought.?signature",
        lambda request: _change_answers(request, _sign_calls),
        "It wants a signature on every earlier tool call, so those that have none get a placeholder.",
    ),
    Workaround(
        "(unsupported|not supported).*max_completion_tokens",
        _rename_limit,
        "It takes its limit as max_completion_tokens.",
    ),
    Workaround(
        f"max.?(completion.?|output.?|new.?)?tokens|too large|{OVERFLOW}",
        _remove_reasoning_tokens,
        "It has no room for extra reasoning tokens.",
        is_lasting=False,
    ),
    # Refusals of a schema have no common wording, so these two come last and match all but an overflow.
    Workaround(f"^(?!.*({OVERFLOW}))", _ask_for_any_json, "It refuses a JSON schema."),
    Workaround(
        f"^(?!.*({OVERFLOW}))",
        lambda request: _omit(request, "response_format"),
        "It refuses JSON mode, so only the prompt asks for JSON.",
    ),
)


def apply(request: Request, chosen: Sequence[Workaround]) -> Request:
    for workaround in chosen:
        request = workaround.apply(request)
    return request


def choose(request: Request, refusal: str, used: Sequence[Workaround]) -> Workaround | None:
    """Return the first unused workaround that matches the refusal and changes the request."""
    for each in ALL:
        fits = each not in used and re.search(each.refusal, refusal, re.IGNORECASE | re.DOTALL)
        if fits and each.apply(request) != request:
            return each
    return None


def list_known(route: Route) -> list[Workaround]:
    return [ALL[index] for index in endpoint_cache.get(route, "workarounds") or []]


def remember(route: Route, used: Sequence[Workaround]) -> None:
    """Cache the lasting workarounds of an accepted request, so that the next request starts with them."""
    lasting = [each for each in used if each.is_lasting]
    if lasting != list_known(route):
        endpoint_cache.put(route, "workarounds", [ALL.index(each) for each in lasting], seconds=CACHE_SECONDS)
