"""The page on which a proposal is decided. The admin shows the same review."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from identity import reviews
from identity.errors import Refusal
from identity.pages.base import Form, PageRequest, TextField, posted, with_line_endings_of


class DecisionForm(Form):
    decision = forms.ChoiceField(choices=[(name, name) for name in ("approve", "edit", "reject")])
    seal = forms.CharField(required=False)
    note = TextField(label="Note to the agent", required=False, rows=2)
    content = TextField(label="The file as it should be", required=False, rows=18, css="source")


def decide(request: PageRequest, proposal_id: int) -> dict[str, Any] | None:
    """Carry out a posted decision and return None, or return what the review template needs."""
    form = DecisionForm(posted(request))
    review = reviews.review(request.actor, proposal_id)
    refusal = None
    if form.is_valid():
        decision, seal, note = (form.cleaned_data[name] for name in ("decision", "seal", "note"))
        content = (
            with_line_endings_of(review.after, form.cleaned_data["content"]) if decision == "edit" else None
        )
        try:
            if decision == "reject":
                proposal = reviews.reject(request.actor, proposal_id, note)
            else:
                proposal = reviews.approve(request.actor, proposal_id, seal, content=content, note=note)
        except Refusal as error:
            refusal, review = error, reviews.review(request.actor, proposal_id)
        else:
            messages.success(
                request, f"{proposal.get_status_display()}. The next bootstrap tells {proposal.soul}."
            )
            return None
    editing = request.POST.get("decision") == "edit"
    initial = {
        "note": request.POST.get("note"),
        "content": request.POST.get("content") if editing else review.after,
    }
    return {
        "review": review,
        "proposal": review.proposal,
        "decision": DecisionForm(initial=initial),
        "editing": editing,
        "refusal": refusal,
        "status": refusal.status if refusal else 200,
    }


def detail(request: PageRequest, proposal_id: int) -> HttpResponse:
    if context := decide(request, proposal_id):
        return render(request, "proposals/detail.html", context, status=context["status"])
    return redirect("proposals")
