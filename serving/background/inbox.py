"""The results of background runs: messages for the owner, and reports for the agent."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from identity.actors import Actor
from identity.errors import Conflict
from identity.models import Soul
from identity.transactions import lock_soul
from serving.background import runs
from serving.models import Run

REPORT_DAYS = 14
UNREAD = Q(kind=Run.Kind.HEARTBEAT, state=Run.State.DONE, read_at=None, erased=False)


def list_unread(actor: Actor, soul: Soul) -> QuerySet[Run]:
    """List the owner's unread messages, newest first."""
    return runs.list_runs(actor, soul).filter(UNREAD)


def list_to_pass_on(actor: Actor, soul: Soul) -> QuerySet[Run]:
    """List the unread messages that the agent has not dismissed."""
    return list_unread(actor, soul).filter(dismissed_at=None)


def list_recent_reports(actor: Actor, soul: Soul) -> QuerySet[Run]:
    # From a midnight, so that the window moves once a day and not between two fetches.
    since = soul.owner.midnight - timedelta(days=REPORT_DAYS)
    ended = runs.list_runs(actor, soul).filter(kind=Run.Kind.QUESTION, finished_at__gte=since)
    return ended.filter(dismissed_at=None, erased=False)


def mark_read(actor: Actor, soul: Soul, run_id: int, *, and_earlier: bool = False) -> None:
    """Mark a message as read. Later messages stay unread, since the owner has not seen them."""
    actor.require_owner(soul)
    run = runs.get(actor, soul, run_id)
    with lock_soul(soul, even_if_archived=True):
        chosen = {"pk__lte" if and_earlier else "pk": run.pk}
        list_unread(actor, soul).filter(**chosen).update(read_at=timezone.now())


def dismiss(actor: Actor, soul: Soul, run_id: int) -> Run:
    """Remove a message or a report from working memory. A message stays unread for the owner."""
    actor.require_writer(soul)
    run = runs.get(actor, soul, run_id)
    if not run.finished_at:
        raise Conflict(f"Run {run_id} has not finished. Dismiss it once you have read it.", code="unfinished")
    if not run.dismissed_at:
        with lock_soul(soul):
            run.dismissed_at = timezone.now()
            run.save(update_fields=["dismissed_at"])
    return run
