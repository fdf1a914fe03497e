"""The view of a soul's approval policy, and the URLs of its audit log and rollback."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import include, path

from identity.models import Soul
from identity.proposals import policies
from identity.views import audit, rollback
from identity.views.base import Form, PageRequest, get_post_data, render_form, show_refusals_on, soul_page

Policy = Soul.Policy
CHOICES = {
    Policy.EITHER: ("You or a moderator", "Whoever comes first decides. Your own edits apply at once."),
    Policy.OWNER: ("Only you", "No moderator can decide. Your own edits apply at once."),
    Policy.MODERATOR: ("Only a moderator", "Someone other than you decides, on your own edits too."),
    Policy.BOTH: ("You and a moderator", "You both approve the same text. Your own edits wait for them too."),
}


class PolicyForm(Form):
    policy = forms.ChoiceField(choices=Policy, error_messages={"required": "Choose who approves."})


@soul_page
def policy(request: PageRequest, soul: Soul) -> HttpResponse:
    form = PolicyForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form, "policy"):
            policies.tighten(request.actor, soul, form.cleaned_data["policy"])
            who = _name_for_owner(policies.get_approvers(soul))
            messages.success(request, f"Changes to {soul.name} are now approved by {who}.")
            return redirect("soul-policy", soul.slug)
    stricter = policies.list_stricter(soul.policy)
    shared = policies.get_shared_approvers(soul)
    return render_form(
        request,
        "moderation/policy.html",
        form,
        soul=soul,
        choices=[(choice, *CHOICES[choice], choice in stricter) for choice in Policy],
        can_tighten=bool(stricter),
        has_moderator=policies.has_moderator(soul),
        needs_moderator=policies.needs_moderator(soul),
        shared_needs=_name_for_owner(shared) if shared != policies.get_approvers(soul) else "",
    )


def _name_for_owner(parties: policies.Parties) -> str:
    return policies.format_parties(parties, reader=policies.Party.OWNER)


soul_patterns = [
    path("settings/policy/", policy, name="soul-policy"),
    path("log/", audit.log, name="log"),
    path("drift/return/", rollback.go_back, name="drift-return"),
]
urlpatterns = [path("souls/<slug:slug>/", include(soul_patterns))]
