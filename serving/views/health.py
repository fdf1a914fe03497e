from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.vary import vary_on_headers

from identity.actors import Actor
from identity.files import files, roles
from identity.models import Soul
from identity.views.base import PageRequest, soul_page
from serving import health
from serving.health.findings import kinds

FIRST_MAP = "index/notes.md"


@vary_on_headers("HX-Request")
@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    """The whole page, or for htmx the summary that the overview loads after it is shown."""
    found = health.examine(request.actor, soul)
    a_map = _a_map(request.actor, soul)
    groups = [_group(soul, code, list(same), a_map) for code, same in groupby(found, lambda f: f.code)]
    template = "health/summary.html" if request.htmx else "health/findings.html"
    return render(request, template, {"soul": soul, "groups": groups})


def _a_map(actor: Actor, soul: Soul) -> str:
    """Where a note can be linked: the soul's only map, else one for notes."""
    under_index = (
        files.list_in_use(actor, soul).filter(key__startswith="index/").values_list("path", flat=True)
    )
    maps = [path for path in under_index if roles.get_role(path) is roles.INDEX]
    return maps[0] if len(maps) == 1 else FIRST_MAP


def _group(soul: Soul, code: str, found: list[health.Finding], a_map: str) -> dict[str, Any]:
    kind = kinds()[code]

    def address(finding: health.Finding) -> str:
        subject = a_map if code == "unindexed_note" else finding.memory or finding.path
        takes_one = kind.page not in ("goals", "files")
        return reverse(kind.page, args=[soul.slug, subject] if takes_one else [soul.slug])

    rows = [(finding, address(finding)) for finding in found]
    return {"code": code, "kind": kind, "rows": rows, "total": health.total(found), "more": found[-1].more}


urlpatterns = [path("souls/<slug:slug>/health/", listing, name="health-findings")]
