"""Views that turn a recurring observation into a proposal, or dismiss it."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from identity.errors import Invalid, NotFound
from identity.files import passage_edits
from identity.models import Soul
from identity.souls import recurring_observations
from identity.views.base import (
    Form,
    PageRequest,
    TextField,
    get_post_data,
    render_form,
    show_refusals_on,
    soul_page,
)


class EvidenceForm(Form):
    def __init__(self, soul: Soul, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        observed = soul.observations.order_by("pk")
        self.fields["evidence"] = forms.ModelMultipleChoiceField(observed, required=False)


class DraftForm(EvidenceForm):
    path = forms.CharField(
        label="File", help_text="The text is added at the end of this file. A new path makes a new file."
    )
    passage = TextField(
        label="Text to add",
        help_text="The lesson of the observations below, in the agent’s voice. Moderators can read it.",
        rows=4,
    )
    reason = TextField(label="Why", rows=2)


@soul_page
def draft(request: PageRequest, soul: Soul, observation_id: int) -> HttpResponse:
    form = DraftForm(soul, get_post_data(request))
    if not form.is_bound:
        group = recurring_observations.find_group(request.actor, soul, observation_id)
        if group is None:
            raise NotFound("This was noticed only once, or has been dealt with.")
        form.initial = asdict(recurring_observations.build_draft(request.actor, soul, group))
        evidence = group.observations
    else:
        valid = form.is_valid()
        evidence = list(form.cleaned_data.get("evidence", ()))
        if valid:
            data, ids = form.cleaned_data, [observation.pk for observation in evidence]
            with show_refusals_on(form):
                edit = passage_edits.Edit(append=data["passage"])
                return redirect(
                    passage_edits.propose(request.actor, soul, data["path"], edit, None, data["reason"], ids)
                )
    return render_form(request, "souls/observation_draft.html", form, soul=soul, evidence=evidence)


@require_POST
@soul_page
def dismiss(request: PageRequest, soul: Soul) -> HttpResponse:
    form = EvidenceForm(soul, request.POST)
    if not form.is_valid():
        raise Invalid("These are not this soul's observations. Open the list again.")
    recurring_observations.dismiss(
        request.actor, soul, [observation.pk for observation in form.cleaned_data["evidence"]]
    )
    messages.success(
        request, "Dismissed. The observations are kept, and will not be offered as a draft again."
    )
    return redirect("observations", soul.slug)


urlpatterns = [
    path("souls/<slug:slug>/observations/<int:observation_id>/draft/", draft, name="observations-draft"),
    path("souls/<slug:slug>/observations/dismiss/", dismiss, name="observations-dismiss"),
]
