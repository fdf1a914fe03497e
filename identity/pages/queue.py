"""The proposals that wait for a person, across souls."""

from django.http import HttpResponse
from django.shortcuts import render

from identity import reviews
from identity.models import Proposal
from identity.pages.base import PageRequest, page_of


def queue(request: PageRequest) -> HttpResponse:
    decided = request.GET.get("show") == "decided"
    if decided:
        rows = reviews.visible(request.actor).exclude(status=Proposal.Status.PENDING).order_by("-decided_at")
    else:
        rows = reviews.pending(request.actor).order_by("pk")
    page = page_of(request, rows.select_related("soul", "owner").defer("content"))
    return render(request, "proposals/queue.html", {"page": page, "decided": decided})
