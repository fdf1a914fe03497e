"""Which souls may have news, asked of all of them in one query. `digest` has the last word on each."""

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


def list_with_news(heartbeats: QuerySet[Heartbeat]) -> list[Any]:
    """Those with anything untold, each with what `may_speak` needs to know."""
    now = timezone.now()
    reminders = Reminder.objects.filter(completed_at=None, due_at__lte=now)
    stale_since = now - timedelta(days=digest.STALE_DAYS)
    goals = Goal.objects.filter(status=Goal.Status.ACTIVE, updated_at__lte=stale_since)
    proposals = Proposal.objects.filter(status=Proposal.Status.PENDING, by_person=False)
    judged_since = now - timedelta(days=digest.VERDICT_DAYS)
    verdicts = Finding.objects.filter(reserved=False, judged_at__gte=judged_since).exclude(verdict="")
    told = Told.objects.filter(run__soul=OuterRef("soul"), topic__in=digest.CURATION)
    rows = heartbeats.annotate(
        has_other_news=_has_untold(reminders, Topic.REMINDER, "due_at")
        | _has_untold(goals, Topic.GOAL, "updated_at")
        | _has_untold(proposals, Topic.PROPOSAL, "created_at"),
        curation_told_at=Subquery(told.order_by("-run__created_at").values("run__created_at")[:1]),
    )
    with_news = (
        Q(has_other_news=True)
        | _has_untold(findings.pending().filter(reserved=False), Topic.FINDING, "created_at")
        | _has_untold(verdicts, Topic.VERDICT, "judged_at")
    )
    return list(rows.filter(with_news).select_related("soul__owner").order_by("pk"))


def may_speak(heartbeat: Any) -> bool:
    """For one from `list_with_news`. It makes no query."""
    if preferences.is_quiet(heartbeat):
        return False
    told_at = heartbeat.curation_told_at
    return heartbeat.has_other_news or told_at is None or told_at < heartbeat.soul.owner.midnight


def _has_untold(rows: QuerySet[Any], topic: str, since: str) -> Exists:
    told = Told.objects.filter(topic=topic, number=OuterRef("pk"), since=OuterRef(since))
    return Exists(rows.filter(~Exists(told), soul=OuterRef("soul")))
