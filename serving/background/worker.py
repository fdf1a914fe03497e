"""The jobs for background runs: the periodic sweep, and one attempt at a run."""

from contextlib import suppress

from django.utils import timezone

from identity import jobs, scope
from inference.llm import routes
from inference.models import Route
from serving.background import due_souls, heartbeat, research, runs
from serving.models import Heartbeat, Run


def sweep() -> None:
    """Requeue the runs that no worker holds, and run each enabled heartbeat that has updates."""
    with scope.all_owners():
        for run in runs.list_claimable().only("owner_id"):
            runs.queue(run)
        live = Heartbeat.objects.filter(on=True, soul__archived_at=None, owner__is_active=True)
        with_updates = due_souls.list_with_updates(live)
    failed = set()
    for each in with_updates:
        failed.add(each.pk)
        with jobs.log_failure("the heartbeat of soul", each.soul_id), scope.owner(each.owner_id):
            if due_souls.may_report(each):
                heartbeat.beat(each.soul)
            failed.remove(each.pk)
    with scope.all_owners():
        checked = live.exclude(pk__in=failed)
        # On SQLite, even an update of no rows would wait for the write lock.
        if checked.exists():
            checked.update(checked_at=timezone.now())


def attempt(run_id: int) -> None:
    """Make one attempt at the run, unless another worker holds it. Safe to repeat."""
    run = runs.claim(run_id)
    if run:
        with suppress(runs.RunEnded):
            _execute(run)


def _execute(run: Run) -> None:
    work = research.answer if run.is_question else heartbeat.deliver
    allowed = runs.count_model_attempts(run)
    if run.attempt <= allowed:
        work(run, routes.find(Route.Name.BATCH))
    elif run.attempt == allowed + 1 or not run.is_question:
        work(run, None, runs.INTERRUPTED)
    else:
        with runs.lock_run(run):
            runs.stop(Run.objects.filter(pk=run.pk), "The worker failed every time. Its log says why.")
