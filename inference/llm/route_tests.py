"""Test a route on the kinds of request that it will get. The prompts contain no user's text."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pydantic import BaseModel

from inference.llm import context_window, endpoint_cache, response, routes, structured_output, workarounds
from inference.llm.response import Message
from inference.models import Route

Name = Route.Name

PROMPT_CHARS: dict[str, int] = {Name.CONVERSATION: 44_000, Name.BATCH: 60_000, Name.FAST: 8_000}
"""Sized for a chat's bootstrap, tools and history; the longest second opinion; and a turn's pre-pass."""
FAST_SECONDS = 2.0
_FILLER = "The path runs on beside the river, and nothing of note happens there. "
_TOOL = response.describe_tool(
    "find_code",
    "Find the code of a locker.",
    {"type": "object", "properties": {"locker": {"type": "string"}}, "required": ["locker"]},
)


class Result(NamedTuple):
    works: bool
    text: str


class _Colours(BaseModel):
    colours: list[str]


def run(route: Route) -> Iterator[Result]:
    endpoint_cache.clear()
    probes: dict[str, Callable[[Route], str]] = {"Answer": _try_answer}
    if route.name != Name.FAST:
        probes["Tools"] = _try_tools
    if route.name != Name.CONVERSATION:
        probes["JSON"] = _try_json
    probes["Long prompt"] = _try_long_prompt
    for title, probe in probes.items():
        known = workarounds.list_known(route)
        try:
            outcome = probe(route)
        except routes.RouteError as error:
            yield Result(False, f"{title}: failed. {error}")
            if probe is _try_answer or isinstance(error, routes.Unavailable):
                return
        else:
            notes = [each.note for each in workarounds.list_known(route) if each not in known]
            yield Result(True, " ".join([f"{title}: {outcome}", *notes]))


def _try_answer(route: Route) -> str:
    started = time.monotonic()
    reply = routes.complete(route, "Answer in one word.", "Say hello.", max_tokens=500)
    return f"{route.model} answered in {time.monotonic() - started:.1f} s: “{reply[:100]}”"


def _try_tools(route: Route) -> str:
    code = _make_code()
    messages: list[Message] = [{"role": "user", "content": "Use the tool, and tell me the code of locker B."}]
    first = routes.converse(route, messages, tools=[_TOOL])
    if not first.calls:
        raise routes.RouteError("The model did not call the tool. Choose a model that takes tools.")
    messages += [first.message(), *(call.result(json.dumps({"code": code})) for call in first.calls)]
    try:
        second = routes.converse(route, messages, tools=[_TOOL])
    except routes.ToolsRefused as error:
        raise routes.RouteError("The model called the tool, but the endpoint refused its result.") from error
    if code not in second.text:
        raise routes.RouteError("The model called the tool, but did not use its result.")
    return "it called a tool, and used the result in a second round."


def _try_json(route: Route) -> str:
    system = 'Answer with one JSON object and nothing else: {"colours": ["a colour"]}'
    started = time.monotonic()
    text, _ = routes.complete_with_usage(
        route, system, "Name two colours.", schema=_Colours.model_json_schema()
    )
    seconds = time.monotonic() - started
    structured_output.parse(text, _Colours)
    if route.name == Name.FAST and seconds > FAST_SECONDS:
        raise routes.RouteError(
            f"It took {seconds:.1f} s, and a turn waits only {FAST_SECONDS:g} s. "
            "Lower the reasoning effort, or choose a smaller model."
        )
    return f"it answered in the form asked for, in {seconds:.1f} s."


def _try_long_prompt(route: Route) -> str:
    chars, first, second = PROMPT_CHARS[route.name], _make_code(), _make_code()
    half = _FILLER * (chars // len(_FILLER) // 2)
    # Endpoints cut either the start of a prompt or its middle.
    prompt = f"The first code is {first}. {half}The second code is {second}. {half}What are the two codes?"
    reply = routes.complete(route, "Answer briefly.", prompt, max_tokens=500)
    if first not in reply or second not in reply:
        raise routes.RouteError(
            f"The model did not find two codes in {chars:,} characters, so the endpoint may have cut them. "
            f"Give it a context window of {context_window.ADVISED_WINDOW:,} tokens, or choose another model."
        )
    window = context_window.get_known(route)
    return f"it read {chars:,} characters." + (f" Its window holds {window:,} tokens." if window else "")


def _make_code() -> str:
    return str(100 + secrets.randbelow(900))
