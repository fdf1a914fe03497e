"""Run uvicorn, by default with a worker process beside it."""

import asyncio
import errno
import ipaddress
import logging
import os
import signal
import socket
import sys
from contextlib import suppress

import click
import uvicorn
from django.conf import settings

from soulkeep import logs
from soulkeep.jobs.worker import Supervisor

logger = logging.getLogger("soulkeep.server")

# Importing the MCP SDK blocks the interpreter, so it is delayed, unless an MCP call needs it sooner.
MCP_DELAY_SECONDS = 3


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise click.ClickException(
                f"Port {port} is already in use. Choose another with --port."
            ) from error
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise click.ClickException(f"Cannot listen on {host}, port {port}: {cause}.") from error
    # Accepted connections inherit this; without it each small response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _format_host(host: str) -> str:
    with suppress(ValueError):
        if ipaddress.ip_address(host or "0.0.0.0").is_unspecified:
            return "localhost"
    return f"[{host}]" if ":" in host else host


def format_address(listener: socket.socket, host: str) -> str:
    return f"http://{_format_host(host)}:{listener.getsockname()[1]}"


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, greeting: str, worker: Supervisor | None) -> None:
        super().__init__(config)
        self.greeting, self.worker = greeting, worker

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        from inference.embeddings import embedder

        await super().startup(sockets)
        if settings.SOULKEEP_LOG_FORMAT == "json":
            for line in self.greeting.splitlines():
                logger.info("%s", line)
        else:
            click.echo(self.greeting)
        # The worker and the embedder start last, so that neither slows the first response.
        if self.worker:
            self.worker.start()
        embedder.get_embedder().ready()
        self.loading_mcp = asyncio.create_task(_load_mcp())


async def _load_mcp() -> None:
    from soulkeep.asgi import mcp

    await asyncio.sleep(MCP_DELAY_SECONDS)
    await mcp.load()


def run(listener: socket.socket, host: str, greeting: str, *, with_worker: bool) -> None:
    from django.urls import get_resolver

    from soulkeep.asgi import application

    settings.ALLOWED_HOSTS.append(_format_host(host))
    get_resolver().check()
    config = uvicorn.Config(
        application,
        interface="asgi3",
        log_config=None,
        access_log=False,
        ws="none",
        timeout_graceful_shutdown=5,
        proxy_headers=bool(settings.SOULKEEP_TRUSTED_PROXIES),
        forwarded_allow_ips=settings.SOULKEEP_TRUSTED_PROXIES,
    )
    logs.capture_uncaught()
    worker = Supervisor() if with_worker else None
    # uvicorn raises the signal again when it has stopped; as an exception it lets the worker be stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _Server(config, greeting, worker).run([listener])
    finally:
        if worker:
            worker.stop()
    # A model that is still downloading or loading would hold up, or crash, an ordinary exit.
    sys.stdout.flush()
    os._exit(0)
