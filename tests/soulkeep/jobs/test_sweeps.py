"""An idle sweep costs the same for any number of souls, and a bad row stops none."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from identity import scope
from identity.souls import souls
from memory.models import ActivityDay, Session
from memory.relationship import schedule
from memory.sessions import sessions
from serving.background import heartbeat, worker
from serving.models import Heartbeat
from soulkeep.celery import app
from tests.conftest import FILES, person
from tests.serving.background.conftest import configure


def add_soul(name, *, days=1, closes=True):
    owner = person(name)
    soul = souls.create(owner, name, FILES)
    configure(owner, soul)
    today = owner.user.today
    ActivityDay.objects.bulk_create(
        ActivityDay(owner=owner.user, date=today + timedelta(days=day)) for day in range(days)
    )
    session, _ = sessions.start(owner, soul)
    sessions.add_message(owner, soul, session.pk, "user", "I keep bees.")
    if closes:
        sessions.close(owner, soul, session.pk)
        Session.objects.update(reading_due_at=None)
    return soul


def fail_for(bad, work):
    def attempt(*arguments):
        if bad in arguments:
            raise ValueError
        return work(*arguments)

    return attempt


def test_an_idle_minute_makes_no_query_for_each_soul(db, settings):
    def count_queries():
        for _ in range(2):
            with scope.owner(None), CaptureQueriesContext(connection) as queries:
                for name in settings.CELERY_BEAT_SCHEDULE:
                    app.tasks[name]()
        return len(queries)

    app.loader.import_default_modules()
    add_soul("first")
    few = count_queries()
    for number in range(4):
        add_soul(f"other{number}", days=1 + 3 * number)
    assert count_queries() == few


def test_a_session_that_cannot_be_closed_leaves_no_other_open(db, monkeypatch, caplog):
    bad, good = add_soul("bad", closes=False), add_soul("good", closes=False)
    Session.objects.update(active_at=timezone.now() - timedelta(days=1))
    monkeypatch.setattr(sessions, "close", fail_for(bad, sessions.close))
    sessions.sweep()
    assert [session.soul for session in Session.objects.exclude(closed_at=None)] == [good]
    assert f"failed at session {bad.sessions.get().pk}" in caplog.text


def test_a_soul_whose_drafts_fail_keeps_no_others_from_coming_due(db, monkeypatch):
    bad, good = add_soul("bad", days=4), add_soul("good", days=4)
    monkeypatch.setattr(schedule, "mark_due_facets", fail_for(bad, schedule.mark_due_facets))
    schedule.sweep()
    assert [soul.facets.filter(due=True).count() for soul in (bad, good)] == [0, 1]


def test_a_heartbeat_that_fails_is_the_only_one_not_stamped(db, monkeypatch):
    bad, good = add_soul("bad"), add_soul("good")
    for soul in (bad, good):
        soul.reminders.create(owner=soul.owner, text="Feed the bees.", due_at=timezone.now(), by_owner=True)
    monkeypatch.setattr(heartbeat, "beat", fail_for(bad, heartbeat.beat))
    worker.sweep()
    assert [each.soul for each in Heartbeat.objects.exclude(checked_at=None)] == [good]
    assert (bad.runs.count(), good.runs.count()) == (0, 1)
