"""Send one signed POST. Redirects are not followed, and the response's body is not read."""

import http.client
import json
import socket
import threading
import time
import uuid
from contextlib import closing, suppress
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from identity.models import Webhook
from identity.webhooks import signing
from inference import encryption

TIMEOUT_SECONDS = 10


class Undelivered(Exception):
    pass


def send(webhook: Webhook, message_id: uuid.UUID, event: str, at: datetime, data: dict[str, Any]) -> None:
    secret = encryption.decrypt(webhook.sealed_secret)
    if not secret:
        raise Undelivered("The secret was sealed under another secret key. Make a new one.")
    body = json.dumps({"type": event, "timestamp": at.isoformat(), "data": data}).encode()
    headers = signing.build_headers(secret, f"msg_{message_id.hex}", int(time.time()), body)
    status = _post(
        webhook.url, body, {**headers, "Content-Type": "application/json", "User-Agent": "Soulkeep"}
    )
    if 300 <= status < 400:
        raise Undelivered(
            f"The receiver answered {status}. Redirects are not followed: give the final address."
        )
    if not 200 <= status < 300:
        raise Undelivered(f"The receiver answered {status}.")


def _post(url: str, body: bytes, headers: dict[str, str]) -> int:
    address = urlsplit(url)
    connection_class = (
        http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    )
    target = (address.path or "/") + (f"?{address.query}" if address.query else "")
    timed_out = threading.Event()
    with closing(connection_class(address.netloc, timeout=TIMEOUT_SECONDS)) as connection:
        # A socket's timeout restarts with each byte, so a slow response needs an overall deadline.
        deadline = threading.Timer(TIMEOUT_SECONDS, _abort, [connection, timed_out])
        deadline.start()
        try:
            connection.request("POST", target, body, headers)
            with connection.getresponse() as response:
                status = response.status
        except OSError as error:
            if not (timed_out.is_set() or isinstance(error, TimeoutError)):
                raise Undelivered(f"The receiver could not be reached: {error}") from error
        except http.client.HTTPException as error:
            if not timed_out.is_set():
                raise Undelivered("The receiver's answer was not HTTP.") from error
        else:
            if not timed_out.is_set():
                return status
        finally:
            deadline.cancel()
    raise Undelivered(f"The receiver did not answer within {TIMEOUT_SECONDS} seconds.")


def _abort(connection: http.client.HTTPConnection, timed_out: threading.Event) -> None:
    timed_out.set()
    if open_socket := connection.sock:
        with suppress(OSError):
            open_socket.shutdown(socket.SHUT_RDWR)
