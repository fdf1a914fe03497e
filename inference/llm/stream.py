"""Send one request to an LLM endpoint, with a deadline, so that the caller can cancel it at any time."""

import asyncio
import queue
import re
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from contextlib import closing, suppress
from typing import Any

from inference import encryption, provider_errors
from inference.clients import create_async_client
from inference.errors import OutOfTime, RouteError, Unavailable
from inference.llm import workarounds
from inference.llm.workarounds import Request
from inference.models import Route

TICK_SECONDS = 0.1
RETRIES = 2
MAX_BYTES = 32 * 2**20
DONE = object()

_END_OF_STREAM = re.compile(rb"[\r\n]data: ?\[DONE\]")


def read_chunks(
    route: Route, request: Request, seconds: float, retries: int
) -> Generator[object, None, None]:
    """Yield each JSON value of the answer, then DONE if the endpoint marked the end. Yield None when idle.

    Closing this generator closes the connection, which tells the endpoint to stop writing.
    """
    call = _EndpointCall(route, request, seconds, retries)
    return call.run(call.chat)


def get_json(route: Route, url: str, seconds: float) -> object:
    """GET a JSON value. Use only for a URL on the route's own host, since the route's key is sent."""
    call = _EndpointCall(route, {}, seconds, retries=0)
    with closing(call.run(lambda: call.get(url))) as values:
        return next((value for value in values if value is not None), None)


class _EndpointCall:
    def __init__(self, route: Route, request: Request, seconds: float, retries: int) -> None:
        key = encryption.decrypt(route.sealed_key)
        if key is None:
            raise Unavailable(
                "The model’s key was saved under another secret key. An admin must enter it again."
            )
        self.route, self.request, self.seconds = route, request, seconds
        # Created before the deadline starts to run, since the first client imports `openai`.
        self.client: Any = create_async_client(
            route.base_url, key, timeout=route.timeout, retries=retries, on_response=self._on_response
        )
        self.started = time.monotonic()
        self.arrived: queue.SimpleQueue[object] = queue.SimpleQueue()
        self.has_ended = False

    def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> Generator[object, None, None]:
        """Run `work` and yield what it receives.

        A blocking read cannot be interrupted, so `work` runs as an asyncio task in a thread of its own.
        """
        loop = asyncio.new_event_loop()
        task = loop.create_task(work())
        task.add_done_callback(self.arrived.put)
        threading.Thread(target=_run_loop, args=[loop, task], name="exchange", daemon=True).start()
        try:
            while (left := self.started + self.seconds - time.monotonic()) > 0:
                try:
                    item = self.arrived.get(timeout=min(left, TICK_SECONDS))
                except queue.Empty:
                    item = None
                if item is task:
                    if error := task.exception():
                        raise provider_errors.explain(error, self.route, self.request) from error
                    return
                yield item
            raise OutOfTime(f"The model did not answer within {round(self.seconds, 1):g} s.")
        finally:
            with suppress(RuntimeError):  # The loop has closed: the request ended first.
                loop.call_soon_threadsafe(task.cancel)

    async def get(self, url: str) -> None:
        async with self.client:
            self.arrived.put(await self.client.get(url, cast_to=object))

    async def chat(self) -> None:
        import openai

        used = workarounds.list_known(self.route)
        async with self.client:
            while True:
                request = workarounds.apply(self.request, used)
                try:
                    await self._send(request)
                except openai.APIStatusError as error:
                    error_text = provider_errors.read_refusal(error.body)
                    is_refusal = _is_refusal(error.status_code, error_text)
                    workaround = workarounds.choose(request, error_text, used) if is_refusal else None
                    if workaround is None:
                        raise
                    used.append(workaround)
                else:
                    workarounds.remember(self.route, used)
                    return

    async def _send(self, request: Request) -> None:
        # One timeout for all of the client's tries, or a model that hangs is waited for three times.
        async with (
            asyncio.timeout(self.route.timeout) as waiting,
            self.client.chat.completions.with_streaming_response.create(**request) as response,
        ):
            waiting.reschedule(None)
            if "event-stream" not in response.headers.get("content-type", ""):
                body = await response.json()
                if isinstance(body, dict) and body.get("error"):
                    raise provider_errors.explain_reported(body["error"])
                self.arrived.put(body)
                self.has_ended = True
            else:
                await self._read_stream(response.http_response)
        if self.has_ended:
            self.arrived.put(DONE)

    async def _read_stream(self, response: Any) -> None:
        import openai

        try:
            async for chunk in openai.AsyncStream(cast_to=object, response=response, client=self.client):
                self.arrived.put(chunk)
        except openai.APITimeoutError:
            raise
        except openai.APIConnectionError as error:
            raise Unavailable(provider_errors.BROKEN) from error

    async def _on_response(self, response: Any) -> None:
        """Limit a response's retries and size. Runs before the client reads the body or decides to retry."""
        left = self.started + min(self.seconds, self.route.timeout) - time.monotonic()
        if provider_errors.read_retry_after(response.headers) >= left:
            response.headers["x-should-retry"] = "false"
        # The client has no limit of size. Every way in which it reads a body goes through this method.
        read = response.aiter_bytes
        response.aiter_bytes = lambda *arguments: self._limit_size(read(*arguments))

    async def _limit_size(self, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        size, tail = 0, b"\n"
        async for piece in pieces:
            size += len(piece)
            if size > MAX_BYTES:
                raise RouteError("The model ran on past the length allowed.")
            # The client's stream ends the same way whether or not the endpoint marked the end.
            tail = tail[-16:] + piece
            self.has_ended |= bool(_END_OF_STREAM.search(tail))
            yield piece


def _is_refusal(status: int, error_text: str) -> bool:
    """Return whether the request may be at fault. Some servers give 500 for a schema they cannot use."""
    blames_format = re.search("response_format|schema|grammar", error_text, re.IGNORECASE)
    return status in (400, 413, 422) or (status in (404, 500, 501) and bool(blames_format))


def _run_loop(loop: asyncio.AbstractEventLoop, task: asyncio.Task[None]) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.run(asyncio.wait([task]))
    if not task.cancelled():
        task.exception()  # Otherwise asyncio logs it, with the endpoint's text, if the caller has gone.
