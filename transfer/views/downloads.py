"""The Import and export page, and the download of an export."""

import io
import zipfile

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from transfer import exports, platforms

# Only Hermes reads its files from another folder than the one that its agent works in.
HERMES_HOME = "~/.hermes/"


@soul_page
def overview(request: PageRequest, soul: Soul) -> HttpResponse:
    platform = exports.get_platform(request.GET.get("platform", platforms.SLUGS[0]))
    context = {
        "soul": soul,
        "platform": platform,
        "platforms": [platforms.get(slug) for slug in platforms.SLUGS],
        "left_out_of_copy": exports.describe_omissions(request.actor, soul, platform.slug),
        "left_out_of_folder": exports.describe_omissions(request.actor, soul, exports.VAULT),
    }
    return render(request, "imports/overview.html", context)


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


urlpatterns = [
    path("souls/<slug:slug>/transfer/", overview, name="transfer"),
    path("souls/<slug:slug>/export/<slug:platform>/", download, name="export"),
]
