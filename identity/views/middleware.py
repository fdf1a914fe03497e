from collections.abc import Callable
from typing import cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from identity import scope
from identity.actors import Actor
from identity.errors import NotFound, Proposed, Refusal
from identity.views.base import PageRequest


class OwnerMiddleware:
    """Runs a view in the signed-in user's scope and time zone, and turns a `Refusal` into a message."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # The API authenticates by token only, so a browser's session must give it no scope.
        if request.path.startswith("/api/") or not request.user.is_authenticated:
            with scope.owner(None):
                return _block_htmx_sign_in_redirect(request, self.get_response(request))
        page = cast(PageRequest, request)
        page.actor = Actor(page.user)
        with scope.signed_in(scope.Person(page.user.pk, page.actor.role)), timezone.override(page.user.zone):
            return _explain_405(page, self.get_response(page))

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, Proposed):
            messages.success(request, exception.message)
            return redirect("proposal", exception.proposal_id)
        if not isinstance(exception, Refusal):
            return None
        origin = request.headers.get("Referer", "")
        can_return = url_has_allowed_host_and_scheme(origin, request.get_host())
        if request.method == "POST" and can_return and not isinstance(exception, NotFound):
            messages.error(request, exception.message)
            return redirect(origin)
        context = {"status": exception.status, "message": exception.message}
        return render(request, "error.html", context, status=exception.status)


def _explain_405(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Fill an empty 405 page. A POST after the session expired comes back from signing in as a GET."""
    if response.status_code == 405 and request.method == "GET" and not response.content:
        message = "Nothing was changed. Open the page that you were on, and press its button again."
        response.content = render(request, "error.html", {"status": 405, "message": message}).content
    return response


def _block_htmx_sign_in_redirect(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Turn an htmx redirect to sign-in into a 401, so that the sign-in page does not replace typed text."""
    if "HX-Request" in request.headers and response.get("Location", "").startswith(reverse("sign-in")):
        return HttpResponse(status=401)
    return response
