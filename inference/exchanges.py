"""One request to an endpoint, which can be left at any moment, and the words for each way that it fails."""

import asyncio
import json
import queue
import re
import threading
import time
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import suppress
from typing import Any

from inference import sealing
from inference.clients import async_client_for
from inference.models import Route

TICK_SECONDS = 0.1
MAX_CHARS = 8 * 2**20
NOT_COMPATIBLE = "The endpoint did not answer as an OpenAI-compatible one does."
BROKEN = "The connection to the model broke before the answer was complete."
DONE = object()

_STATUSES = {
    401: "The endpoint refused the key.",
    403: "The endpoint refused the key.",
    404: "The endpoint does not know that model or address.",
    429: "The endpoint is limiting requests (429). Try again later.",
}
_OVERFLOW = re.compile(r"context.?(length|size|window)|prompt is too long|too many tokens", re.IGNORECASE)


class RouteError(Exception):
    """Why there is no answer, for the owner. It never quotes the endpoint, which may echo a key."""


class ToolsRefused(RouteError):
    """The same request may succeed without tools."""


class TooLong(RouteError):
    """A shorter prompt may succeed."""


class OutOfTime(RouteError):
    pass


def chunks(route: Route, request: dict[str, Any], seconds: float) -> Generator[object, None, None]:
    """Each JSON value of the answer, then DONE if the endpoint marked its end; None while nothing comes.

    A blocking read can be neither given a deadline nor interrupted, so the request runs as a task in a
    thread of its own. Closing this generator hangs up, which tells the endpoint to stop writing.
    """
    key = sealing.unseal(route.sealed_key)
    if key is None:
        raise RouteError("The route’s key was saved under another secret key. An admin must enter it again.")
    # Made before the clock starts, since the first one loads the library.
    client = async_client_for(route.base_url, key, timeout=route.timeout)
    deadline = time.monotonic() + seconds
    arrived: queue.SimpleQueue[object] = queue.SimpleQueue()
    loop = asyncio.new_event_loop()
    task = loop.create_task(_fetch(client, request, arrived.put))
    task.add_done_callback(arrived.put)
    threading.Thread(target=_run, args=[loop, task], name="exchange", daemon=True).start()
    try:
        while (left := deadline - time.monotonic()) > 0:
            try:
                item = arrived.get(timeout=min(left, TICK_SECONDS))
            except queue.Empty:
                item = None
            if item is task:
                if error := task.exception():
                    raise _explained(error, route, request) from error
                return
            yield item
        raise OutOfTime(f"The model did not answer within {round(seconds, 1):g} s.")
    finally:
        with suppress(RuntimeError):  # The loop has closed: the request ended first.
            loop.call_soon_threadsafe(task.cancel)


def _run(loop: asyncio.AbstractEventLoop, task: asyncio.Task[None]) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.run(asyncio.wait([task]))
    if not task.cancelled():
        task.exception()  # Or asyncio logs it, endpoint's words and all, when the caller has left.


async def _fetch(client: Any, request: dict[str, Any], put: Callable[[object], None]) -> None:
    import openai

    async with client:
        create = client.chat.completions.with_streaming_response.create
        counted = {"stream_options": {"include_usage": True}} if request.get("stream") else {}
        try:
            await _read(create(**request, **counted), put)
        except openai.APIStatusError as error:
            if not counted or "stream_options" not in str(error.body):
                raise
            await _read(create(**request), put)


async def _read(sending: Any, put: Callable[[object], None]) -> None:
    async with sending as response:
        if "event-stream" not in response.headers.get("content-type", ""):
            put(_checked(await response.json()))
            put(DONE)
            return
        size = 0
        async for line in _lines(response):
            if (size := size + len(line)) > MAX_CHARS:
                raise RouteError("The model ran on past the length allowed.")
            field, _, data = line.partition(":")
            if field == "data" and data.strip() == "[DONE]":
                put(DONE)
                return
            if field == "data" and data.strip():
                put(_checked(json.loads(data)))


async def _lines(response: Any) -> AsyncIterator[str]:
    """The client's own `iter_lines` also splits at U+2028, which JSON may hold."""
    rest = ""
    async for text in response.iter_text():
        *lines, rest = (rest + text).split("\n")
        for line in lines:
            yield line
    if rest.rstrip().endswith("[DONE]"):
        yield rest


def _checked(data: object) -> object:
    if isinstance(data, dict) and data.get("error"):
        raise RouteError("The endpoint reported an error in the middle of its answer.")
    return data


def _explained(error: BaseException, route: Route, request: dict[str, Any]) -> RouteError:
    import openai

    if isinstance(error, RouteError):
        return type(error)(*error.args)
    if isinstance(error, openai.APIStatusError):
        status, said = error.status_code, str(error.body)
        if status not in (401, 403, 429):
            if status == 413 or _OVERFLOW.search(said):
                return TooLong("The prompt is longer than the model’s context window.")
            if "tools" in request and (status in (400, 422) or "tool" in said.lower()):
                return ToolsRefused("The endpoint does not take tools.")
        return RouteError(_STATUSES.get(status, f"The endpoint failed with status {status}."))
    # While a body is read, the client passes on the errors of whichever HTTP library it was built with.
    if "Timeout" in type(error).__name__:
        return OutOfTime(f"The model did not answer within {route.timeout} s.")
    if isinstance(error, openai.APIConnectionError):
        return RouteError("The endpoint could not be reached.")
    return RouteError(NOT_COMPATIBLE if isinstance(error, ValueError | RecursionError) else BROKEN)
