"""A soul's settings."""

from contextlib import nullcontext

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from identity import limits
from identity.models import Soul
from identity.souls import first_meeting, souls
from identity.transactions import lock_soul
from identity.views.base import PageRequest, get_post_data, render_form, show_refusals_on, soul_page
from identity.views.merge_form import MergingForm


@require_POST
@soul_page
def skip_first_meeting(request: PageRequest, soul: Soul) -> HttpResponse:
    first_meeting.dismiss(request.actor, soul)
    messages.success(request, f"{soul.name} will not ask for a first meeting.")
    return redirect(soul)


class NameForm(MergingForm):
    name = forms.CharField(max_length=limits.MAX_NAME_CHARS)


@soul_page
def settings(request: PageRequest, soul: Soul) -> HttpResponse:
    with lock_soul(soul, even_if_archived=True) if request.method == "POST" else nullcontext():
        form = NameForm(get_post_data(request), initial={"name": soul.name})
        if form.is_valid():
            with show_refusals_on(form, "name"):
                souls.rename(request.actor, soul, form.cleaned_data["name"])
                messages.success(request, "Renamed. Its files keep the old name wherever they use it.")
                return redirect("soul-settings", soul.slug)
    return render_form(request, "souls/settings.html", form, soul=soul)


@require_POST
@soul_page
def archive(request: PageRequest, soul: Soul) -> HttpResponse:
    archived = request.POST.get("archived") == "yes"
    souls.set_archived(request.actor, soul, archived)
    messages.success(
        request, f"{soul.name} is {'archived' if archived else 'back, and its connections work again'}."
    )
    return redirect(soul)
