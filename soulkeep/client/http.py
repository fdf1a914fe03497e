"""The HTTP client for a Soulkeep server. It uses no redirect or proxy, so the token goes nowhere else."""

import http.client
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit


class ClientError(Exception):
    """A failure with a message for the person at the terminal."""


class Unreachable(ClientError):
    """The server did not respond, or is temporarily unavailable. A retry may succeed."""


class Refused(ClientError):
    """The server rejected the request. A retry would fail too."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def require_final(result: dict[str, Any]) -> dict[str, Any]:
    """Return an MCP result, or raise Unreachable if the result asks for a retry."""
    if "soulkeep/retryAfter" in (result.get("_meta") or {}):
        raise Unreachable(result["content"][0]["text"])
    return result


@dataclass(frozen=True)
class Server:
    url: str
    token: str
    tool: str = ""
    """The calling platform's slug, which the server shows to the owner."""

    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 30,
    ) -> tuple[int, bytes]:
        """Send a request, and return the status and body. Raise Unreachable on no response, 429 or 5xx."""
        try:
            address = urlsplit(self.url)
            if address.scheme not in ("http", "https") or not address.hostname:
                raise ValueError("it must start with http:// or https://")
            kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
            connection = kind(address.hostname, address.port, timeout=timeout)
        except (ValueError, http.client.InvalidURL) as error:
            raise ClientError(f"{self.url} is not a server's address: {error}.") from error
        if not (self.token.isascii() and self.token.isprintable()):
            raise ClientError("That is not a token. Copy it again from the soul's Connect page.")
        sent = {
            "Authorization": f"Bearer {self.token}",
            "Content-Type": "application/json",
            **({"X-Soulkeep-Tool": self.tool} if self.tool else {}),
            **(headers or {}),
        }
        data = None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="replace")
        try:
            connection.request(method, address.path.rstrip("/") + path, data, sent)
            response = connection.getresponse()
            status, content = response.status, response.read()
        except (OSError, http.client.HTTPException) as error:
            raise Unreachable(f"Soulkeep does not answer at {self.url} ({error}).") from error
        finally:
            connection.close()
        if status >= 500 or status == 429:
            message = f"Soulkeep at {self.url} cannot answer just now (status {status})."
            with suppress(ValueError, KeyError, TypeError):
                message += f" {json.loads(content)['error']['message']}"
            raise Unreachable(message)
        return status, content

    def call(
        self, method: str, route: str, body: object = None, *, key: str = "", timeout: float = 30
    ) -> Any:
        """Call a REST route, and return its JSON. `key` is the Idempotency-Key."""
        status, content = self.send(
            method, f"/api/v1/{route}", body, {"Idempotency-Key": key} if key else None, timeout
        )
        try:
            answer = json.loads(content)
            if status < 300:
                return answer
            raise Refused(status, answer["error"]["message"])
        except (ValueError, KeyError, TypeError) as error:
            raise Unreachable(f"What answers at {self.url} is not Soulkeep (status {status}).") from error
