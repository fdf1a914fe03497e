"""Connections to Redis that stop waiting for one that hangs.

A timeout alone is not enough: every request would wait it out, some of them several times, while the rest
queue for a thread. So after one timeout every command of the process fails at once, as if Redis were down,
and a thread of its own does the waiting.
"""

import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis
from django.conf import settings
from kombu.transport import redis as kombu

_hanging = threading.Lock()


def _wait_for_redis() -> None:
    timeouts = settings.CELERY_BROKER_TRANSPORT_OPTIONS
    try:
        with redis.Redis.from_url(settings.CELERY_BROKER_URL, **timeouts) as client:
            while _times_out(client):
                pass
    finally:
        _hanging.release()


def _times_out(client: redis.Redis) -> bool:
    try:
        client.ping()
    except redis.RedisError as error:
        return isinstance(error, redis.TimeoutError)
    return False


@contextmanager
def _watched() -> Iterator[None]:
    try:
        yield
    except redis.TimeoutError:
        if _hanging.acquire(blocking=False):
            threading.Thread(target=_wait_for_redis, name="waiting for Redis", daemon=True).start()
        raise


def _require_answering() -> None:
    if _hanging.locked():
        raise redis.ConnectionError("Redis has stopped answering.")


class Connection(redis.Connection):
    def connect(self) -> None:
        _require_answering()
        with _watched():
            super().connect()

    def send_packed_command(self, *arguments: Any, **options: Any) -> None:
        _require_answering()
        with _watched():
            super().send_packed_command(*arguments, **options)

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        with _watched():
            return super().read_response(*arguments, **options)


class SSLConnection(Connection, redis.SSLConnection):
    def __init__(self, **options: Any) -> None:
        # Before version 6, redis-py does not check the host name unless it is asked to.
        verifies = options.get("ssl_cert_reqs", "required") not in (None, "none", ssl.CERT_NONE)
        super().__init__(**{"ssl_check_hostname": verifies, **options})


class Channel(kombu.Channel):
    connection_class = Connection
    connection_class_ssl = SSLConnection


class Transport(kombu.Transport):
    Channel = Channel
