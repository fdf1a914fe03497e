from functools import cache
from typing import Any, cast

from django.http import HttpRequest

from identity.proposals import reviews
from identity.views import alerts
from identity.views.base import PageRequest


def pending_proposals(request: HttpRequest) -> dict[str, Any]:
    """Provide the header's count lazily, so that a fragment without the header makes no query."""
    actor = getattr(request, "actor", None)
    return {"pending_count": cache(lambda: reviews.list_waiting_for(actor).count())} if actor else {}


def account_alert(request: HttpRequest) -> dict[str, Any]:
    """Provide the latest account alert that this browser has not dismissed, also lazily."""
    if not hasattr(request, "actor"):
        return {}
    return {"account_alert": cache(lambda: alerts.list_unseen(cast(PageRequest, request)).first())}
