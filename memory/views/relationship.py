"""The page that shows the portrait, user model and persona, with their drafts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from identity.actors import Actor
from identity.errors import Refusal
from identity.models import Proposal, Soul
from identity.proposals import proposals, reviews
from identity.views.base import Form, PageRequest, TextField, show_refusals_on, soul_page
from identity.views.files import render_markdown
from memory.models import Claim
from memory.relationship import drafts, forgetting, schedule, status


class RequestForm(Form):
    note = TextField(required=False)


class DecisionForm(Form):
    decision = forms.ChoiceField(choices=[(name, name) for name in ("approve", "reject")])
    seal = forms.CharField(required=False)


@soul_page
def overview(request: PageRequest, soul: Soul) -> HttpResponse:
    return _render_overview(request, soul)


def _render_overview(
    request: PageRequest, soul: Soul, status_code: int = 200, **context: Any
) -> HttpResponse:
    baseless = forgetting.find_still_in_files(
        soul, Claim.objects.filter(draft__facet__soul=soul, erased=True)
    )
    cards = [
        _build_card(request.actor, soul, standing) | {"baseless": baseless.get(standing.kind)}
        for standing in status.list_statuses(request.actor, soul)
    ]
    return render(
        request, "relationship/overview.html", {"soul": soul, "cards": cards, **context}, status=status_code
    )


def _build_card(actor: Actor, soul: Soul, standing: status.FacetStatus) -> dict[str, Any]:
    text, waiting, last = standing.kind.text(soul), standing.waiting, standing.last
    others = proposals.list_proposals(actor, soul).filter(
        key=standing.kind.path, status=Proposal.Status.PENDING
    )
    card: dict[str, Any] = {
        "standing": standing,
        "html": render_markdown(actor, soul, text) if text.strip() else "",
        "others": others.exclude(pk=(waiting and waiting.proposal_id) or 0).defer("content"),
        "dropped": list(last.claims.exclude(fault="")) if last and not last.proposal_id else [],
    }
    if waiting and waiting.proposal_id:
        review = reviews.review(actor, waiting.proposal_id)
        plain = not (review.confirmation or review.unreviewed) and drafts.is_intact(waiting, review.proposal)
        card["review"] = review
        card["preview"] = render_markdown(actor, soul, review.after)
        card["one_click"] = plain and review.turn.may_approve
    return card


def _redirect_to_card(soul: Soul, kind: str) -> HttpResponse:
    return redirect(f"{reverse('relationship', args=[soul.slug])}#{kind}")


@require_POST
@soul_page
def ask(request: PageRequest, soul: Soul, kind: str) -> HttpResponse:
    form = RequestForm(request.POST)
    if form.is_valid():
        with show_refusals_on(form):
            schedule.request_draft(request.actor, soul, kind, form.cleaned_data["note"])
            return _redirect_to_card(soul, kind)
    return _render_overview(request, soul, 400, form=form, asked=kind)


@require_POST
@soul_page
def decide(request: PageRequest, soul: Soul, proposal_id: int) -> HttpResponse:
    """Approve or reject a draft. Redirect to the review page if that takes more than one click."""
    proposal, form = proposals.get(request.actor, soul, proposal_id), DecisionForm(request.POST)
    if not form.is_valid():
        return redirect(proposal)
    decision = form.cleaned_data["decision"]
    try:
        if decision == "approve":
            proposal = reviews.approve(request.actor, proposal.pk, form.cleaned_data["seal"])
        else:
            proposal = reviews.reject(request.actor, proposal.pk, "The owner rejected it.")
    except Refusal as refusal:
        messages.warning(request, refusal.message)
        return redirect(proposal)
    if proposal.is_pending:
        return redirect(proposal)
    messages.success(request, "Approved." if decision == "approve" else "Rejected. It is not offered again.")
    return redirect("relationship", soul.slug)


urlpatterns = [
    path("relationship/", overview, name="relationship"),
    path("relationship/<slug:kind>/ask/", ask, name="relationship-ask"),
    path("relationship/proposals/<int:proposal_id>/", decide, name="relationship-decide"),
]
