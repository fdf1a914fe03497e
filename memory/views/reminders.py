"""The page that lists, adds and completes reminders."""

from datetime import date, datetime, time

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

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
from memory import reminders

COMPLETED_SHOWN = 10


class ReminderForm(Form):
    text = forms.CharField(label="Reminder")
    due = forms.DateField(
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        # The calendar's very ends overflow when they are moved to another zone.
        validators=[MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(9998, 12, 31))],
    )


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    today = request.user.today
    form = ReminderForm(get_post_data(request), initial={"due": today})
    if form.is_valid():
        with show_refusals_on(form):
            due_at = datetime.combine(form.cleaned_data["due"], time.min, request.user.zone)
            reminders.add(request.actor, soul, form.cleaned_data["text"], due_at)
            return redirect("reminders", soul.slug)
    return render_form(
        request,
        "sessions/reminders.html",
        form,
        soul=soul,
        today=today.isoformat(),
        page=paginate(request, reminders.list_open(request.actor, soul)),
        completed=reminders.list_completed(request.actor, soul)[:COMPLETED_SHOWN],
    )


@require_POST
@soul_page
def complete(request: PageRequest, soul: Soul, reminder_id: int) -> HttpResponse:
    reminders.complete(request.actor, soul, reminder_id)
    return redirect("reminders", soul.slug)
