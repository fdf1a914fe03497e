"""The ASGI application that uvicorn serves."""

import json
import os
from collections.abc import Awaitable, Callable
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

UPLOAD_BYTES = 200 * 2**20

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "soulkeep.settings")

# Every view is synchronous. A fixed pool keeps each thread's database connection open, where Django's
# own ASGI handler would start a thread and a connection for each request.
site: Callable[..., Awaitable[None]] = WSGIMiddleware(get_wsgi_application(), workers=16)  # type: ignore[arg-type]


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return await site(scope, receive, send)
    # WSGI cannot tell `X_Header` from `X-Header`, so the first could pose as one that a proxy set.
    scope = {**scope, "headers": [(name, value) for name, value in scope["headers"] if b"_" not in name]}
    if scope["path"].startswith("/import/"):
        # An upload streams to disk, and has a limit of its own.
        within = declared_length(scope) <= UPLOAD_BYTES
        return await (site(scope, receive, send) if within else refuse_size(send, "An upload", UPLOAD_BYTES))
    body = await read_body(scope, receive)
    if body is None:
        return await refuse_size(send, "A request", settings.DATA_UPLOAD_MAX_MEMORY_SIZE)

    async def replay() -> Message:
        return {"type": "http.request", "body": body, "more_body": False}

    # WSGI reads no body without a length, which a chunked request lacks.
    headers = [(name, value) for name, value in scope["headers"] if name != b"content-length"]
    headers.append((b"content-length", b"%d" % len(body)))
    return await site({**scope, "headers": headers}, replay, send)


def declared_length(scope: Message) -> int:
    return int(dict(scope["headers"]).get(b"content-length", 0))


async def read_body(scope: Message, receive: Receive) -> bytes | None:
    """Read the request here, so that a slow client holds no thread. None if too large or broken off."""
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if declared_length(scope) > limit:
        return None
    body = bytearray()
    while (event := await receive())["type"] == "http.request":
        body += event.get("body", b"")
        if len(body) > limit:
            break
        if not event.get("more_body"):
            return bytes(body)
    return None


async def refuse_size(send: Send, what: str, limit: int) -> None:
    error = {"code": "too_large", "message": f"{what} may be at most {limit // 2**20} MiB. Send it in parts."}
    headers = [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps({"error": error}).encode()})
