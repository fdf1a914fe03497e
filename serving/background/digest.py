"""What is new for the owner. It counts curation's findings, and never quotes a memory."""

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
NAMED = 5
CURATION = (Topic.FINDING, Topic.VERDICT)


@dataclass(frozen=True)
class News:
    """All that is new on one topic."""

    rows: QuerySet[Any]
    marks: list[tuple[int, datetime]]
    """Each row's id, and the moment that made it news."""

    @property
    def count(self) -> int:
        return len(self.marks)

    @property
    def named(self) -> QuerySet[Any]:
        return self.rows.filter(pk__in=[number for number, _ in self.marks[:NAMED]])

    @property
    def more(self) -> int:
        return max(self.count - NAMED, 0)


Digest = dict[str, News]


def read(actor: Actor, soul: Soul) -> Digest:
    """The topics that have news."""
    now = timezone.now()
    stale = goals.listing(actor, soul).filter(
        status=Goal.Status.ACTIVE, updated_at__lte=now - timedelta(days=STALE_DAYS)
    )
    pending = proposals.listing(actor, soul).filter(status=Proposal.Status.PENDING, by_person=False)
    judged = findings.judged(actor, soul).filter(
        reserved=False, judged_at__gte=now - timedelta(days=VERDICT_DAYS)
    )
    candidates: dict[str, tuple[QuerySet[Any], str]] = {
        Topic.REMINDER.value: (reminders.waiting(actor, soul).filter(due_at__lte=now).reverse(), "due_at"),
        Topic.GOAL.value: (stale, "updated_at"),
        Topic.PROPOSAL.value: (pending.defer("content", "reason"), "created_at"),
        Topic.FINDING.value: (findings.waiting(actor, soul), "created_at"),
        Topic.VERDICT.value: (judged, "judged_at"),
    }
    digest = {}
    for topic, (rows, since) in candidates.items():
        told = Told.objects.filter(topic=topic, number=OuterRef("pk"), since=OuterRef(since))
        if marks := list(rows.exclude(Exists(told)).values_list("pk", since)):
            digest[topic] = News(rows, marks)
    # Findings trickle in all day, and would use up the cap that a reminder needs.
    if digest and set(digest) <= set(CURATION) and _curation_was_told_today(soul):
        return {}
    return digest


def _curation_was_told_today(soul: Soul) -> bool:
    today = Told.objects.filter(run__soul=soul, run__created_at__gte=soul.owner.midnight)
    return today.filter(topic__in=CURATION).exists()


def written(soul: Soul, digest: Digest) -> str:
    with timezone.override(soul.owner.zone):
        text = render_to_string("unprompted/digest.md", digest)
    return "\n".join(filter(None, text.split("\n")))


def mark_told(run: Run, digest: Digest) -> None:
    Told.objects.bulk_create(
        (
            Told(owner_id=run.owner_id, run=run, topic=topic, number=number, since=since)
            for topic, news in digest.items()
            for number, since in news.marks
        ),
        batch_size=1000,
    )
