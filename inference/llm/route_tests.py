"""Test a route on the kinds of request that it will get. The prompts contain no user's text."""

import json
import secrets
import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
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
    title: str
    works: bool
    text: str


class _Colours(BaseModel):
    colours: list[str]


def run(route: Route, names: Collection[str]) -> Iterator[Result]:
    """Test the route's model for the work of each named route. What they have in common is tested once."""
    endpoint_cache.clear()
    for title, probe in _choose_probes(set(names)).items():
        known = workarounds.list_known(route)
        try:
            outcome = probe(route)
        except routes.RouteError as error:
            yield Result(title, False, str(error))
            if probe is _try_answer or isinstance(error, routes.Unavailable):
                return
        else:
            notes = [each.note for each in workarounds.list_known(route) if each not in known]
            yield Result(title, True, " ".join([outcome, *notes]))


def _choose_probes(names: set[str]) -> dict[str, Callable[[Route], str]]:
    probes: dict[str, Callable[[Route], str]] = {"Answer": _try_answer}
    if names != {Name.FAST}:
        probes["Tools"] = _try_tools
    if names != {Name.CONVERSATION}:
        probes["Structured answers"] = _try_json
    if Name.FAST in names:
        probes["Speed"] = _try_speed
    probes["Long text"] = partial(_try_long_prompt, chars=max(PROMPT_CHARS[name] for name in names))
    return probes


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
        raise routes.RouteError("The model called the tool, but the provider refused its result.") from error
    if code not in second.text:
        raise routes.RouteError("The model called the tool, but did not use its result.")
    return "It called a tool, and used the result."


def _try_json(route: Route) -> str:
    system = 'Answer with one JSON object and nothing else: {"colours": ["a colour"]}'
    text, _ = routes.complete_with_usage(
        route, system, "Name two colours.", schema=_Colours.model_json_schema()
    )
    structured_output.parse(text, _Colours)
    return "It answered in the form asked for."


def _try_speed(route: Route) -> str:
    started = time.monotonic()
    routes.complete(route, "Answer in one line.", "Name two colours.", max_tokens=500)
    seconds = time.monotonic() - started
    if seconds > FAST_SECONDS:
        raise routes.RouteError(
            f"It took {seconds:.1f} s, and Recall waits only {FAST_SECONDS:g} s. Shorten how long it may "
            "think, give Recall a smaller model, or turn Recall off."
        )
    return f"It answered in {seconds:.1f} s, in time for Recall."


def _try_long_prompt(route: Route, chars: int) -> str:
    first, second = _make_code(), _make_code()
    half = _FILLER * (chars // len(_FILLER) // 2)
    # Endpoints cut either the start of a prompt or its middle.
    prompt = f"The first code is {first}. {half}The second code is {second}. {half}What are the two codes?"
    reply = routes.complete(route, "Answer briefly.", prompt, max_tokens=500)
    if first not in reply or second not in reply:
        raise routes.RouteError(
            f"The model did not find two codes in {chars:,} characters, so the provider may have cut them. "
            f"Give it a context window of {context_window.ADVISED_WINDOW:,} tokens, or choose another model."
        )
    window = context_window.get_known(route)
    return f"It read {chars:,} characters." + (f" Its window holds {window:,} tokens." if window else "")


def _make_code() -> str:
    return str(100 + secrets.randbelow(900))
