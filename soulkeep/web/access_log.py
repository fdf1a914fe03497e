"""Log and time each request, in ASGI middleware outside Django so that `/mcp` is covered too."""

import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from http import HTTPMethod
from typing import Any

from django.conf import settings

logger = logging.getLogger("soulkeep.traffic")

Application = Callable[..., Awaitable[None]]

SCOPE_KEY = "soulkeep.visit"
HEALTH_PATHS = ("/healthz", "/readyz", "/metrics")


@dataclass
class RequestRecord:
    """A request's route and status. Stored in the ASGI scope, so that the router can fill in the route."""

    route: str = "other"
    status: int = 500


def set_route(scope: dict[str, Any], route: str) -> None:
    if record := scope.get(SCOPE_KEY):
        record.route = route


def wrap_application(application: Application) -> Application:
    """Wrap the application, unless both the access log and metrics are off."""
    if not (settings.SOULKEEP_METRICS_TOKEN or logger.isEnabledFor(logging.INFO)):
        return application

    async def observe(scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        record, started = RequestRecord(), time.perf_counter()

        async def note_status(message: dict[str, Any]) -> None:
            record.status = message.get("status", record.status)
            await send(message)

        try:
            return await application({**scope, SCOPE_KEY: record}, receive, note_status)
        finally:
            _record(scope, record, time.perf_counter() - started)

    return observe


def _record(scope: dict[str, Any], record: RequestRecord, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    if settings.SOULKEEP_METRICS_TOKEN:
        from soulkeep.web import metrics

        metrics.record_request(method, record.route, record.status, seconds)
    if record.route not in HEALTH_PATHS or record.status != 200:
        fields = {
            "method": method,
            "route": record.route,
            "status": record.status,
            "ms": round(seconds * 1000, 1),
            "client": (scope.get("client") or [""])[0],
        }
        logger.info("%s %s %d in %.1f ms from %s", *fields.values(), extra={"fields": fields})
