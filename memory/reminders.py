"""List and change reminders. A reminder is in working memory from its due day until completed."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Archived, NotFound
from identity.models import Soul
from identity.transactions import Verb, invalidate_bootstraps, lock_owner, lock_soul, record
from memory.models import Reminder


def list_reminders(actor: Actor, soul: Soul) -> QuerySet[Reminder]:
    actor.require_reader(soul)
    return soul.reminders.order_by("pk")


def list_open(actor: Actor, soul: Soul) -> QuerySet[Reminder]:
    return list_reminders(actor, soul).filter(completed_at=None).order_by("due_at", "pk")


def list_completed(actor: Actor, soul: Soul) -> QuerySet[Reminder]:
    return list_reminders(actor, soul).exclude(completed_at=None).order_by("-completed_at", "-pk")


def list_due(actor: Actor, soul: Soul) -> QuerySet[Reminder]:
    """List the reminders due by the end of the owner's day, so that the list changes only at midnight."""
    return list_open(actor, soul).filter(due_at__lt=soul.owner.midnight + timedelta(days=1))


def get(actor: Actor, soul: Soul, reminder_id: int) -> Reminder:
    if reminder := list_reminders(actor, soul).filter(pk=reminder_id).first():
        return reminder
    raise NotFound(f"There is no reminder {reminder_id}. List the reminders to see their ids.")


@transaction.atomic
def add(actor: Actor, soul: Soul, text: str, due_at: datetime | None = None) -> Reminder:
    _require_changeable(actor, soul)
    reminder = soul.reminders.create(
        owner_id=soul.owner_id,
        text=masking.mask(soul, limits.validate_line(text, "A reminder", Reminder.TEXT_CHARS)),
        due_at=due_at or timezone.now(),
        by_owner=actor.is_person,
    )
    _touch_if_due(actor, soul, reminder)
    return reminder


@transaction.atomic
def complete(actor: Actor, soul: Soul, reminder_id: int) -> Reminder:
    _require_changeable(actor, soul)
    # The owner may be removing it.
    lock_owner(soul)
    reminder = get(actor, soul, reminder_id)
    if not reminder.completed_at:
        _touch_if_due(actor, soul, reminder)
        reminder.completed_at = timezone.now()
        reminder.save(update_fields=["completed_at"])
    return reminder


def edit(actor: Actor, soul: Soul, reminder_id: int, text: str, due_at: datetime) -> Reminder:
    """Change a reminder's text or date. A text that the owner has reworded is theirs."""
    actor.require_owner(soul)
    text = limits.validate_line(text, "A reminder", Reminder.TEXT_CHARS)
    with lock_soul(soul):
        reminder = get(actor, soul, reminder_id)
        if (text, due_at) != (reminder.text, reminder.due_at):
            reminder.by_owner |= text != reminder.text
            reminder.text, reminder.due_at = masking.mask(soul, text, replacing=reminder.text), due_at
            reminder.save(update_fields=["text", "due_at", "by_owner"])
            record(actor, soul, Verb.REMINDER_EDITED, reminder.pk)
    return reminder


def reopen(actor: Actor, soul: Soul, reminder_id: int) -> Reminder:
    actor.require_owner(soul)
    with lock_soul(soul):
        reminder = get(actor, soul, reminder_id)
        if reminder.completed_at:
            reminder.completed_at = None
            reminder.save(update_fields=["completed_at"])
            record(actor, soul, Verb.REMINDER_REOPENED, reminder.pk)
    return reminder


def remove(actor: Actor, soul: Soul, reminder_id: int) -> Reminder:
    """Delete a reminder for good, and return it as it was."""
    actor.require_owner(soul)
    with lock_soul(soul):
        reminder = get(actor, soul, reminder_id)
        record(actor, soul, Verb.REMINDER_REMOVED, reminder.pk)
        reminder.delete()
    return reminder


def _require_changeable(actor: Actor, soul: Soul) -> None:
    actor.require_writer(soul)
    if soul.archived_at:
        raise Archived(soul.name)


def _touch_if_due(actor: Actor, soul: Soul, reminder: Reminder) -> None:
    """Invalidate the cached bootstrap if the reminder is in working memory."""
    if list_due(actor, soul).filter(pk=reminder.pk).exists():
        invalidate_bootstraps(soul)
