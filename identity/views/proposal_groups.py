"""The view for approving or rejecting a group of proposals."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from identity.actors import Actor
from identity.errors import Invalid, Refusal
from identity.models import Proposal
from identity.proposals import group_reviews, queue, reviews, titles
from identity.views import decisions
from identity.views.base import Form, PageRequest, TextField


class GroupForm(Form):
    decision = forms.RegexField(r"^(approve|reject)(:[0-9]{1,18})?$")
    """Applies to the whole group, or to one proposal if it ends in that proposal's id."""
    seal = forms.CharField(required=False)
    confirmation = forms.CharField(required=False)
    note = TextField(label="Note to the agent", required=False, rows=1)


def detail(request: PageRequest, group_id: int) -> HttpResponse:
    group = group_reviews.review(request.actor, group_id)
    form, refusal = GroupForm(decisions.read_decision(request)), None
    if form.is_valid():
        try:
            decided = _decide(request.actor, group, form.cleaned_data, request.POST)
        except Refusal as error:
            refusal, group = error, group_reviews.review(request.actor, group_id)
        else:
            messages.success(request, _describe(request.actor, decided))
            return redirect(_find_next_page(request, decided[0]))
    elif form.is_bound:
        refusal = Invalid("Press one of the page's buttons.")
    context = {
        "group": group,
        "first": group.members[0].proposal,
        "note": request.POST.get("note", ""),
        "refusal": refusal,
        "back": decisions.find_way_back(request),
    }
    return render(request, "proposals/group.html", context, status=refusal.status if refusal else 200)


def _decide(
    actor: Actor, group: group_reviews.GroupReview, data: dict[str, Any], sent: QueryDict
) -> list[Proposal]:
    verdict, _, member = data["decision"].partition(":")
    group_id, note = group.members[0].proposal.group or 0, data["note"]
    if not member and verdict == "approve":
        return group_reviews.approve(
            actor, group_id, data["seal"], note=note, confirmation=data["confirmation"]
        )
    if not member:
        return group_reviews.reject(actor, group_id, data["seal"], note)
    if int(member) not in [each.proposal.pk for each in group.members]:
        raise Invalid("That proposal is not in this group.")
    if verdict == "approve":
        return [reviews.approve(actor, int(member), sent.get(f"seal:{member}", ""), note=note)]
    return [reviews.reject(actor, int(member), note)]


def _describe(actor: Actor, decided: list[Proposal]) -> str:
    files = ", ".join(dict.fromkeys(map(titles.get_title, decided)))
    if any(proposal.is_pending for proposal in decided):
        other = "a moderator" if decided[0].owner_id == actor.user.pk else "the owner"
        waiting = ", ".join(dict.fromkeys(titles.get_title(each) for each in decided if each.is_pending))
        return f"You approved {files}. Nothing changes in {waiting} until {other} approves too."
    told = f"{decided[0].soul} is told when its next conversation starts."
    return f"{decided[0].get_status_display()}: {files}. {told}"


def _find_next_page(request: PageRequest, proposal: Proposal) -> str:
    actor, query = request.actor, f"?{request.GET.urlencode()}" if request.GET else ""
    if reviews.list_waiting_for(actor).filter(group=proposal.group).exists():
        return proposal.get_group_url() + query
    if proposal.first_meeting and proposal.owner_id == actor.user.pk:
        return proposal.soul.get_absolute_url()
    waiting = queue.find_waiting(
        actor, queue.list_following(actor, queue.QueueFilter(request.GET), proposal.pk)
    )
    return waiting.get_group_url() + query if waiting else decisions.find_waiting_url(request)
