"""Collect the updates that the heartbeat has not yet reported to the owner.

The digest only counts curation's findings, and never quotes a memory.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from identity.actors import Actor
from identity.models import Goal, Proposal, Soul
from identity.proposals import proposals
from identity.souls import goals
from memory import reminders
from memory.curation import findings
from serving.models import Run, Told

Topic = Told.Topic

STALE_DAYS = 14
VERDICT_DAYS = 7
MAX_NAMED = 5
CURATION_TOPICS = (Topic.FINDING, Topic.VERDICT)


@dataclass(frozen=True)
class TopicUpdates:
    """The unreported items of one topic."""

    rows: QuerySet[Any]
    marks: list[tuple[int, datetime]]
    """Each row's id, and the time at which it became worth reporting."""

    @property
    def count(self) -> int:
        return len(self.marks)

    @property
    def named(self) -> QuerySet[Any]:
        return self.rows.filter(pk__in=[number for number, _ in self.marks[:MAX_NAMED]])

    @property
    def more(self) -> int:
        return max(self.count - MAX_NAMED, 0)


Digest = dict[str, TopicUpdates]


def collect(actor: Actor, soul: Soul) -> Digest:
    """Collect the unreported items, by topic. Topics with none are left out."""
    now = timezone.now()
    stale = goals.list_goals(actor, soul).filter(
        status=Goal.Status.ACTIVE, updated_at__lte=now - timedelta(days=STALE_DAYS)
    )
    pending = proposals.list_proposals(actor, soul).filter(status=Proposal.Status.PENDING, by_person=False)
    judged = findings.list_judged(actor, soul).filter(
        reserved=False, judged_at__gte=now - timedelta(days=VERDICT_DAYS)
    )
    candidates: dict[str, tuple[QuerySet[Any], str]] = {
        Topic.REMINDER.value: (reminders.list_open(actor, soul).filter(due_at__lte=now).reverse(), "due_at"),
        Topic.GOAL.value: (stale, "updated_at"),
        Topic.PROPOSAL.value: (pending.defer("content", "reason"), "created_at"),
        Topic.FINDING.value: (findings.list_waiting(actor, soul), "created_at"),
        Topic.VERDICT.value: (judged, "judged_at"),
    }
    digest = {}
    for topic, (rows, since) in candidates.items():
        told = Told.objects.filter(topic=topic, number=OuterRef("pk"), since=OuterRef(since))
        if marks := list(rows.exclude(Exists(told)).values_list("pk", since)):
            digest[topic] = TopicUpdates(rows, marks)
    # Findings trickle in all day, and would use up the daily cap that a reminder needs.
    if digest and set(digest) <= set(CURATION_TOPICS) and _was_curation_reported_today(soul):
        return {}
    return digest


def _was_curation_reported_today(soul: Soul) -> bool:
    today = Told.objects.filter(run__soul=soul, run__created_at__gte=soul.owner.midnight)
    return today.filter(topic__in=CURATION_TOPICS).exists()


def format_digest(soul: Soul, digest: Digest) -> str:
    with timezone.override(soul.owner.zone):
        text = render_to_string("unprompted/digest.md", digest)
    return "\n".join(filter(None, text.split("\n")))


def mark_reported(run: Run, digest: Digest) -> None:
    """Record the digest's items as reported by `run`, so that they are not reported again."""
    Told.objects.bulk_create(
        (
            Told(owner_id=run.owner_id, run=run, topic=topic, number=number, since=since)
            for topic, news in digest.items()
            for number, since in news.marks
        ),
        batch_size=1000,
    )
