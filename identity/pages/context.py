from functools import cache
from typing import Any

from django.http import HttpRequest

from identity import reviews


def pending_proposals(request: HttpRequest) -> dict[str, Any]:
    """The count for the header. It is a function, so a fragment that does not show it makes no query."""
    actor = getattr(request, "actor", None)
    return {"pending_count": cache(lambda: reviews.waiting_for(actor).count())} if actor else {}
