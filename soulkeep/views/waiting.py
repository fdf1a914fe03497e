"""The one list of all that waits for a person, and the checks that are too slow to count on every page."""

from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from identity import drift
from identity.actors import Actor
from identity.files import unreviewed
from identity.models import Soul
from identity.proposals import queue
from identity.souls import souls
from identity.views.base import PageRequest, paginate, soul_page
from serving import health, waiting
from serving.health.findings import load_kinds
from textlib import diffs

WRITES_PER_PAGE = 10
SHOWN_OF_EACH = 5


def in_all_souls(request: PageRequest) -> HttpResponse:
    context = _build_list(request, None)
    context["checked_souls"] = souls.list_souls(request.actor).filter(archived_at=None)
    return render(request, "waiting/all_souls.html", context)


@soul_page
def in_soul(request: PageRequest, soul: Soul) -> HttpResponse:
    return render(request, "waiting/soul.html", _build_list(request, soul) | _run_checks(request.actor, soul))


@soul_page
def checks(request: PageRequest, soul: Soul) -> HttpResponse:
    """Render the checks alone, for the pages that load them after the rest."""
    context = _run_checks(request.actor, soul) | {"name_soul": "name_soul" in request.GET}
    return render(request, "waiting/checks.html", context)


def _build_list(request: PageRequest, soul: Soul | None) -> dict[str, Any]:
    wanted = queue.QueueFilter({"soul": soul.slug} if soul else {"show": "mine"})
    lists = waiting.list_waiting(request.actor, soul)
    page = paginate(request, lists.writes.select_related("soul", "head", "reviewed"), WRITES_PER_PAGE)
    undone = unreviewed.build_texts_without_agent_changes(list(page))
    others = {
        "inbox": lists.messages.select_related("soul"),
        "hidings": lists.hidings.select_related("soul"),
        "secrets": lists.secrets.select_related("soul"),
        "findings": lists.findings.select_related("soul", "memory", "other"),
    }
    return {
        "soul": soul,
        "rows": queue.get_page(request.actor, wanted),
        "page": page,
        "writes": [(file, diffs.diff(undone[file] or "", file.content)) for file in page],
        **{name: Paginator(rows, SHOWN_OF_EACH).page(1) for name, rows in others.items()},
    }


def _run_checks(actor: Actor, soul: Soul) -> dict[str, Any]:
    status = drift.get_status(soul)
    by_code = groupby(health.examine(actor, soul), lambda finding: finding.code)
    return {
        "soul": soul,
        "status": status,
        "quotes": sum(len(marks.quotes) for marks in status.marks.values()),
        "health": [(code, load_kinds()[code], health.count_findings(same)) for code, same in by_code],
    }
