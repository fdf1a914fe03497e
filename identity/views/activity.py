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
from identity.views.base import Form, PageRequest, paginate, soul_page
from textlib import diffs


@soul_page
def review(request: PageRequest, soul: Soul) -> HttpResponse:
    pending = queue.get_page(
        request.actor, queue.QueueFilter({"soul": soul.slug}), size=limits.MAX_PENDING_PROPOSALS
    )
    page = paginate(
        request, unreviewed.list_files(request.actor, soul).select_related("head", "reviewed"), 10
    )
    undone = unreviewed.build_texts_without_agent_changes(list(page))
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
    page = paginate(request, observations.list_observations(request.actor, soul))
    groups = recurring_observations.list_groups(request.actor, soul) if page.number == 1 else []
    return render(request, "souls/observations.html", {"soul": soul, "page": page, "groups": groups})
