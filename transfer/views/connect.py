"""The Connect page, which shows the command that connects a tool, and the download of an export."""

import io
import shlex
import zipfile

from django.http import HttpResponse
from django.views.decorators.cache import never_cache

from identity.accounts import tokens
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from identity.views.tokens import get_site_url, redirect_with_token, render_with_token
from transfer import connected_tools, exports, platforms

# Only Hermes reads its files from another folder than the one that its agent works in.
HERMES_HOME = "~/.hermes/"


@never_cache
@soul_page
def connect(request: PageRequest, soul: Soul) -> HttpResponse:
    platform = exports.get_platform(request.GET.get("platform", platforms.SLUGS[0]))
    if request.method == "POST":
        response = redirect_with_token(tokens.issue(request.actor, soul, platform.title), "connect", soul)
        response["Location"] += f"?platform={platform.slug}"
        if request.POST.get("capture") == "off":
            response["Location"] += "&capture=off"
        return response
    return render_with_token(
        request,
        "souls/connect.html",
        soul,
        platform=platform,
        platforms=[platforms.get(slug) for slug in platforms.SLUGS],
        capture=request.GET.get("capture") != "off",
        quoted_site=shlex.quote(get_site_url(request)),
        site=get_site_url(request),
        left_out=exports.describe_omissions(request.actor, soul, platform.slug),
        left_out_of_vault=exports.describe_omissions(request.actor, soul, exports.VAULT),
        connected=connected_tools.list_connected(request.actor, soul),
    )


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
