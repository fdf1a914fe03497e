"""Schedule redrafts of the portrait, user model and persona, and assign each to the LLM or the agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from identity import jobs, limits, masking, scope
from identity.actors import Actor
from identity.leases import Lease
from identity.models import Proposal, Soul
from identity.transactions import lock_soul
from inference.llm import routes
from inference.models import Route
from memory.memories import activity_days
from memory.models import ActivityDay, Draft, Facet
from memory.relationship import due_souls, kinds
from memory.relationship.evidence import EvidenceReader
from memory.relationship.kinds import DraftKind

LEASE = Lease("try_at")
REQUEST_BYTES = 2 * limits.KIB
DRAFT_TASK = "memory.tasks.relationship.draft"


def get_facet(soul: Soul, kind: DraftKind) -> Facet:
    """Return the soul's facet, or an unsaved one whose clock starts on the day that the soul was created."""
    if facet := soul.facets.filter(kind=kind.name).first():
        return facet
    made = timezone.localdate(soul.created_at, soul.owner.zone)
    before = ActivityDay.objects.filter(owner_id=soul.owner_id, date__lt=made).count()
    return Facet(
        owner_id=soul.owner_id, soul=soul, kind=kind.name, active_day=before, seen_at=soul.created_at
    )


@contextmanager
def lock_facet(soul: Soul, name: str) -> Iterator[Facet]:
    """Yield the facet under the soul's lock, and save it afterwards."""
    with lock_soul(soul):
        facet = get_facet(soul, kinds.ALL[name])
        facet.save()
        yield facet
        facet.save()


def list_drafts(facet: Facet) -> QuerySet[Draft]:
    return Draft.objects.filter(facet__soul_id=facet.soul_id, facet__kind=facet.kind).order_by("-pk")


def list_pending_drafts(facet: Facet) -> QuerySet[Draft]:
    """List the facet's drafts that have an open proposal."""
    return list_drafts(facet).filter(proposal__status__in=Proposal.OPEN)


def count_days_left(facet: Facet) -> int:
    return max(0, facet.active_day + kinds.ALL[facet.kind].days - activity_days.count(facet.owner_id))


def list_due_for_agent(actor: Actor, soul: Soul) -> list[Facet]:
    """List the due facets that the agent is asked to draft."""
    actor.require_reader(soul)
    asked = {facet.kind: facet for facet in soul.facets.filter(due=True, asks_agent=True)}
    return [asked[name] for name, kind in kinds.ALL.items() if name in asked and kind.in_use(soul)]


def request_draft(actor: Actor, soul: Soul, name: str, note: str = "") -> Facet:
    """Request a draft now. A pending draft stays until the new one replaces it."""
    actor.require_owner(soul)
    kind = kinds.get(soul, name)
    note = masking.mask(soul, limits.validate_text(note, "A request", REQUEST_BYTES, required=False).strip())
    with lock_facet(soul, kind.name) as facet:
        facet.request = note
        facet.drafts.update(checking=False)
        _make_due(facet)
    return facet


def restart_clock(facet: Facet, seen_at: datetime) -> None:
    facet.active_day, facet.seen_at = activity_days.count(facet.owner_id), seen_at


def queue_job(facet: Facet) -> None:
    """Queue the drafting job, or ask the agent if there is no `batch` route.

    The new `try_at` also revokes the lease of any job that is running.
    """
    facet.try_at, facet.tries, facet.failures, facet.error = timezone.now(), 0, 0, ""
    facet.asks_agent = not routes.find(Route.Name.BATCH)
    if not facet.asks_agent:
        jobs.enqueue(DRAFT_TASK, facet.owner_id, facet.pk)


def _make_due(facet: Facet) -> None:
    facet.due = True
    restart_clock(facet, timezone.now())
    queue_job(facet)


def _is_ready(soul: Soul, facet: Facet) -> bool:
    return (
        not count_days_left(facet)
        and soul.sessions.filter(closed_at__gt=facet.seen_at, reading_due_at=None, imported=False).exists()
        and not (list_pending_drafts(facet).exists() or list_drafts(facet).filter(checking=True).exists())
        and EvidenceReader(soul, kinds.ALL[facet.kind]).has_new(facet.seen_at)
    )


def mark_due_facets(soul: Soul) -> None:
    """Mark each of the soul's facets as due if it is ready for a new draft."""
    for kind in kinds.ALL.values():
        if kind.in_use(soul) and _is_ready(soul, get_facet(soul, kind)):
            with lock_facet(soul, kind.name) as facet:
                # Checked again under the lock: another sweep may have been first.
                if _is_ready(soul, facet):
                    facet.request = facet.request if facet.due else ""
                    _make_due(facet)


def sweep() -> None:
    """Mark ready facets as due, and requeue those that wait for the LLM.

    If the `batch` route has been removed, the requeued job hands its facet to the agent.
    """
    with scope.all_owners():
        facets = LEASE.filter_expired(Facet.objects.filter(soul__archived_at=None))
        facets = facets.exclude(kind=Facet.Kind.PERSONA, soul__self_space=False)
        facets = facets if routes.find(Route.Name.BATCH) else facets.filter(asks_agent=False)
        for owner_id, pk in facets.values_list("owner_id", "pk"):
            jobs.enqueue(DRAFT_TASK, owner_id, pk)
        found = due_souls.list_souls()
    for owner_id, pk in found:
        with jobs.log_failure("the drafts of soul", pk), scope.owner(owner_id):
            if soul := Soul.objects.select_related("owner").filter(pk=pk, archived_at=None).first():
                mark_due_facets(soul)
