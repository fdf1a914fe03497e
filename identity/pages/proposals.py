"""The page on which a proposal is decided. The admin shows the same review."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from identity import diffs, proposals, readings, reviews, revisions
from identity.actors import Actor
from identity.errors import Conflict, Refusal
from identity.models import Proposal
from identity.pages.base import Form, PageRequest, TextField, posted, with_line_endings_of

WITH_TEXT = ("edit", "revise")


class DecisionForm(Form):
    decision = forms.ChoiceField(
        choices=[(name, name) for name in ("approve", "reject", "withdraw", *WITH_TEXT)]
    )
    seal = forms.CharField(required=False)
    confirmation = forms.CharField(required=False)
    base_revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    note = TextField(label="Note to the agent", required=False, rows=2)
    content = TextField(label="The file as it should be", required=False, rows=18, css="source")


def decide(request: PageRequest, proposal_id: int) -> dict[str, Any] | None:
    """Carry out a posted decision and return None, or return what the review template needs."""
    actor, form = request.actor, DecisionForm(posted(request))
    refusal, typed = None, None
    if form.is_valid():
        proposal = reviews.get(actor, proposal_id)
        if form.cleaned_data["decision"] in WITH_TEXT:
            typed = with_line_endings_of(proposal.content, form.cleaned_data["content"])
        try:
            messages.success(request, _carry_out(actor, proposal, form.cleaned_data, typed))
            return None
        except Refusal as error:
            refusal = error
    # An edit that was turned back is shown as it would apply, with its own drift.
    shows_edit = isinstance(refusal, Conflict) and request.POST["decision"] == "edit"
    review = reviews.review(actor, proposal_id, content=typed if shows_edit else None)
    editing = request.POST.get("decision") in WITH_TEXT
    revision = _revision(actor, review)
    initial = {"note": request.POST.get("note"), "content": review.after, **revision}
    return {
        "review": review,
        "proposal": review.proposal,
        "decision": DecisionForm(
            initial=initial | ({"content": request.POST.get("content")} if editing else {})
        ),
        "editing": editing,
        "shows_edit": shows_edit and review.seal,
        "may_withdraw": review.proposal.by_person and review.proposal.owner_id == actor.user.pk,
        "may_revise": bool(revision),
        "refusal": refusal,
        "errors": [error for errors in form.errors.values() for error in errors],
        "status": refusal.status if refusal else 400 if form.errors else 200,
    }


def _carry_out(actor: Actor, proposal: Proposal, data: dict[str, Any], typed: str | None) -> str:
    """Returns what to tell the person."""
    match data["decision"]:
        case "revise":
            proposals.revise(actor, proposal.soul, proposal.pk, typed or "", data["base_revision"])
            return f"Proposal {proposal.pk} is revised, and waits for approval again."
        case "withdraw":
            proposals.withdraw(actor, proposal.soul, proposal.pk)
            return f"Proposal {proposal.pk} is withdrawn."
        case "reject":
            proposal = reviews.reject(actor, proposal.pk, data["note"])
        case _:
            given = {name: data[name] for name in ("seal", "note", "confirmation")}
            proposal = reviews.approve(actor, proposal.pk, content=typed, **given)
    if proposal.is_pending:
        other = "a moderator" if proposal.owner_id == actor.user.pk else "the owner"
        return f"You approved proposal {proposal.pk}. Nothing changes until {other} approves it too."
    return f"{proposal.get_status_display()}. The next bootstrap tells {proposal.soul}."


def _revision(actor: Actor, review: readings.Review) -> dict[str, Any]:
    """Where the owner's own text has no other way to be changed, that text over the file as it is now."""
    proposal = review.proposal
    own = proposal.is_text and proposal.by_person and proposal.owner_id == actor.user.pk
    stuck = proposal.status == Proposal.Status.CONFLICT or (proposal.is_pending and not review.turn.may_edit)
    if not (own and stuck):
        return {}
    file = revisions.file_at(proposal.soul, proposal.path)
    base = proposal.base.content if proposal.base else ""
    content = diffs.merge(base, proposal.content, file.content if file.live_revision else base).text
    return {"content": content, "base_revision": file.live_revision}


def detail(request: PageRequest, proposal_id: int) -> HttpResponse:
    if context := decide(request, proposal_id):
        return render(request, "proposals/detail.html", context, status=context["status"])
    return redirect(reverse("proposals", query=request.GET))
