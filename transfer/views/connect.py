"""The Tools page, which shows how to connect a tool or an app, and when it has connected."""

import ipaddress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache

from identity.accounts import tokens
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from identity.views.tokens import get_site_url, read_new_token, redirect_with_token, render_with_token
from transfer import connect_lines, connected_tools, exports, platforms
from transfer.connected_tools import ConnectedTool
from transfer.platforms.base import Platform


class HostedApp(NamedTuple):
    """An app that runs in its maker's cloud, and connects to `/mcp` with OAuth."""

    slug: str
    title: str
    host: str


HOSTED_APPS = {
    app.slug: app
    for app in (
        HostedApp("claude-ai", "Claude app", "claude.ai"),
        HostedApp("chatgpt", "ChatGPT", "chatgpt.com"),
    )
}
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


@never_cache
@soul_page
def connect(request: PageRequest, soul: Soul) -> HttpResponse:
    chosen, site = _get_chosen(request), get_site_url(request)
    if isinstance(chosen, HostedApp):
        steps: dict[str, Any] = {"is_app": True, "is_public": _is_public(site)}
    elif request.method == "POST":
        response = redirect_with_token(tokens.issue(request.actor, soul, chosen.title), "connect", soul)
        response["Location"] += f"?platform={chosen.slug}"
        if request.POST.get("capture") == "off":
            response["Location"] += "&capture=off"
        return response
    else:
        steps = _build_steps(request, soul, chosen)
    *named_tools, any_other = map(platforms.get, platforms.SLUGS)
    return render_with_token(
        request,
        "souls/connect.html",
        soul,
        platforms=[*named_tools, *HOSTED_APPS.values(), any_other],
        site=site,
        **steps,
        **_build_status(request, soul, chosen),
    )


@never_cache
@soul_page
def status(request: PageRequest, soul: Soul) -> HttpResponse:
    """Answer the page's polling. Nothing is redrawn until the chosen tool has connected."""
    context = _build_status(request, soul, _get_chosen(request))
    if request.htmx and not context["arrived"]:
        return HttpResponse(status=204)
    return render(request, "souls/connect_status.html", {"soul": soul, "redraws_list": True, **context})


def _get_chosen(request: PageRequest) -> Platform | HostedApp:
    slug = request.GET.get("platform", platforms.SLUGS[0])
    return HOSTED_APPS.get(slug) or exports.get_platform(slug)


def _build_steps(request: PageRequest, soul: Soul, platform: Platform) -> dict[str, Any]:
    site, secret = get_site_url(request), read_new_token(request, soul)
    is_local = not secret and _is_on_this_machine(request)
    build = connect_lines.build_for_this_machine if is_local else connect_lines.build_for_another_machine
    access = ["--url", site, "--token", secret] if secret else ["--soul", soul.slug]

    def build_line(*options: str) -> str:
        return build("connect", platform.slug, *options, *access) if is_local or secret else ""

    return {
        "line": build_line("--prompt-hook") if platform.has_prompt_hook else build_line(),
        "line_without_capture": build_line("--no-prompt-hook"),
        "status_line": build("status"),
        "disconnect_line": build("disconnect", platform.slug),
        "capture": request.GET.get("capture") != "off",
        "is_local": is_local,
        "needed_variables": connect_lines.list_needed_variables() if is_local else [],
        "site_is_loopback": _is_loopback(urlsplit(site).hostname or ""),
    }


def _build_status(request: PageRequest, soul: Soul, chosen: Platform | HostedApp) -> dict[str, Any]:
    connected = connected_tools.list_connected(request.actor, soul)
    arrived = next((tool for tool in connected if _is_same_tool(tool, chosen)), None)
    return {"platform": chosen, "connected": connected, "arrived": arrived}


def _is_same_tool(tool: ConnectedTool, chosen: Platform | HostedApp) -> bool:
    if isinstance(chosen, HostedApp):
        # The consent page ends a grant's name with the host that received it.
        return bool(tool.token.oauth_family) and tool.token.name.endswith(f"({chosen.host})")
    return (tool.title or tool.token.name) == chosen.title


def _is_on_this_machine(request: PageRequest) -> bool:
    """Return whether the browser seems to be on the server's machine.

    A request through a proxy has another host, and one into a container comes from another address.
    """
    host = urlsplit(f"//{request.get_host()}").hostname or ""
    return _is_loopback(host) and _is_loopback(request.META.get("REMOTE_ADDR", ""))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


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


urlpatterns = [
    path("souls/<slug:slug>/connect/", connect, name="connect"),
    path("souls/<slug:slug>/connect/status/", status, name="connect-status"),
]
