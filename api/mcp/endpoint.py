"""The `/mcp` endpoint: check the host, origin and token, then pass the request to the MCP SDK."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import Error as DatabaseError
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host
from rest_framework.request import Request
from starlette.responses import Response

from api.mcp import calls, prompts
from api.oauth import grants
from api.rest import errors, idempotency
from api.rest.authentication import BearerAuthentication
from identity import db_errors
from identity.errors import Forbidden, Refusal, Unauthenticated, Unavailable
from identity.models import Token
from identity.views.tokens import get_site_url

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Misdirected(Refusal):
    status = 421
    code = "bad_request"


class Endpoint:
    """An ASGI application. It sends a 401 itself, and raises any other `Refusal` before sending."""

    def __init__(self, threads: Executor, version: str) -> None:
        self._threads, self._version = threads, version
        self._loaded = False

    async def load(self) -> None:
        """Import the SDK in a thread, so that other requests are answered meanwhile."""
        if not self._loaded:
            await asyncio.to_thread(import_module, "api.mcp.protocol")
            self._loaded = True

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        request = ASGIRequest({**scope, "query_string": b""}, BytesIO())
        _require_own_host(request)
        _require_own_origin(request.headers.get("Origin", ""))
        try:
            token = await self._run_as_request(lambda: _authenticate(request))
        except Unauthenticated as refusal:
            await _build_challenge(request, refusal)(scope, receive, send)
            return
        key = request.headers.get(idempotency.HEADER)
        await self.load()
        from api.mcp import protocol

        async def list_tools() -> list[dict[str, Any]]:
            return await self._run_as_request(lambda: _list_tools(token))

        async def call_tool(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
            return await self._run_as_request(lambda: calls.call(token, name, arguments, key))

        server = protocol.build_server(
            self._version, calls.get_instructions(token), prompts.list_prompts(token), list_tools, call_tool
        )
        await protocol.handle_http(server, settings.DATA_UPLOAD_MAX_MEMORY_SIZE, scope, receive, send)

    def _run_as_request(self, work: Callable[[], T]) -> Awaitable[T]:
        """Run `work` in a request thread, with Django's signals that renew connections and count accesses."""

        def run() -> T:
            request_started.send(sender=WSGIHandler)
            try:
                return work()
            finally:
                request_finished.send(sender=WSGIHandler)

        return asyncio.get_running_loop().run_in_executor(self._threads, run)


def _require_own_host(request: HttpRequest) -> None:
    try:
        request.get_host()
    except DisallowedHost as error:
        message = "This server does not answer to that host name. Add it to SOULKEEP_ALLOWED_HOSTS."
        raise Misdirected(message) from error


def _require_own_origin(origin: str) -> None:
    if not origin:
        return
    scheme, _, address = origin.partition("://")
    # Ignore the wildcard: accepting any Host header does not mean trusting every origin.
    named = [pattern for pattern in settings.ALLOWED_HOSTS if pattern != "*"]
    domain, _ = split_domain_port(address)
    if scheme not in ("http", "https") or not domain or not validate_host(domain, named):
        raise Forbidden("Pages at that origin may not call this server. Add it to SOULKEEP_ALLOWED_HOSTS.")


def _list_tools(token: Token) -> list[dict[str, Any]]:
    with _translating_database_errors():
        return calls.list_tools(token)


def _authenticate(request: HttpRequest) -> Token:
    with _translating_database_errors():
        try:
            return BearerAuthentication().authenticate(Request(request))[1]
        except Unauthenticated:
            if token := grants.authenticate(request):
                return token
            raise


def _build_challenge(request: HttpRequest, refusal: Unauthenticated) -> Response:
    """Build the 401 from which a client finds out how to sign in (RFC 9728)."""
    metadata = f"{get_site_url(request)}/.well-known/oauth-protected-resource{request.path}"
    challenge = f'Bearer resource_metadata="{metadata}", scope="{grants.SCOPE}"'
    if "Authorization" in request.headers:
        challenge += ', error="invalid_token"'
    body = errors.build_response(refusal.status, refusal.code, refusal.message).content
    return Response(body, refusal.status, {"WWW-Authenticate": challenge}, "application/json")


@contextmanager
def _translating_database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        if outage := db_errors.log_outage(error):
            raise outage from error
        logger.exception("The database could not be read for an MCP request.")
        raise Unavailable("The database cannot be used. See the server's log.") from error
