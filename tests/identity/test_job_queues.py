import threading
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection

from identity import job_queues, jobs
from identity.job_queues import FairQueue, Job
from tests.servers import eventually


class Jobs:
    """Jobs that run until they are told to end."""

    def __init__(self, threads):
        self.queue, self.started, self.ends = FairQueue("test", threads), [], {}

    def add(self, task, owner_id, pk):
        job = Job(task, owner_id, (pk,))
        end = self.ends.setdefault(job, threading.Semaphore(0))
        return self.queue.add(job, lambda: (self.started.append(job), end.acquire(timeout=60)))

    def running(self):
        return sorted((job.task, job.owner_id, *job.ids) for job in self.ends if self.queue.is_running(job))

    def end(self, task, owner_id, pk):
        self.ends[Job(task, owner_id, (pk,))].release()


@pytest.fixture
def make_jobs():
    made = []
    yield lambda threads: made.append(Jobs(threads)) or made[-1]
    for each in made:
        each.queue.close()
        for end in each.ends.values():
            end.release()
        each.queue.join()


def test_owners_with_backlogs_leave_threads_for_other_tasks_and_other_owners(make_jobs):
    work = make_jobs(8)
    for pk in range(10):
        work.add("read", 1, pk)
    work.add("tailor", 1, 0)
    assert work.running() == [("read", 1, 0), ("read", 1, 1), ("tailor", 1, 0)]
    for owner_id in range(2, 8):
        for pk in range(10):
            work.add("read", owner_id, pk)
    assert [owner_id for _, owner_id, _ in work.running()] == [1, 1, 2, 3, 4, 5, 6, 1]


def test_owners_take_turns_at_a_full_queue(make_jobs):
    work = make_jobs(1)
    work.add("read", 9, 0)
    for owner_id in (1, 2, 3):
        for pk in range(3):
            work.add("read", owner_id, pk)
    for end in work.ends.values():
        end.release()
    eventually(lambda: len(work.started) == 10)
    assert [job.owner_id for job in work.started[1:]] == [1, 2, 3] * 3


def test_a_job_waits_at_most_once_and_never_runs_beside_itself(make_jobs):
    work = make_jobs(8)
    assert [work.add("embed", 1, 1) for _ in range(4)] == [True, True, False, False]
    assert work.running() == [("embed", 1, 1)]
    work.end("embed", 1, 1)
    assert eventually(lambda: len(work.started) == 2)


def test_one_owners_full_queue_refuses_no_other_owner(make_jobs, monkeypatch):
    monkeypatch.setattr(job_queues, "MAX_WAITING", 2)
    work = make_jobs(1)
    assert [work.add("read", 1, pk) for pk in range(4)] == [True, True, True, False]
    assert work.add("read", 2, 0)


def test_a_job_that_fails_gives_its_thread_back(make_jobs, caplog):
    work = make_jobs(1)
    work.queue.add(Job("bad", 1), lambda: 1 / 0)
    work.add("read", 1, 1)
    assert eventually(lambda: work.started) and "bad failed" in caplog.text


def test_a_sweep_sends_no_job_that_its_worker_has_and_a_write_may_repeat_a_running_one(
    make_jobs, monkeypatch
):
    work, sent = make_jobs(1), []
    monkeypatch.setattr(job_queues, "ALL", [work.queue])
    monkeypatch.setattr("celery.Celery.send_task", lambda app, task, ids, **_: sent.append(ids[1]))
    monkeypatch.setattr("django.db.transaction.on_commit", lambda send: send())
    work.add("read", 1, 1)
    work.add("read", 1, 2)
    for sender, expected in [(SimpleNamespace(), [3]), (SimpleNamespace(job_queue=work.queue), [1, 3])]:
        sent.clear()
        monkeypatch.setattr(jobs, "current_task", sender)
        for pk in (1, 2, 3):
            jobs.enqueue("read", 1, pk)
        assert sent == expected


def test_a_sweep_goes_on_after_a_failed_statement_but_not_without_its_database(db, monkeypatch, caplog):
    connection.ensure_connection()
    with jobs.log_failure("session", 7):
        raise OperationalError
    assert "failed at session 7" in caplog.text
    monkeypatch.setattr(connection, "is_usable", lambda: False)
    with pytest.raises(OperationalError), jobs.log_failure("session", 8):
        raise OperationalError
