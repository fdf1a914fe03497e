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
POLICY_HINTS = {
    Policy.EITHER: "Whoever comes first decides. Your own edits apply at once.",
    Policy.OWNER: "Only you decide. Your own edits apply at once.",
    Policy.MODERATOR: "A moderator other than you decides, on your own edits too.",
    Policy.BOTH: "You and a moderator must approve the same text. Your own edits need the moderator.",
}


class PolicyForm(Form):
    policy = forms.ChoiceField(choices=Policy, error_messages={"required": "Choose a policy."})


@soul_page
def policy(request: PageRequest, soul: Soul) -> HttpResponse:
    form = PolicyForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form, "policy"):
            policies.tighten(request.actor, soul, form.cleaned_data["policy"])
            who = soul.get_policy_display().lower()
            messages.success(request, f"Changes to {soul.name} now need the approval of {who}.")
            return redirect("soul-policy", soul.slug)
    stricter = policies.list_stricter(soul.policy)
    shared = policies.get_shared_approvers(soul)
    return render_form(
        request,
        "moderation/policy.html",
        form,
        soul=soul,
        choices=[(choice, POLICY_HINTS[choice], choice in stricter) for choice in Policy],
        can_tighten=bool(stricter),
        has_moderator=policies.has_moderator(soul),
        shared_needs=policies.format_parties(shared) if shared != policies.get_approvers(soul) else "",
    )


soul_patterns = [
    path("settings/policy/", policy, name="soul-policy"),
    path("log/", audit.log, name="log"),
    path("drift/return/", rollback.go_back, name="drift-return"),
]
urlpatterns = [path("souls/<slug:slug>/", include(soul_patterns))]
