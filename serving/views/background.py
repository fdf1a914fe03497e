"""The page for background work: its settings, the inbox and past runs."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from identity.errors import Invalid
from identity.models import Soul
from identity.views.base import (
    Form,
    PageRequest,
    get_post_data,
    paginate,
    render_form,
    show_refusals_on,
    soul_page,
)
from inference.llm import routes
from inference.models import Route
from serving.background import digest, heartbeat, inbox, preferences, runs

UNREAD_SHOWN = 10
RUNS_PER_PAGE = 20


def _build_time_field(label: str) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, "%H:%M")
    return forms.TimeField(label=label, required=False, widget=widget, input_formats=["%H:%M"])


class SettingsForm(Form):
    on = forms.BooleanField(label="Let it work in the background", required=False)
    quiet_from = _build_time_field("Quiet from")
    quiet_until = _build_time_field("Quiet until")
    daily_cap = forms.IntegerField(
        label="Messages a day, at most", min_value=1, max_value=preferences.MAX_DAILY_CAP
    )


class ReadForm(Form):
    message = forms.IntegerField(min_value=1)
    and_earlier = forms.BooleanField(required=False)


@soul_page
def overview(request: PageRequest, soul: Soul) -> HttpResponse:
    actor = request.actor
    current = preferences.get(actor, soul)
    form = SettingsForm(get_post_data(request), initial=forms.model_to_dict(current))
    if form.is_valid():
        with show_refusals_on(form):
            saved = preferences.configure(actor, soul, **form.cleaned_data)
            messages.success(request, f"Saved. Background work is {'on' if saved.on else 'off'}.")
            return redirect("unprompted", soul.slug)
    return render_form(
        request,
        "unprompted/overview.html",
        form,
        soul=soul,
        heartbeat=current,
        resting=heartbeat.get_pause_reason(current),
        stale_days=digest.STALE_DAYS,
        route=routes.find(Route.Name.BATCH),
        unread=list(inbox.list_unread(actor, soul)[:UNREAD_SHOWN]),
        unread_count=inbox.list_unread(actor, soul).count(),
        totals=runs.count_totals(actor, soul),
        page=paginate(request, runs.list_runs(actor, soul), RUNS_PER_PAGE),
    )


@require_POST
@soul_page
def mark_read(request: PageRequest, soul: Soul) -> HttpResponse:
    form = ReadForm(request.POST)
    if not form.is_valid():
        raise Invalid("That names no message. Reload the page, and try again.")
    chosen = form.cleaned_data
    inbox.mark_read(request.actor, soul, chosen["message"], and_earlier=chosen["and_earlier"])
    return redirect("unprompted", soul.slug)


urlpatterns = [
    path("souls/<slug:slug>/unprompted/", overview, name="unprompted"),
    path("souls/<slug:slug>/unprompted/read/", mark_read, name="unprompted-read"),
]
