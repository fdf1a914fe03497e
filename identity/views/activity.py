"""Views of an agent's pending proposals, unreviewed writes and observations."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity import limits
from identity.errors import Invalid
from identity.files import unreviewed
from identity.models import Soul
from identity.proposals import queue
from identity.souls import observations, recurring_observations
from identity.views.base import Form, PageRequest, page_of, soul_page
from textlib import diffs


@soul_page
def review(request: PageRequest, soul: Soul) -> HttpResponse:
    pending = queue.page(request.actor, queue.Filter({"soul": soul.slug}), size=limits.PENDING_PROPOSALS)
    page = page_of(request, unreviewed.listing(request.actor, soul).select_related("head", "reviewed"), 10)
    undone = unreviewed.without_agents_changes(list(page))
    context = {
        "soul": soul,
        "rows": pending,
        "page": page,
        "writes": [(file, diffs.diff(undone[file] or "", file.content)) for file in page],
    }
    return render(request, "souls/review.html", context)


class VerdictForm(Form):
    verdict = forms.ChoiceField(choices=[("keep", "keep"), ("undo", "undo")])
    revision = forms.IntegerField()


@require_POST
@soul_page
def judge_write(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    form = VerdictForm(request.POST)
    if not form.is_valid():
        raise Invalid("Choose Keep or Undo.")
    if form.cleaned_data["verdict"] == "keep":
        unreviewed.keep(request.actor, soul, path, form.cleaned_data["revision"])
        messages.success(request, f"Kept. {path} is no longer labelled as unreviewed.")
    else:
        unreviewed.undo(request.actor, soul, path, form.cleaned_data["revision"])
        messages.success(request, f"Undone. What {soul.name} wrote is still in the history of {path}.")
    return redirect("review", soul.slug)


@soul_page
def observed(request: PageRequest, soul: Soul) -> HttpResponse:
    page = page_of(request, observations.listing(request.actor, soul))
    groups = recurring_observations.groups(request.actor, soul) if page.number == 1 else []
    return render(request, "souls/observations.html", {"soul": soul, "page": page, "groups": groups})
