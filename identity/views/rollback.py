"""The view that previews and applies a soul's rollback to an earlier moment."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from identity.files import change_sets
from identity.models import Soul
from identity.proposals import review_details
from identity.souls import rollback
from identity.views.base import Form, PageRequest, render_form, show_refusals_on, soul_page


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, format="%Y-%m-%dT%H:%M:%S")
    default_error_messages = {"invalid": "Give a date and a time, like 2026-03-14T09:30."}


class MomentForm(Form):
    moment = MomentField(label="Go back to")
    shared = forms.BooleanField(required=False)
    seal = forms.CharField(required=False)


@soul_page
def go_back(request: PageRequest, soul: Soul) -> HttpResponse:
    form = MomentForm(request.POST if request.method == "POST" else request.GET or None)
    context: dict[str, Any] = {"soul": soul}
    if form.is_valid():
        moment, shared, seal = (form.cleaned_data[name] for name in ("moment", "shared", "seal"))
        if request.method == "POST":
            with show_refusals_on(form):
                rollback.apply(request.actor, soul, moment, seal, shared=shared)
                messages.success(
                    request, f"{soul.name} is as it was then. Every later text is kept in its file’s history."
                )
                return redirect("drift-return", soul.slug)
        with show_refusals_on(form, "moment"):
            whole = rollback.preview(request.actor, soul, moment, shared=True)
            plan = whole if shared or not whole.shared else rollback.preview(request.actor, soul, moment)
            context |= {
                "plan": plan,
                "effects": plan.effects(for_owner=True),
                "reaches": review_details.list_inheriting_souls(soul) if whole.shared else (),
                "needs_moderator": change_sets.needs_moderator(soul, plan),
                # The field shows whole seconds, so the exact moment is sent separately.
                "exact": moment.isoformat(),
                "chooser": MomentForm(initial={"moment": moment}),
            }
    context["undo"] = rollback.find_undo_time(request.actor, soul)
    return render_form(request, "moderation/rollback.html", form, **context)
