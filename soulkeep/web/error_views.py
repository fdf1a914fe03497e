"""Error responses: JSON under /api/, and a page elsewhere."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from api.rest import errors
from identity import db_errors


@login_not_required
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """Redirect the admin's login to the site's one sign-in page."""
    if request.user.is_authenticated:
        raise PermissionDenied
    return redirect_to_login(request.GET.get("next", "/admin/"))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request could not be read."
    if isinstance(exception, DisallowedHost):
        message = "This server does not answer to that host name. Add it to SOULKEEP_ALLOWED_HOSTS."
    return _render_error(request, 400, "bad_request", message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _render_error(request, 403, "forbidden", "Your account may not open this page. An admin can help.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "Nothing was saved. The form was too old or came from another address. "
        "Go back, copy what you typed, and reload."
    )
    return _render_error(request, 403, "forbidden", message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "Check it for a typing mistake."
    if request.path.startswith("/api/"):
        advice = "Routes have no trailing slash; /api/docs lists them."
    return _render_error(request, 404, "not_found", f"There is nothing at this address. {advice}")


def server_error(request: HttpRequest) -> HttpResponse:
    return _render_error(
        request, 500, "server_error", "The server failed, and logged why. Try again in a moment."
    )


def _render_error(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    # Report a database outage as such: Django turns a session that it cannot save into a 400.
    if outage := db_errors.log_outage(sys.exception()):
        status, code, message = outage.status, outage.code, outage.message
    if request.path.startswith("/api/"):
        return errors.build_response(status, code, message)
    # Without the request, the page makes no query to the database, which may be what failed.
    context_request = request if status in (403, 404) and hasattr(request, "actor") else None
    page = render_to_string("error.html", {"status": status, "message": message}, context_request)
    return HttpResponse(page, status=status)
