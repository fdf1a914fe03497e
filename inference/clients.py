"""Create clients for OpenAI-compatible endpoints. Those for this machine bypass any proxy."""

import ipaddress
import socket
import ssl
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from openai import AsyncOpenAI, OpenAI

_LOOPBACK_NAMES = {"localhost", "localhost.localdomain", "localhost6", "ip6-localhost", "ip6-loopback"}


def create_client(base_url: str, key: str, *, timeout: float) -> "OpenAI":
    # Imported late: `openai` is slow to load, and an installation without an endpoint never needs it.
    from openai import DefaultHttpxClient, OpenAI

    http = DefaultHttpxClient(**_build_direct_options()) if is_loopback(base_url) else None
    # With no key given the client would send OPENAI_API_KEY from the environment, to any address.
    return OpenAI(base_url=base_url, api_key=key or "none", timeout=timeout, max_retries=0, http_client=http)


def create_async_client(
    base_url: str, key: str, *, timeout: float, retries: int, on_response: Callable[[Any], Awaitable[None]]
) -> "AsyncOpenAI":
    from openai import AsyncOpenAI, DefaultAsyncHttpxClient

    direct = _build_direct_options() if is_loopback(base_url) else {}
    http = DefaultAsyncHttpxClient(event_hooks={"response": [on_response]}, **direct)
    return AsyncOpenAI(
        base_url=base_url, api_key=key or "none", timeout=timeout, max_retries=retries, http_client=http
    )


def is_loopback(url: str) -> bool:
    """Return whether the URL points at this machine, without DNS, which a proxied network may lack."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    if host in _LOOPBACK_NAMES or host.endswith(".localhost") or host == socket.gethostname().lower():
        return True
    try:
        # The system also reads short forms, such as 127.1.
        found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
    except (OSError, UnicodeError):
        return False
    address = ipaddress.ip_address(found[0][4][0])
    address = getattr(address, "ipv4_mapped", None) or address
    # A connection to 0.0.0.0, which servers print as their address, reaches this machine too.
    return address.is_loopback or address.is_unspecified


def _build_direct_options() -> dict[str, Any]:
    # Ignoring the environment would also ignore SSL_CERT_FILE, which Python's own context reads.
    return {"trust_env": False, "verify": ssl.create_default_context()}
