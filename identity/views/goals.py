from contextlib import nullcontext

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from identity.models import Goal, Soul
from identity.souls import goals
from identity.transactions import lock_soul
from identity.views.base import PageRequest, get_post_data, paginate, render_form, show_refusals_on, soul_page
from identity.views.merge_form import MergingForm


class GoalForm(MergingForm):
    title = forms.CharField(label="Goal")
    next_step = forms.CharField(required=False)


@soul_page
def listing(request: PageRequest, soul: Soul, goal_id: int | None = None) -> HttpResponse:
    """List the goals, with a form to add one or to edit the goal `goal_id`."""
    with lock_soul(soul, even_if_archived=True) if request.method == "POST" else nullcontext():
        editing = goals.get(request.actor, soul, goal_id) if goal_id else None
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
    page = paginate(request, rows.filter(status=Goal.Status.DONE).reverse(), 20)
    groups = {
        "Active": rows.filter(status=Goal.Status.ACTIVE),
        "Deferred": rows.filter(status=Goal.Status.DEFERRED),
        "Done": page,
    }
    return render_form(
        request, "souls/goals.html", form, soul=soul, groups=groups, page=page, editing=editing
    )


@require_POST
@soul_page
def set_status(request: PageRequest, soul: Soul, goal_id: int) -> HttpResponse:
    goals.update(request.actor, soul, goal_id, status=request.POST.get("status", ""))
    editing = request.POST.get("editing", "")
    if editing.isdecimal() and len(editing) < 19:
        return redirect("goal", soul.slug, int(editing))
    return redirect("goals", soul.slug)
