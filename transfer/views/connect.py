"""The Tools page, which shows how to connect a tool or an app."""

import ipaddress
import shlex
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.views.decorators.cache import never_cache

from identity.accounts import tokens
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from identity.views.tokens import get_site_url, redirect_with_token, render_with_token
from transfer import connected_tools, exports, platforms


class HostedApp(NamedTuple):
    """An app that runs in its maker's cloud, and connects to `/mcp` with OAuth."""

    slug: str
    title: str


HOSTED_APPS = {
    app.slug: app for app in (HostedApp("claude-ai", "Claude app"), HostedApp("chatgpt", "ChatGPT"))
}
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


@never_cache
@soul_page
def connect(request: PageRequest, soul: Soul) -> HttpResponse:
    slug, site = request.GET.get("platform", platforms.SLUGS[0]), get_site_url(request)
    if slug in HOSTED_APPS:
        return _render(request, soul, platform=HOSTED_APPS[slug], is_app=True, is_public=_is_public(site))
    platform = exports.get_platform(slug)
    if request.method == "POST":
        response = redirect_with_token(tokens.issue(request.actor, soul, platform.title), "connect", soul)
        response["Location"] += f"?platform={platform.slug}"
        if request.POST.get("capture") == "off":
            response["Location"] += "&capture=off"
        return response
    return _render(
        request,
        soul,
        platform=platform,
        capture=request.GET.get("capture") != "off",
        quoted_site=shlex.quote(site),
    )


def _render(request: PageRequest, soul: Soul, **context: Any) -> HttpResponse:
    *named_tools, any_other = map(platforms.get, platforms.SLUGS)
    return render_with_token(
        request,
        "souls/connect.html",
        soul,
        platforms=[*named_tools, *HOSTED_APPS.values(), any_other],
        site=get_site_url(request),
        connected=connected_tools.list_connected(request.actor, soul),
        **context,
    )


def _is_public(site: str) -> bool:
    """Return whether the address looks like one that a hosted app can reach. It is not looked up."""
    address = urlsplit(site)
    host = address.hostname or ""
    if address.scheme != "https":
        return False
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_SUFFIXES)
