"""The page that lists a soul's health findings."""

from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse

from identity.actors import Actor
from identity.files import files, roles
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from serving import health
from serving.health.findings import load_kinds

DEFAULT_INDEX = "index/notes.md"


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    found = health.examine(request.actor, soul)
    index_path = _choose_index(request.actor, soul)
    groups = [
        _build_group(soul, code, list(same), index_path) for code, same in groupby(found, lambda f: f.code)
    ]
    return render(request, "health/findings.html", {"soul": soul, "groups": groups})


def _choose_index(actor: Actor, soul: Soul) -> str:
    """Return the index file in which to link a note: the soul's only one, or else the default."""
    under_index = (
        files.list_in_use(actor, soul).filter(key__startswith="index/").values_list("path", flat=True)
    )
    indexes = [path for path in under_index if roles.get_role(path) is roles.INDEX]
    return indexes[0] if len(indexes) == 1 else DEFAULT_INDEX


def _build_group(soul: Soul, code: str, found: list[health.Finding], index_path: str) -> dict[str, Any]:
    kind = load_kinds()[code]

    def build_url(finding: health.Finding) -> str:
        subject = index_path if code == "unindexed_note" else finding.memory or finding.path
        takes_subject = kind.page not in ("goals", "files")
        return reverse(kind.page, args=[soul.slug, subject] if takes_subject else [soul.slug])

    rows = [(finding, build_url(finding)) for finding in found]
    return {
        "code": code,
        "kind": kind,
        "explanation": kind.explanation.format(soul=soul.name),
        "rows": rows,
        "total": health.count_findings(found),
        "more": found[-1].more,
    }


urlpatterns = [path("souls/<slug:slug>/health/", listing, name="health-findings")]
