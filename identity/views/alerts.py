"""The alert that someone else may have accessed or changed a user's account.

Whoever used a password link can do all that the owner can, and can wait out any time limit. So the alert
never expires, and its dismissal is stored in a cookie of each browser, not in the account.
"""

from datetime import datetime

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpResponse

from identity import audit
from identity.models import AuditEntry, User
from identity.views.base import PageRequest

# The longest that browsers keep a cookie.
_COOKIE_SECONDS = 400 * 86_400


def list_unseen(request: PageRequest) -> QuerySet[AuditEntry]:
    seen = request.get_signed_cookie(_get_cookie_name(request.user), None, salt=_get_salt(request.user))
    return audit.list_account_alerts(request.actor, datetime.fromisoformat(seen) if seen else None)


def dismiss(request: PageRequest, response: HttpResponse, entry_id: str) -> None:
    """Dismiss alerts up to the entry that the page showed, so that a newer one still appears."""
    entry = list_unseen(request).filter(pk=entry_id).first() if entry_id.isdecimal() else None
    if entry:
        response.set_signed_cookie(
            _get_cookie_name(request.user),
            entry.created_at.isoformat(),
            salt=_get_salt(request.user),
            max_age=_COOKIE_SECONDS,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def _get_cookie_name(user: User) -> str:
    return f"soulkeep_seen_{user.pk}"


def _get_salt(user: User) -> str:
    return user.date_joined.isoformat()
