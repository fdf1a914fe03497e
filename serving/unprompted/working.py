"""The worker's side: the sweep, and one attempt at a run."""

import logging
import threading
from contextlib import suppress

from django.utils import timezone

from identity import scope
from inference import routes
from inference.models import Route
from serving.models import Heartbeat, Run
from serving.unprompted import heartbeat, research, runs

logger = logging.getLogger(__name__)

# A slow model must leave the worker threads for embedding and for closing sessions.
AT_ONCE = 3
_places = threading.BoundedSemaphore(AT_ONCE)


def sweep() -> None:
    """Queue again the runs that no worker has, and give each soul that is switched on its beat."""
    _queue_unheld()
    with scope.all_owners():
        live = Heartbeat.objects.filter(on=True, soul__archived_at=None, owner__is_active=True)
        beating = list(live.select_related("soul__owner").order_by("pk"))
    for each in beating:
        try:
            with scope.owner(each.owner_id):
                heartbeat.beat(each.soul)
                Heartbeat.objects.filter(pk=each.pk).update(checked_at=timezone.now())
        except Exception:
            logger.exception("%s failed, and the other souls go on.", each)


def _queue_unheld() -> None:
    with scope.all_owners():
        for run in runs.unheld().only("owner_id")[:AT_ONCE]:
            runs.queue(run)


def attempt(run_id: int) -> None:
    """Safe to repeat. A run that finds no free place is queued again when one is given up."""
    if not _places.acquire(blocking=False):
        return
    try:
        if not (run := runs.claim(run_id)):
            return
        with suppress(runs.Ended):
            _carry_out(run)
    finally:
        _places.release()
    _queue_unheld()


def _carry_out(run: Run) -> None:
    work = research.answer if run.is_question else heartbeat.deliver
    allowed = runs.count_model_attempts(run)
    if run.attempt <= allowed:
        work(run, routes.find(Route.Name.BATCH))
    elif run.attempt == allowed + 1 or not run.is_question:
        work(run, None, runs.INTERRUPTED)
    else:
        with runs.changing(run):
            runs.stop(Run.objects.filter(pk=run.pk), "The worker failed every time. Its log says why.")
