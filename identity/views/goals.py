"""The page that lists, adds, edits, orders and removes goals."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from identity.errors import Invalid, NotFound, Stale
from identity.models import Goal, Soul
from identity.souls import goals
from identity.transactions import lock_soul
from identity.views.base import (
    Form,
    PageRequest,
    get_post_data,
    paginate,
    render_form,
    show_refusals_on,
    soul_page,
)
from identity.views.merge_form import MergingForm

DONE_PER_PAGE = 20
GONE = "That goal has been removed. It is still in the history of the goals."


class GoalForm(MergingForm):
    title = forms.CharField(label="Goal")
    next_step = forms.CharField(required=False)


class MoveForm(Form):
    before = forms.IntegerField(min_value=1)


class Row(NamedTuple):
    goal: Goal
    above: Goal | None = None
    below: Goal | None = None


@soul_page
def listing(request: PageRequest, soul: Soul, goal_id: int | None = None) -> HttpResponse:
    """List the goals, with a form to add one or to edit the goal `goal_id`."""
    with lock_soul(soul, even_if_archived=True) if request.method == "POST" else nullcontext():
        editing = _find(request, soul, goal_id) if goal_id else None
        saved = {"title": editing.title, "next_step": editing.next_step} if editing else {}
        form = GoalForm(get_post_data(request), initial=saved)
        if form.is_valid():
            with show_refusals_on(form):
                if editing:
                    goals.update(request.actor, soul, editing.pk, **form.cleaned_data)
                else:
                    goals.add(request.actor, soul, **form.cleaned_data)
                return redirect("goals", soul.slug)
    if editing:
        form.fields["title"].widget.attrs["autofocus"] = True
    rows = goals.list_goals(request.actor, soul)
    page = paginate(request, rows.filter(status=Goal.Status.DONE).reverse(), DONE_PER_PAGE)
    groups = {
        "Active": _pair_with_neighbours(rows.filter(status=Goal.Status.ACTIVE)),
        "Deferred": _pair_with_neighbours(rows.filter(status=Goal.Status.DEFERRED)),
        "Done": [Row(goal) for goal in page],
    }
    return render_form(
        request, "souls/goals.html", form, soul=soul, groups=groups, page=page, editing=editing
    )


def _find(request: PageRequest, soul: Soul, goal_id: int) -> Goal:
    try:
        return goals.get(request.actor, soul, goal_id)
    except NotFound:
        raise NotFound(GONE) from None


def _pair_with_neighbours(ordered: Iterable[Goal]) -> list[Row]:
    listed = list(ordered)
    return list(map(Row, listed, [None, *listed], [*listed[1:], None]))


@require_POST
@soul_page
def set_status(request: PageRequest, soul: Soul, goal_id: int) -> HttpResponse:
    with _report_outdated_page(request):
        goals.update(request.actor, soul, goal_id, status=request.POST.get("status", ""))
    return redirect(_get_list_url(request, soul))


@require_POST
@soul_page
def move(request: PageRequest, soul: Soul, goal_id: int) -> HttpResponse:
    form = MoveForm(request.POST)
    if not form.is_valid():
        raise Invalid("That does not say where the goal should go. Reload the page, and try again.")
    with _report_outdated_page(request):
        goals.move_before(request.actor, soul, goal_id, form.cleaned_data["before"])
    return redirect(f"{_get_list_url(request, soul)}#goal-{goal_id}")


@require_POST
@soul_page
def remove(request: PageRequest, soul: Soul, goal_id: int) -> HttpResponse:
    with _report_outdated_page(request):
        goals.remove(request.actor, soul, goal_id)
        messages.success(request, "The goal is removed. You can bring it back from the history of the goals.")
    return redirect(_get_list_url(request, soul))


@contextmanager
def _report_outdated_page(request: PageRequest) -> Iterator[None]:
    """Show the current list, and not an error page, if the goals changed after the page was opened."""
    try:
        yield
    except NotFound:
        messages.warning(request, GONE)
    except Stale as refusal:
        messages.warning(request, refusal.message)


def _get_list_url(request: PageRequest, soul: Soul) -> str:
    """Return to the goal that was being edited, if any, so that its form stays open."""
    editing = request.POST.get("editing", "")
    if editing.isdecimal() and len(editing) < 19:
        return reverse("goal", args=[soul.slug, int(editing)])
    return reverse("goals", args=[soul.slug])


urlpatterns = [
    path("souls/<slug:slug>/goals/", listing, name="goals"),
    path("souls/<slug:slug>/goals/<int:goal_id>/", listing, name="goal"),
    path("souls/<slug:slug>/goals/<int:goal_id>/status/", set_status, name="goal-status"),
    path("souls/<slug:slug>/goals/<int:goal_id>/move/", move, name="goal-move"),
    path("souls/<slug:slug>/goals/<int:goal_id>/remove/", remove, name="goal-remove"),
]
