"""A per-process cache of facts about a route's endpoint. Entries expire, since an endpoint can change."""

import hashlib
from typing import Any

from django.core.cache.backends.locmem import LocMemCache

from inference.models import Route

_cache = LocMemCache(__name__, {})


def get(route: Route, name: str) -> Any:
    return _cache.get(_make_key(route, name))


def put(route: Route, name: str, value: object, *, seconds: int) -> None:
    _cache.set(_make_key(route, name), value, seconds)


def clear() -> None:
    _cache.clear()


def _make_key(route: Route, name: str) -> str:
    parts = (route.base_url, route.model, route.reasoning_effort, name)
    return hashlib.sha256(repr(parts).encode()).hexdigest()
