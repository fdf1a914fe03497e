"""The view for reviewing one proposal. The admin uses it too.

The note, the comment and the editor are one form, so that no button drops what was typed for another.
"""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from identity.actors import Actor
from identity.errors import Conflict, Refusal
from identity.models import Proposal
from identity.proposals import comments, proposals, queue, reviews, titles
from identity.souls import observations
from identity.views import decisions, proposal_editor
from identity.views.base import Form, PageRequest, TextField

DECISIONS = ("approve", "edit", "reject", "withdraw", "revise", "comment")


class DecisionForm(Form):
    decision = forms.ChoiceField(choices=[(name, name) for name in DECISIONS], required=False)
    share = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    unshare = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    seal = forms.CharField(required=False)
    confirmation = forms.CharField(required=False)
    base_revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    note = TextField(label="Note to the agent", required=False, rows=1)
    comment = TextField(required=False)
    content = TextField(label="The file as it should be", required=False, rows=18, css="source")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The editor is rendered next to the diff, outside the <form> element.
        self.fields["content"].widget.attrs["form"] = "decision"

    def clean(self) -> None:
        if not any(self.data.get(button) for button in ("decision", "share", "unshare")):
            raise forms.ValidationError("Press one of the page's buttons.")


def decide(
    request: PageRequest, proposal_id: int, queue_url: str, address_of: Callable[[Proposal], str]
) -> dict[str, Any] | HttpResponse:
    """Apply the posted decision. Return a redirect, or the context for the review template.

    After a decision, redirect to `address_of` the next waiting proposal, or to `queue_url` if there is none.
    """
    actor, form = request.actor, DecisionForm(decisions.read_decision(request))
    proposal = reviews.get(actor, proposal_id)
    unsent = {name: request.POST.get(name, "") for name in ("note", "comment")}
    edit = proposal_editor.read_edit(actor, proposal, request.POST)
    refusal = None
    if form.is_valid():
        data = form.cleaned_data
        following = queue.list_following(actor, queue.QueueFilter(request.GET), proposal_id)
        try:
            if data["decision"] == "comment" or (data["decision"] and data["comment"].strip()):
                comments.add_by_reviewer(actor, proposal_id, data["comment"])
                unsent["comment"] = ""
            if message := _apply_decision(actor, proposal, data, edit):
                messages.success(request, message)
        except Refusal as error:
            refusal = error
        else:
            if data["decision"] in ("approve", "edit", "reject"):
                unsent["note"] = ""
            if data["decision"] in ("approve", "edit", "revise"):
                edit = None
            if edit is None and not any(text.strip() for text in unsent.values()):
                if data["decision"] in ("", "comment"):
                    return redirect(
                        request.get_full_path() + ("#comments" if data["decision"] else "#evidence")
                    )
                waiting = queue.find_waiting(actor, following)
                return redirect(address_of(waiting) if waiting else queue_url)

    review = reviews.review(actor, proposal_id)
    editor = proposal_editor.build_editor(actor, review, edit, request.POST)
    # Preview the edit and its drift, unless the edit itself may have caused the error.
    acceptable = not form.errors and (refusal is None or isinstance(refusal, Conflict))
    shows_edit = bool(edit is not None and acceptable and review.seal and editor.may_edit)
    if shows_edit:
        review = reviews.review(actor, proposal_id, content=editor.content)
    initial = {**unsent, "content": editor.content, "base_revision": editor.base_revision}
    return {
        "review": review,
        "proposal": review.proposal,
        "decision": DecisionForm(initial=initial),
        "editor": editor,
        "editing": edit is not None,
        "resolving": review.proposal.in_conflict and editor.may_edit,
        "unsent": edit is not None or any(unsent.values()),
        "shows_edit": shows_edit,
        "shows_evidence": any(each.shared for each in review.observations) or "unshare" in request.POST,
        "may_withdraw": review.proposal.by_person and review.proposal.owner_id == actor.user.pk,
        "refusal": refusal,
        "errors": [error for errors in form.errors.values() for error in errors],
        "status": refusal.status if refusal else 400 if form.errors else 200,
    }


def _apply_decision(actor: Actor, proposal: Proposal, data: dict[str, Any], edit: str | None) -> str:
    """Run the chosen action, and return the message to show."""
    match data["decision"]:
        case "":
            shared = data["share"] is not None
            observations.set_shared(actor, proposal.soul, data["share"] or data["unshare"], shared)
            return f"Moderators can {'read' if shared else 'no longer read'} that observation."
        case "comment":
            return ""
        case "revise":
            proposals.revise(actor, proposal.soul, proposal.pk, edit or "", data["base_revision"])
            return f"Proposal {proposal.pk} is revised, and waits for approval again."
        case "withdraw":
            proposals.withdraw(actor, proposal.soul, proposal.pk)
            return f"Proposal {proposal.pk} is withdrawn."
        case "reject":
            proposal = reviews.reject(actor, proposal.pk, data["note"])
        case _:
            given = {name: data[name] for name in ("seal", "note", "confirmation")}
            proposal = reviews.approve(actor, proposal.pk, content=edit, **given)
    if proposal.is_pending:
        other = "a moderator" if proposal.owner_id == actor.user.pk else "the owner"
        return f"You approved proposal {proposal.pk}. Nothing changes until {other} approves it too."
    edited = " with your edits" if edit is not None and proposal.edited else ""
    told = f"{proposal.soul} is told about “{titles.get_title(proposal)}” when its next conversation starts."
    return f"{proposal.get_status_display()}{edited}. {told}"


def detail(request: PageRequest, proposal_id: int) -> HttpResponse:
    query = f"?{request.GET.urlencode()}" if request.GET else ""
    result = decide(
        request, proposal_id, decisions.find_waiting_url(request), lambda each: each.get_group_url() + query
    )
    if isinstance(result, HttpResponse):
        return result
    return render(request, "proposals/detail.html", result, status=result["status"])
