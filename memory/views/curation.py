"""The pages on which the owner judges curation's findings and undoes verdicts."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import (
    Form,
    PageRequest,
    TextField,
    paginate,
    render_form,
    show_refusals_on,
    soul_page,
)
from memory.curation import findings, llm_judge

FINDINGS_PER_PAGE = 20


class VerdictForm(Form):
    verdict = forms.CharField()
    prefer = forms.IntegerField(required=False)
    text = TextField(required=False)


@soul_page
def queue(request: PageRequest, soul: Soul) -> HttpResponse:
    page = paginate(request, findings.list_waiting(request.actor, soul), FINDINGS_PER_PAGE)
    context = {"soul": soul, "page": page, "has_model": llm_judge.find_route() is not None}
    return render(request, "memories/curation.html", context)


@soul_page
def judged(request: PageRequest, soul: Soul) -> HttpResponse:
    rows = findings.list_judged(request.actor, soul).prefetch_related("merges", "links")
    page = paginate(request, rows, FINDINGS_PER_PAGE)
    return render(request, "memories/judged.html", {"soul": soul, "page": page})


@require_POST
@soul_page
def judge(request: PageRequest, soul: Soul, finding_id: int) -> HttpResponse:
    finding, form = findings.get(request.actor, soul, finding_id), VerdictForm(request.POST)
    if form.is_valid():
        with show_refusals_on(form):
            finding = findings.judge(request.actor, soul, finding.pk, **form.cleaned_data)
            messages.success(
                request, f"{finding.get_verdict_display().capitalize()}. You can undo it under Decided."
            )
            return redirect("curation", soul.slug)
    return render_form(request, "memories/curation.html", form, soul=soul, page=[finding])


@require_POST
@soul_page
def undo(request: PageRequest, soul: Soul, finding_id: int) -> HttpResponse:
    findings.undo(request.actor, soul, finding_id)
    messages.success(request, "Undone. It waits for you again.")
    return redirect("curation", soul.slug)
