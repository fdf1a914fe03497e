"""Find the souls that may have a draft due, in a fixed number of queries. `schedule` then checks each."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from identity import jobs
from identity.models import Observation, Proposal, Soul
from memory.models import ActivityDay, Draft, Facet, Memory, Message, Session
from memory.relationship import kinds
from memory.relationship.kinds import DraftKind


def list_souls() -> list[tuple[int, int]]:
    """Return (owner id, soul id) pairs. Call in the scope of all owners."""
    # No draft comes due while its owner is inactive. Two days cover every time zone.
    active_owners = ActivityDay.objects.filter(date__gte=timezone.now().date() - timedelta(days=2)).values(
        "owner"
    )
    souls = Soul.objects.filter(owner__in=active_owners, archived_at=None).select_related("owner")
    found: list[tuple[DraftKind, Any]] = [
        (kind, soul) for kind in kinds.ALL.values() for soul in _filter_with_new_evidence(souls, kind)
    ]
    dates: defaultdict[int, list[date]] = defaultdict(list)
    activity = ActivityDay.objects.filter(owner__in={soul.owner_id for _, soul in found})
    for owner_id, day in activity.values_list("owner_id", "date"):
        dates[owner_id].append(day)
    return sorted(set(_keep_due(found, dates)))


def _keep_due(found: list[tuple[DraftKind, Any]], dates: dict[int, list[date]]) -> Iterator[tuple[int, int]]:
    for kind, soul in found:
        with jobs.log_failure("the drafts of soul", soul.pk):
            start = soul.active_day
            if start is None:
                made = timezone.localdate(soul.created_at, soul.owner.zone)
                start = sum(day < made for day in dates[soul.owner_id])
            if kind.in_use(soul) and start + kind.days <= len(dates[soul.owner_id]):
                yield soul.owner_id, soul.pk


def _filter_with_new_evidence(souls: QuerySet[Soul], kind: DraftKind) -> QuerySet[Soul]:
    soul, seen_at = OuterRef("pk"), OuterRef("seen_at")
    facet = Facet.objects.filter(soul=soul, kind=kind.name)
    closed = Session.objects.filter(soul=soul, closed_at__gt=seen_at, reading_due_at=None, imported=False)
    drafts = Draft.objects.filter(facet__soul=soul, facet__kind=kind.name)
    undecided = drafts.filter(Q(checking=True) | Q(proposal__status__in=Proposal.OPEN))
    new: dict[str, QuerySet[Any]] = {
        "memory": Memory.objects.filter(soul=soul, created_at__gt=seen_at),
        "session": Session.objects.filter(soul=soul, summary_at__gt=seen_at).exclude(summary=""),
        "message": Message.objects.filter(session__soul=soul, created_at__gt=seen_at),
        "observation": Observation.objects.filter(soul=soul, created_at__gt=seen_at),
    }
    return souls.annotate(
        seen_at=Coalesce(Subquery(facet.values("seen_at")), "created_at"),
        active_day=Subquery(facet.values("active_day")),
    ).filter(
        Exists(closed), ~Exists(undecided), Q(*(Exists(new[name]) for name in kind.sources), _connector=Q.OR)
    )
