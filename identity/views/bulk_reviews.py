"""The view for approving or rejecting several selected proposals."""

from collections import defaultdict

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from identity.errors import Invalid, Refusal
from identity.proposals import bulk_reviews
from identity.views import decisions
from identity.views.base import Form, PageRequest, TextField


class SelectionForm(Form):
    decision = forms.ChoiceField(choices=[("approve", "approve"), ("reject", "reject")])
    note = TextField(label="Note to the agent", required=False, rows=1)


def detail(request: PageRequest) -> HttpResponse:
    ids = [int(each) for each in request.GET.getlist("id") if each.isdecimal() and len(each) < 19]
    back = decisions.find_way_back(request)
    form, refusal = SelectionForm(decisions.read_decision(request)), None
    if form.is_valid():
        try:
            _decide(
                request,
                form.cleaned_data["decision"],
                _read_seals(request.POST, ids),
                form.cleaned_data["note"],
            )
        except Refusal as error:
            refusal = error
        else:
            return redirect(decisions.find_waiting_url(request))
    elif form.is_bound:
        refusal = Invalid("Press one of the page's buttons.")
    try:
        chosen = bulk_reviews.review(request.actor, ids)
    except Invalid as error:
        messages.error(request, error.message)
        return redirect(back["url"])
    approvable = [each for each in chosen if each.is_approvable and not each.confirmation]
    context = {
        "reviews": chosen,
        "approvable": len(approvable),
        "rejectable": sum(each.is_rejectable for each in chosen),
        "releases": any(each.releases for each in approvable),
        "note": request.POST.get("note", ""),
        "refusal": refusal,
        "back": back,
    }
    return render(request, "proposals/selection.html", context, status=refusal.status if refusal else 200)


def _read_seals(sent: QueryDict, ids: list[int]) -> dict[int, str]:
    """Read the seal (a hash of what was reviewed) of each proposal that the page showed."""
    return {pk: sent.get(f"seal:{pk}", "") for pk in ids if f"seal:{pk}" in sent}


def _decide(request: PageRequest, decision: str, seals: dict[int, str], note: str) -> None:
    decide = bulk_reviews.approve if decision == "approve" else bulk_reviews.reject
    outcome = decide(request.actor, seals, note)
    done = f"{'Approved' if decision == 'approve' else 'Rejected'} {len(outcome.decided)} of {len(seals)}."
    if waiting := sum(proposal.is_pending for proposal in outcome.decided):
        done += f" A second approval is still needed for {waiting}."
    messages.success(request, done)
    by_cause = defaultdict(list)
    for pk, cause in outcome.left.items():
        by_cause[cause].append(str(pk))
    for cause, ids in by_cause.items():
        messages.warning(request, f"Not decided: proposal {', '.join(ids)}. {cause}")
