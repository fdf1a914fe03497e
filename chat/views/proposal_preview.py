"""The form that asks a soul one question with and without a proposed change."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from chat import proposal_preview
from identity.errors import Refusal
from identity.proposals import reviews
from identity.views.base import PageRequest


def trial(request: PageRequest, proposal_id: int) -> HttpResponse:
    context: dict[str, Any] = {"proposal": reviews.get(request.actor, proposal_id)}
    if request.method == "POST":
        context["question"] = request.POST.get("question", "").replace("\r\n", "\n")
        try:
            context["trial"] = proposal_preview.run(request.actor, proposal_id, context["question"])
        except Refusal as refusal:
            context["trial_refusal"] = refusal
    if request.htmx:
        # The admin's htmx swaps in only responses with status 200.
        return render(request, "chat/trial_answers.html", context)
    return render(request, "chat/trial.html", context, status=400 if "trial_refusal" in context else 200)
