"""State changes of a background run. They take the owner's lock, as erasure and switching off do."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from identity import jobs, transactions
from identity.actors import Actor
from identity.errors import NotFound
from identity.leases import Lease
from identity.models import Soul
from inference.llm.response import Usage
from inference.models import Route
from serving.models import Run, Told

State = Run.State

TASK = "serving.tasks.unprompted.run"
MAX_SECONDS = 120
"""The time limit for all the LLM calls of one attempt."""
LEASE = Lease("held_until", null_is_expired=True)
LEASE_TIME = timedelta(seconds=MAX_SECONDS + 60)
MODEL_ATTEMPTS = 2
POSTPONED_ATTEMPTS = 5
"""The limit on attempts for a question whose LLM was unavailable."""
INTERRUPTED = "The worker was interrupted twice, so the model was not asked again."


class RunEnded(Exception):
    """The run has been stopped, erased or taken over since the caller claimed it."""


def get_actor(soul: Soul) -> Actor:
    return Actor(soul.owner, job="unprompted work")


def list_runs(actor: Actor, soul: Soul) -> QuerySet[Run]:
    actor.require_reader(soul)
    return soul.runs.order_by("-pk")


def get(actor: Actor, soul: Soul, run_id: int) -> Run:
    if run := list_runs(actor, soul).filter(pk=run_id).first():
        return run
    raise NotFound(f"There is no run {run_id}. Leave the id out to see them all.")


def count_totals(actor: Actor, soul: Soul) -> dict[str, int]:
    return list_runs(actor, soul).aggregate(
        runs=Count("pk"), tokens=Sum("tokens", default=0), estimated=Count("pk", filter=Q(estimated=True))
    )


def list_unfinished() -> QuerySet[Run]:
    return Run.objects.filter(finished_at=None)


def list_claimable() -> QuerySet[Run]:
    """List the runs that wait for a worker, or whose lease has expired."""
    live = list_unfinished().filter(soul__archived_at=None, owner__is_active=True)
    return LEASE.filter_expired(live).order_by("pk")


def queue(run: Run) -> None:
    jobs.enqueue(TASK, run.owner_id, run.pk)


def claim(run_id: int) -> Run | None:
    """Take a run's lease for one attempt. Return None if another worker has it."""
    run = list_claimable().select_related("soul__owner").filter(pk=run_id).first()
    if not run:
        return None
    run.attempt += 1
    # Only the row's own columns are compared, since PostgreSQL checks those again after waiting for a lock.
    unchanged = list_unfinished().filter(pk=run_id, attempt=run.attempt - 1)
    taken = LEASE.claim(unchanged, LEASE_TIME, state=State.RUNNING, attempt=run.attempt)
    return run if taken else None


def _filter_same_attempt(run: Run) -> QuerySet[Run]:
    return list_unfinished().filter(pk=run.pk, attempt=run.attempt)


@contextmanager
def lock_run(run: Run) -> Iterator[None]:
    """Lock the run for the block. Raises RunEnded unless the caller's attempt is still the current one."""
    with transactions.lock_soul(run.soul, even_if_archived=True):
        if not _filter_same_attempt(run).select_for_update(no_key=True).first():
            raise RunEnded
        yield


def count_call(run: Run, route: Route) -> None:
    """Count an LLM request. Call before each one. Raises RunEnded."""
    if not _filter_same_attempt(run).update(calls=F("calls") + 1, model=route.model):
        raise RunEnded


def count_tokens(run: Run, usage: Usage) -> None:
    """Add the tokens to the run even if it has ended, since they were spent."""
    estimate = {"estimated": True} if usage.estimated else {}
    # Capped, so that an endpoint's wrong count cannot overflow the column or the page's sum.
    Run.objects.filter(pk=run.pk).update(tokens=F("tokens") + min(usage.tokens, 2**31), **estimate)


def finish(run: Run, text: str, *, by_model: bool = False, note: str = "") -> None:
    """End the run with its result. An empty `text` marks it as silent. Raises RunEnded."""
    with lock_run(run):
        _filter_same_attempt(run).update(
            state=State.DONE if text else State.SILENT,
            text=text,
            by_model=by_model,
            note=note,
            held_until=None,
            finished_at=timezone.now(),
        )


def postpone(run: Run, until: datetime, why: str) -> None:
    """Leave the run for the sweep to requeue after `until`. Raises RunEnded."""
    with lock_run(run):
        _filter_same_attempt(run).update(state=State.WAITING, note=why, held_until=until)


def count_model_attempts(run: Run) -> int:
    """Return how many attempts may call the LLM. Only a postponed run has a note while unfinished."""
    return POSTPONED_ATTEMPTS if run.note else MODEL_ATTEMPTS


def stop(rows: QuerySet[Run], why: str) -> None:
    """Stop the runs, and mark their updates as unreported again. Call under the soul's lock."""
    ids = list(rows.filter(finished_at=None).values_list("pk", flat=True))
    Told.objects.filter(run__in=ids).delete()
    Run.objects.filter(pk__in=ids).update(
        state=State.STOPPED, note=why, held_until=None, finished_at=timezone.now()
    )
