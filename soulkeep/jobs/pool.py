"""The Celery pool that hands each job to one of `identity.job_queues`."""

import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import current_app
from celery.concurrency.base import BasePool, apply_target

from identity import job_queues

# What Celery's tracer returns for a task that succeeded: no failure, no result, and its seconds.
_NOTHING_TO_DO = (0, None, 0.0)


class Pool(BasePool):
    body_can_be_buffer = True
    signal_safe = False

    def on_apply(
        self,
        target: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        *,
        callback: Callable[..., None],
        accept_callback: Callable[[int, float], None],
        **options: Any,
    ) -> None:
        # Acknowledged on arrival: waiting jobs would otherwise fill the prefetch limit, and hide the rest.
        accept_callback(os.getpid(), time.monotonic())
        name, _, request, *_ = args
        queue = getattr(current_app.tasks[name], "job_queue", job_queues.SWEEPS)
        owner_id, *ids = request["args"] or [None]
        job = job_queues.Job(name, owner_id, tuple(ids))
        if not queue.add(job, partial(apply_target, target, args, kwargs, callback)):
            callback(_NOTHING_TO_DO)

    def on_stop(self) -> None:
        for queue in job_queues.ALL:
            queue.close()
        for queue in job_queues.ALL:
            queue.join()
