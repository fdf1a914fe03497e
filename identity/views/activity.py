"""Keep or undo what an agent wrote by itself, and list its observations."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity.errors import Invalid
from identity.files import titles, unreviewed
from identity.models import Soul
from identity.souls import observations, recurring_observations
from identity.views.base import Form, PageRequest, paginate, soul_page


class VerdictForm(Form):
    verdict = forms.ChoiceField(choices=[("keep", "keep"), ("undo", "undo")])
    revision = forms.IntegerField()
    in_all_souls = forms.BooleanField(required=False)


@require_POST
@soul_page
def judge_write(request: PageRequest, soul: Soul, path: str) -> HttpResponse:
    form = VerdictForm(request.POST)
    if not form.is_valid():
        raise Invalid("Choose Keep or Undo.")
    title = titles.get_title(path)
    if form.cleaned_data["verdict"] == "keep":
        unreviewed.keep(request.actor, soul, path, form.cleaned_data["revision"])
        messages.success(request, f"Kept. {soul.name} now reads “{title}” as checked by you.")
    else:
        unreviewed.undo(request.actor, soul, path, form.cleaned_data["revision"])
        messages.success(request, f"Undone. What {soul.name} wrote is still in the history of “{title}”.")
    return redirect("waiting") if form.cleaned_data["in_all_souls"] else redirect("soul-waiting", soul.slug)


@soul_page
def observed(request: PageRequest, soul: Soul) -> HttpResponse:
    page = paginate(request, observations.list_observations(request.actor, soul))
    groups = recurring_observations.list_groups(request.actor, soul) if page.number == 1 else []
    return render(request, "souls/observations.html", {"soul": soul, "page": page, "groups": groups})
