"""The page that lists, adds, edits, completes, reopens and removes reminders."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date, datetime, time

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.views.decorators.http import require_POST

from identity.errors import NotFound
from identity.models import Soul
from identity.transactions import lock_soul
from identity.views.base import PageRequest, get_post_data, paginate, render_form, show_refusals_on, soul_page
from identity.views.merge_form import MergingForm
from memory import reminders
from memory.models import Reminder

COMPLETED_SHOWN = 10
GONE = "That reminder has been removed."


class ReminderForm(MergingForm):
    text = forms.CharField(label="Reminder")
    due = forms.DateField(
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        # The calendar's very ends overflow when they are moved to another zone.
        validators=[MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(9998, 12, 31))],
    )


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    form = ReminderForm(get_post_data(request))
    form.fields["due"].initial = request.user.today
    if form.is_valid():
        with show_refusals_on(form):
            due_at = _get_start_of_day(request, form.cleaned_data["due"])
            reminders.add(request.actor, soul, form.cleaned_data["text"], due_at)
            return redirect("reminders", soul.slug)
    return _render(request, soul, form)


@soul_page
def edit(request: PageRequest, soul: Soul, reminder_id: int) -> HttpResponse:
    with lock_soul(soul, even_if_archived=True) if request.method == "POST" else nullcontext():
        reminder = _find(request, soul, reminder_id)
        due = localdate(reminder.due_at, request.user.zone)
        form = ReminderForm(get_post_data(request), initial={"text": reminder.text, "due": due})
        if form.is_valid():
            with show_refusals_on(form):
                # An agent may have set a time of day, which the form does not show.
                day = form.cleaned_data["due"]
                due_at = reminder.due_at if day == due else _get_start_of_day(request, day)
                reminders.edit(request.actor, soul, reminder.pk, form.cleaned_data["text"], due_at)
                if reminder.completed_at:
                    messages.info(request, "Saved. This reminder is completed: reopen it if it is still due.")
                return redirect("reminders", soul.slug)
    form.fields["text"].widget.attrs["autofocus"] = True
    return _render(request, soul, form, editing=reminder)


def _find(request: PageRequest, soul: Soul, reminder_id: int) -> Reminder:
    try:
        return reminders.get(request.actor, soul, reminder_id)
    except NotFound:
        raise NotFound(GONE) from None


def _get_start_of_day(request: PageRequest, day: date) -> datetime:
    return datetime.combine(day, time.min, request.user.zone)


def _render(
    request: PageRequest, soul: Soul, form: ReminderForm, editing: Reminder | None = None
) -> HttpResponse:
    page = paginate(request, reminders.list_open(request.actor, soul))
    completed = list(reminders.list_completed(request.actor, soul)[: COMPLETED_SHOWN + 1])
    return render_form(
        request,
        "sessions/reminders.html",
        form,
        soul=soul,
        today=request.user.today.isoformat(),
        page=page,
        editing=editing,
        is_edited_in_place=editing in page,
        completed=completed[:COMPLETED_SHOWN],
        has_more_completed=len(completed) > COMPLETED_SHOWN,
    )


@soul_page
def list_completed(request: PageRequest, soul: Soul) -> HttpResponse:
    page = paginate(request, reminders.list_completed(request.actor, soul))
    return render(request, "sessions/reminders_completed.html", {"soul": soul, "page": page})


@require_POST
@soul_page
def complete(request: PageRequest, soul: Soul, reminder_id: int) -> HttpResponse:
    with _report_if_removed(request):
        reminders.complete(request.actor, soul, reminder_id)
    return redirect("reminders", soul.slug)


@require_POST
@soul_page
def reopen(request: PageRequest, soul: Soul, reminder_id: int) -> HttpResponse:
    with _report_if_removed(request):
        reminders.reopen(request.actor, soul, reminder_id)
    return redirect("reminders", soul.slug)


@require_POST
@soul_page
def remove(request: PageRequest, soul: Soul, reminder_id: int) -> HttpResponse:
    with _report_if_removed(request):
        removed = reminders.remove(request.actor, soul, reminder_id)
        # Without JavaScript nothing asked first, so a slip can be typed in again from this.
        due = localdate(removed.due_at, request.user.zone)
        messages.success(request, f"Removed “{removed.text}”, which was due on {date_format(due, 'j F Y')}.")
    return redirect("reminders", soul.slug)


@contextmanager
def _report_if_removed(request: PageRequest) -> Iterator[None]:
    try:
        yield
    except NotFound:
        messages.warning(request, GONE)


urlpatterns = [
    path("reminders/completed/", list_completed, name="reminders-completed"),
    path("reminders/<int:reminder_id>/", edit, name="reminder"),
    path("reminders/<int:reminder_id>/reopen/", reopen, name="reminder-reopen"),
    path("reminders/<int:reminder_id>/remove/", remove, name="reminder-remove"),
]
