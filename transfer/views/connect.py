"""The Connect page, which shows how to connect a tool or an app, and the download of an export."""

import io
import ipaddress
import shlex
import zipfile
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.views.decorators.cache import never_cache

from identity.accounts import tokens
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from identity.views.tokens import get_site_url, redirect_with_token, render_with_token
from transfer import connected_tools, exports, platforms

# Only Hermes reads its files from another folder than the one that its agent works in.
HERMES_HOME = "~/.hermes/"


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
        left_out=exports.describe_omissions(request.actor, soul, platform.slug),
    )


def _render(request: PageRequest, soul: Soul, **context: Any) -> HttpResponse:
    *named_tools, any_other = map(platforms.get, platforms.SLUGS)
    return render_with_token(
        request,
        "souls/connect.html",
        soul,
        platforms=[*named_tools, *HOSTED_APPS.values(), any_other],
        site=get_site_url(request),
        left_out_of_vault=exports.describe_omissions(request.actor, soul, exports.VAULT),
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


@soul_page
def download(request: PageRequest, soul: Soul, platform: str) -> HttpResponse:
    # A download may be unpacked over files that git tracks, and must not replace a project's .gitignore.
    top_level = [name for name in exports.list_loaded_files(platform) if "/" not in name]
    exported = exports.export(request.actor, soul, platform, tracked=top_level, place=HERMES_HOME)
    warnings = "".join(f"{line}\n" for line in dict.fromkeys([*exported.warnings, *exported.left_out]))
    files = exported.ignore_rules | exported.files
    if warnings:
        files["WARNINGS.txt"] = warnings
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    disposition = f'attachment; filename="{soul.slug}-{platform}.zip"'
    return HttpResponse(content.getvalue(), "application/zip", headers={"Content-Disposition": disposition})
