"""The worker's thread pools, which share their threads fairly between owners.

The queues are in memory. If the worker is killed they are lost, and the periodic sweeps fill them again.
"""

import logging
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

logger = logging.getLogger(__name__)

MAX_WAITING = 1000
"""The limit for each task and owner. Further work stays in the database until a sweep queues it."""
THREADS_PER_OWNER = 3
THREADS_PER_OWNER_AND_TASK = 2


class Job(NamedTuple):
    task: str
    owner_id: int | None = None
    ids: tuple[int, ...] = ()


class FairQueue:
    """Runs jobs on a bounded number of threads. Half are reserved for owners with no running job."""

    def __init__(self, name: str, threads: int) -> None:
        self._threads = threads
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._lock = threading.Lock()
        # Keyed by task and owner, in round-robin order.
        self._waiting: dict[tuple[str, int | None], dict[Job, Callable[[], object]]] = {}
        self._running: set[Job] = set()
        self._closed = False

    def is_running(self, job: Job) -> bool:
        return job in self._running

    def accepts(self, job: Job) -> bool:
        waiting = self._waiting.get((job.task, job.owner_id), {})
        return not self._closed and job not in waiting and len(waiting) < MAX_WAITING

    def add(self, job: Job, run: Callable[[], object]) -> bool:
        """Queue a job. Return False if it is queued already, or the queue is full or closed."""
        with self._lock:
            if not self.accepts(job):
                return False
            self._waiting.setdefault((job.task, job.owner_id), {})[job] = run
            self._start_jobs()
        return True

    def close(self) -> None:
        """Start no more jobs."""
        with self._lock:
            self._closed = True
            self._waiting.clear()

    def join(self) -> None:
        """After `close`, wait for the jobs that are running."""
        self._executor.shutdown()

    def _start_jobs(self) -> None:
        while job := self._choose_job():
            # Move this task and owner to the end, so that the others go first.
            waiting = self._waiting.pop((job.task, job.owner_id))
            run = waiting.pop(job)
            if waiting:
                self._waiting[job.task, job.owner_id] = waiting
            self._running.add(job)
            self._executor.submit(self._run, job, run)

    def _choose_job(self) -> Job | None:
        if len(self._running) == self._threads:
            return None
        by_owner = Counter(job.owner_id for job in self._running)
        # Sweeps have no owner, so the limit for each owner does not apply to them.
        by_owner[None] = 0
        by_task = Counter((job.task, job.owner_id) for job in self._running)
        owner_limit = THREADS_PER_OWNER if len(self._running) < self._threads // 2 else 1
        ready = []
        for (task, owner_id), waiting in self._waiting.items():
            if by_owner[owner_id] < owner_limit and by_task[task, owner_id] < THREADS_PER_OWNER_AND_TASK:
                first = next((job for job in waiting if job not in self._running), None)
                if first:
                    ready.append(first)
        return min(ready, key=lambda job: by_owner[job.owner_id], default=None)

    def _run(self, job: Job, run: Callable[[], object]) -> None:
        try:
            run()
        except Exception:
            logger.exception("%s failed.", job.task)
        finally:
            with self._lock:
                self._running.remove(job)
                self._start_jobs()


LLM_JOBS = FairQueue("model jobs", threads=8)
OWNER_JOBS = FairQueue("owner jobs", threads=6)
SWEEPS = FairQueue("sweeps", threads=4)
ALL = (LLM_JOBS, OWNER_JOBS, SWEEPS)
