from datetime import timedelta

import pytest
from django.utils import timezone

from serving import tasks
from serving.background import preferences, questions, runs, worker


class Clock:
    def __init__(self):
        self.now = timezone.now().replace(hour=12, minute=0)

    def passes(self, **span):
        self.now += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """Rows that are stamped by a field's default still get the real time."""
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


def configure(owner, soul, on=True, quiet=(None, None), daily_cap=3):
    preferences.configure(owner, soul, on=on, quiet_from=quiet[0], quiet_until=quiet[1], daily_cap=daily_cap)


@pytest.fixture
def on(owner, soul):
    configure(owner, soul)


def work():
    """What a worker does in one minute."""
    worker.sweep()
    for run in list(runs.list_claimable()):
        tasks.unprompted.run(run.owner_id, run.pk)


def answered(agent, soul, question):
    run = questions.ask(agent, soul, question)
    work()
    run.refresh_from_db()
    return run
