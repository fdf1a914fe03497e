from functools import cache
from typing import Any

from django.http import HttpRequest

from serving import waiting


def waiting_counts(request: HttpRequest) -> dict[str, Any]:
    """Provide the header's counts lazily, so that a fragment without the header makes no query."""
    actor = getattr(request, "actor", None)
    if not actor:
        return {}
    by_soul = cache(lambda: waiting.count_by_soul(actor))
    return {"waiting_by_soul": by_soul, "pending_count": lambda: by_soul().total()}
