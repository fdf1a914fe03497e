"""Middleware for health checks, the access log, and security and cache headers."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.cache import patch_vary_headers

from soulkeep import logs
from soulkeep.web import access_log

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action {}; frame-ancestors 'none'"
)
INLINE_STYLES = "; style-src 'self' 'unsafe-inline'"
# The admin's Alpine.js evaluates its attributes, and both it and Swagger UI set styles inline.
POLICY_EXCEPTIONS = {
    "/admin/": INLINE_STYLES + "; script-src 'self' 'unsafe-eval'",
    "/api/docs": INLINE_STYLES,
}


def monitoring(get_response: View) -> View:
    """Let health checks use an IP address as their host, and record each request's route for the log."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path in access_log.HEALTH_PATHS:
            # A health check uses an IP address that is not known in advance.
            # Allowing it is safe, since DNS rebinding needs a host name.
            with suppress(ValueError):
                ipaddress.ip_address(split_domain_port(request.META.get("HTTP_HOST", ""))[0].strip("[]"))
                request.META["HTTP_HOST"] = "localhost"
        response = get_response(request)
        access_log.set_route(request.META.get("asgi.scope", {}), logs.get_route(request))
        return response

    return middleware


def response_policy(get_response: View) -> View:
    """Set the Content-Security-Policy and cache headers."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        extra = "".join(rule for prefix, rule in POLICY_EXCEPTIONS.items() if request.path.startswith(prefix))
        # Only the OAuth consent page has a form that leads to another site.
        form_action = " ".join(["'self'", *getattr(response, "form_targets", [])])
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.format(form_action) + extra
        response.setdefault("Cache-Control", "private, no-cache")
        # One address gives both a page and a fragment, and Back must never show the fragment.
        patch_vary_headers(response, ["HX-Request"])
        return response

    return middleware
