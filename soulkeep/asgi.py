"""The ASGI application that uvicorn serves."""

import os
import sys
from collections.abc import Awaitable, Callable
from typing import Any, cast

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse

from identity.errors import Refusal, TooLarge
from identity.limits import MIB
from soulkeep import __version__
from soulkeep.web import access_log

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "soulkeep.settings")

# A request gives up the interpreter at every query and row. Beside a thread that only computes, such as an
# import's, it waits this long each time to get it back, which is 5 ms by default.
sys.setswitchinterval(0.0002)

# Every view is synchronous. A fixed pool keeps each thread's database connection open, where Django's
# own ASGI handler would start a thread and a connection for each request.
_django = WSGIMiddleware(get_wsgi_application(), workers=16)  # type: ignore[arg-type]
site: Callable[..., Awaitable[None]] = _django
# Health checks have their own threads, since a database that hangs blocks all of the site's.
health_checks: Callable[..., Awaitable[None]] = WSGIMiddleware(_django.app, workers=4)

# These imports load models, so Django must be set up first.
from api.mcp.endpoint import Endpoint  # noqa: E402
from api.rest import errors  # noqa: E402
from transfer.history import staging  # noqa: E402
from transfer.importers import archive_reader  # noqa: E402

mcp = Endpoint(_django.executor, __version__)


@access_log.wrap_application
async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await site(scope, receive, send)
    # WSGI cannot tell `X_Header` from `X-Header`, so the first could pose as one that a proxy set.
    scope = {**scope, "headers": [(name, value) for name, value in scope["headers"] if b"_" not in name]}
    try:
        await route(scope, receive, send)
    except Refusal as refusal:
        await send_refusal(send, refusal)


async def route(scope: Message, receive: Receive, send: Send) -> None:
    if scope["path"].startswith("/import/"):
        # An upload streams to disk, and has a limit of its own.
        _check_upload(scope)
        return await site(scope, receive, send)
    body = await read_body(scope, receive)
    if body is None:
        raise _build_too_large("A request", settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    unread = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    # WSGI reads no body without a length, which a chunked request lacks.
    headers = [(name, value) for name, value in scope["headers"] if name != b"content-length"]
    headers.append((b"content-length", b"%d" % len(body)))
    scope = {**scope, "headers": headers}
    if scope["path"] in access_log.HEALTH_PATHS:
        return await health_checks(scope, replay, send)
    if scope["path"] in ("/mcp", "/mcp/"):
        access_log.set_route(scope, "/mcp")
        return await mcp(scope, replay, send)
    return await site(scope, replay, send)


def _check_upload(scope: Message) -> None:
    size = get_content_length(scope)
    # A history is far larger than an agent's files, and goes only into a soul that exists.
    if scope["path"] == "/import/" and size > archive_reader.MAX_BYTES:
        raise TooLarge(
            f"An agent's files may be at most {archive_reader.MAX_BYTES // MIB} MiB. "
            "To import past conversations, create a soul first, and open Connections › Import and export."
        )
    if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        staging.check_upload_size(size)


def get_content_length(scope: Message) -> int:
    return int(dict(scope["headers"]).get(b"content-length", 0))


async def read_body(scope: Message, receive: Receive) -> bytes | None:
    """Read the body in the event loop, so that a slow client holds no thread.

    Return None if the body is too large or the client disconnects.
    """
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if get_content_length(scope) > limit:
        return None
    body = bytearray()
    while (event := await receive())["type"] == "http.request":
        body += event.get("body", b"")
        if len(body) > limit:
            break
        if not event.get("more_body"):
            return bytes(body)
    return None


def _build_too_large(what: str, limit: int) -> TooLarge:
    return TooLarge(f"{what} may be at most {limit // MIB} MiB. Send it in parts.")


async def send_refusal(send: Send, refusal: Refusal) -> None:
    """Send the error in the REST API's format."""
    response = cast(HttpResponse, errors.handle(refusal, {}))
    headers = [(name.lower().encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
