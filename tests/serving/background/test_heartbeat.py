import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import time, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from identity import scope
from identity.actors import Actor
from identity.errors import Forbidden, Invalid, NotFound
from identity.models import AuditEntry, User
from identity.proposals import proposals
from identity.souls import goals, souls
from memory import reminders
from memory.curation import findings
from serving.background import heartbeat, preferences, runs
from serving.background import worker as working
from serving.models import Run
from tests.language_models import completion
from tests.memory.stories import raised
from tests.serving.background.conftest import configure, work


def messages():
    return list(Run.objects.filter(state="done").order_by("pk").values_list("text", flat=True))


def test_it_is_off_until_the_owner_switches_it_on_and_the_log_says_so(owner, agent, admin, soul):
    reminders.add(owner, soul, "Call Marta")
    work()
    for stranger, refusal in [
        (agent, Forbidden),
        (Actor(owner.user, job="job"), Forbidden),
        (admin, NotFound),
    ]:
        with pytest.raises(refusal):
            configure(stranger, soul)
    assert messages() == []
    for _ in range(2):
        configure(owner, soul)
    work()
    assert len(messages()) == 1
    assert [str(entry) for entry in AuditEntry.objects.filter(verb="soul.unprompted")] == [
        "olive switched unprompted work on (no quiet hours, at most 3 messages a day)"
    ]
    assert not preferences.get(owner, souls.copy(owner, soul, "Twin")).on


@pytest.mark.parametrize(
    "terms", [{"quiet": (time(0), None)}, {"quiet": (time(0), time(0))}, {"daily_cap": 0}, {"daily_cap": 25}]
)
def test_terms_that_make_no_sense_are_refused(owner, soul, terms):
    with pytest.raises(Invalid):
        configure(owner, soul, **terms)


def test_all_news_is_one_message_and_is_told_once(on, clock, owner, agent, soul):
    goals.add(owner, soul, "Move house")
    goals.add(owner, soul, "Learn Greek", status="deferred")
    clock.passes(days=14)
    goals.add(owner, soul, "Fresh goal")
    reminders.add(owner, soul, "Marta's <party> & gift")
    reminders.add(owner, soul, "Later today", clock.now + timedelta(hours=1))
    proposals.propose(agent, soul, "instructions.md", "New", 1, "Why")
    raised(owner, soul)
    work()
    work()
    [message] = messages()
    for told in ("Marta's <party> & gift", "Move house", "instructions.md", "1 new thing to tidy up"):
        assert told in message
    for untold in ("Greek", "Fresh", "Later", "green tea"):
        assert untold not in message
    clock.passes(hours=1)
    work()
    assert messages()[1:] == [f"Reminder, due {clock.now.day} {clock.now:%B}: Later today"]


def test_a_goal_is_news_each_time_that_it_goes_stale(on, clock, owner, soul):
    goal = goals.add(owner, soul, "Move house")
    for days, count in [(13, 0), (1, 1), (30, 1)]:
        clock.passes(days=days)
        work()
        assert len(messages()) == count
    goals.update(owner, soul, goal.pk, next_step="Pack")
    clock.passes(days=14)
    work()
    assert len(messages()) == 2


def test_a_pile_is_counted_and_not_told_again(on, owner, soul):
    for number in range(8):
        reminders.add(owner, soul, f"Chore {number}")
    work()
    work()
    [message] = messages()
    assert (message.count("Chore"), message.endswith("3 more reminders are due.")) == (5, True)


def test_curation_alone_wakes_it_once_a_day(on, clock, owner, agent, soul):
    *_, finding = raised(owner, soul)
    work()
    findings.judge(agent, soul, finding.pk, "merge")
    work()
    assert len(messages()) == 1
    clock.passes(days=1)
    work()
    assert "tidied up without you" in messages()[1]


@pytest.mark.parametrize(
    ("quiet", "hour", "speaks"),
    [
        ((22, 8), 21, True),
        ((22, 8), 22, False),
        ((22, 8), 3, False),
        ((22, 8), 8, True),
        ((0, 6), 0, False),
        ((13, 15), 14, False),
        ((13, 15), 23, True),
    ],
)
def test_quiet_hours_follow_the_owners_clock_and_only_delay(clock, owner, soul, quiet, hour, speaks):
    User.objects.update(time_zone="Asia/Tokyo")
    configure(owner, soul, quiet=[time(each) for each in quiet])
    clock.now = clock.now.replace(hour=(hour - 9) % 24)
    reminders.add(owner, soul, "Call")
    work()
    assert len(messages()) == speaks
    clock.passes(hours=12)
    work()
    assert len(messages()) == 1


def test_the_cap_holds_news_until_the_owners_next_day(clock, owner, soul):
    User.objects.update(time_zone="Asia/Tokyo")
    configure(owner, soul, daily_cap=1)
    for text, hours, count in [("One", 0, 1), ("Two", 2, 1), ("Three", 1, 2)]:
        clock.passes(hours=hours)
        reminders.add(owner, soul, text)
        work()
        assert len(messages()) == count
    assert messages()[1].count("Reminder") == 2


def test_nothing_runs_for_an_archived_soul_or_an_inactive_owner(on, owner, soul):
    reminders.add(owner, soul, "Call")
    souls.set_archived(owner, soul, True)
    work()
    souls.set_archived(owner, soul, False)
    User.objects.update(is_active=False)
    work()
    assert not Run.objects.exists()


def test_the_model_words_news_and_is_not_called_without_any(on, endpoint, owner, soul):
    endpoint.route("batch")
    endpoint.says(completion("Do call Marta.", usage=(90, 10)))
    work()
    assert endpoint.requests == []
    reminders.add(owner, soul, "Call Marta")
    work()
    work()
    [request], run = endpoint.requests, Run.objects.get()
    assert json.loads(request["messages"][1]["content"])["news"] == [run.given]
    assert (run.text, run.model, run.calls, run.tokens) == ("Do call Marta.", "scripted", 1, 100)


def test_silence_spares_the_cap_but_has_a_limit_of_its_own(clock, endpoint, owner, soul, monkeypatch):
    monkeypatch.setattr(heartbeat, "MAX_SILENCES_PER_DAY", 2)
    configure(owner, soul, daily_cap=1)
    endpoint.route("batch")
    endpoint.says("SILENT", "**Silent.**\nIt is routine.", "Silent Night is on tonight.")
    for number in range(3):
        reminders.add(owner, soul, f"Chore {number}")
        work()
        work()
    assert (messages(), len(endpoint.requests)) == ([], 2)
    clock.passes(days=1)
    work()
    assert messages() == ["Silent Night is on tonight."]


@pytest.mark.parametrize("reply", [429, "", "word " * 500, completion("Do", "length")], ids=range(4))
def test_when_the_model_fails_the_digest_is_the_message(on, endpoint, owner, soul, reply):
    endpoint.route("batch")
    endpoint.says(reply)
    reminders.add(owner, soul, "Call Marta")
    work()
    run = Run.objects.get()
    assert (run.text, run.by_model) == (run.given, False)
    assert run.note.endswith("So you got the plain list.")


@pytest.fixture
def claimed(on, clock, endpoint, owner, soul):
    """A heartbeat whose worker has gone quiet."""
    endpoint.route("batch")
    endpoint.says("Do call Marta.")
    reminders.add(owner, soul, "Call Marta")
    working.sweep()
    return runs.claim(Run.objects.get().pk)


def test_a_crashed_run_is_taken_over_and_its_late_answer_is_not_taken(claimed, clock):
    work()
    assert messages() == []
    clock.passes(minutes=4)
    second = runs.claim(claimed.pk)
    with pytest.raises(runs.RunEnded):
        runs.finish(claimed, "Late")
    clock.passes(minutes=4)
    work()
    assert (messages(), Run.objects.get().note) == ([second.given], runs.INTERRUPTED)


def test_news_survives_being_switched_off_midway(claimed, owner, soul):
    configure(owner, soul, on=False)
    with pytest.raises(runs.RunEnded):
        runs.finish(claimed, "Late")
    configure(owner, soul)
    work()
    assert messages() == ["Do call Marta."]


def test_a_delayed_run_keeps_quiet_hours(claimed, clock, owner, soul):
    configure(owner, soul, quiet=(time(13), time(14)))
    for told in ([], ["Do call Marta."]):
        clock.passes(hours=1)
        work()
        assert messages() == told


@pytest.mark.parametrize("reply", ["Do call Marta.", 500])
def test_an_answer_that_comes_in_quiet_hours_waits_for_their_end(clock, endpoint, owner, soul, reply):
    def slowly(request):
        clock.passes(hours=1)
        return reply

    configure(owner, soul, quiet=(time(13), time(14)))
    endpoint.route("batch")
    endpoint.says(slowly, "Do call Marta.")
    reminders.add(owner, soul, "Call Marta")
    for told in ([], ["Do call Marta."]):
        work()
        assert messages() == told
        clock.passes(hours=1)


def test_workers_that_sweep_at_once_ask_and_tell_once(transactional_db, on, endpoint, owner, soul, caplog):
    endpoint.route("batch")
    endpoint.says("Do call Marta.")
    reminders.add(owner, soul, "Call Marta", timezone.now())
    together = threading.Barrier(3)

    def worker(_):
        try:
            together.wait()
            working.sweep()
            together.wait()
            with scope.owner(owner.user.pk):
                working.attempt(Run.objects.get().pk)
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(worker, range(3)))
    assert (messages(), len(endpoint.requests), caplog.text) == (["Do call Marta."], 1, "")
