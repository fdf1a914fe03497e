"""Find the souls that may have updates to report, in one query. `digest` then checks each."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from identity.models import Goal, Proposal
from memory.curation import findings
from memory.models import Finding, Reminder
from serving.background import digest, preferences
from serving.models import Heartbeat, Told

Topic = Told.Topic


def list_with_updates(heartbeats: QuerySet[Heartbeat]) -> list[Any]:
    """List the heartbeats with unreported items, annotated for `may_report`."""
    now = timezone.now()
    reminders = Reminder.objects.filter(completed_at=None, due_at__lte=now)
    stale_since = now - timedelta(days=digest.STALE_DAYS)
    goals = Goal.objects.filter(status=Goal.Status.ACTIVE, updated_at__lte=stale_since)
    proposals = Proposal.objects.filter(status=Proposal.Status.PENDING, by_person=False)
    judged_since = now - timedelta(days=digest.VERDICT_DAYS)
    verdicts = Finding.objects.filter(reserved=False, judged_at__gte=judged_since).exclude(verdict="")
    told = Told.objects.filter(run__soul=OuterRef("soul"), topic__in=digest.CURATION_TOPICS)
    rows = heartbeats.annotate(
        has_other_updates=_has_unreported(reminders, Topic.REMINDER, "due_at")
        | _has_unreported(goals, Topic.GOAL, "updated_at")
        | _has_unreported(proposals, Topic.PROPOSAL, "created_at"),
        curation_told_at=Subquery(told.order_by("-run__created_at").values("run__created_at")[:1]),
    )
    with_updates = (
        Q(has_other_updates=True)
        | _has_unreported(findings.list_pending().filter(reserved=False), Topic.FINDING, "created_at")
        | _has_unreported(verdicts, Topic.VERDICT, "judged_at")
    )
    return list(rows.filter(with_updates).select_related("soul__owner").order_by("pk"))


def may_report(heartbeat: Any) -> bool:
    """Return whether a heartbeat from `list_with_updates` may send a message now. Makes no query."""
    if preferences.is_quiet(heartbeat):
        return False
    told_at = heartbeat.curation_told_at
    return heartbeat.has_other_updates or told_at is None or told_at < heartbeat.soul.owner.midnight


def _has_unreported(rows: QuerySet[Any], topic: str, since: str) -> Exists:
    told = Told.objects.filter(topic=topic, number=OuterRef("pk"), since=OuterRef(since))
    return Exists(rows.filter(~Exists(told), soul=OuterRef("soul")))
