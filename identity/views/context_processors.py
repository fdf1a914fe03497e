from functools import cache
from typing import Any, cast

from django.http import HttpRequest

from identity.views import alerts
from identity.views.base import PageRequest


def account_alert(request: HttpRequest) -> dict[str, Any]:
    """Provide the latest account alert that this browser has not dismissed, lazily."""
    if not hasattr(request, "actor"):
        return {}
    return {"account_alert": cache(lambda: alerts.list_unseen(cast(PageRequest, request)).first())}
