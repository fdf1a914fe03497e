from datetime import timedelta

import pytest
from django.utils import timezone

from identity.models import Goal
from identity.souls import goals
from memory.extraction import closed_sessions
from memory.models import Memory, Message, Session
from memory.sessions import sessions

KEY = "sk-abcdefghijklmnop1234567890"


@pytest.fixture
def route(api):
    return f"sessions/{api.post('sessions', {'key': 'abc'}).json()['id']}"


def say(api, route, text, role="user", **more):
    return api.post(f"{route}/messages", {"role": role, "text": text, **more})


def work():
    for pk in Session.objects.values_list("pk", flat=True):
        closed_sessions.run(pk)


def remembered():
    return list(Memory.objects.order_by("pk").values_list("text", flat=True))


def test_the_same_key_gives_the_same_session_and_no_key_a_new_one(api, route):
    api.post(f"{route}/close")
    again = api.post("sessions", {"key": "abc"})
    assert (again.status_code, f"sessions/{again.json()['id']}") == (200, route)
    assert api.post("sessions").json()["id"] != api.post("sessions", {"key": None}).json()["id"]
    assert len(api.get("sessions").json()["results"]) == 3
    assert api.get("sessions?key=abc").json()["results"] == [api.get(route).json()]


def test_a_close_is_in_the_next_bootstrap_with_no_worker_and_a_second_changes_nothing(api, route, soul):
    api.prompt()
    body = {
        "summary": "I planned the trip. It took long.",
        "handoff": "Book the ferry.",
        "goals": [{"title": "Go"}],
    }
    first = api.post(f"{route}/close", body).json()
    assert (first["status"], first["precis"], first["summary_by"]) == (
        "closed",
        "I planned the trip.",
        "agent",
    )
    api.post(f"sessions/{api.post('sessions').json()['id']}/close", {"handoff": "Pack."})
    prompt = api.prompt()
    assert "> I planned the trip. It took long." in prompt

    assert api.post(f"{route}/close", body).json() == api.post(f"{route}/close").json() == first
    assert (api.prompt(), Goal.objects.count()) == (prompt, 1)


def test_an_empty_session_leaves_the_bootstrap_and_its_cache_alone(api, route, soul):
    api.patch(route, {"handoff": "Book the ferry."})
    soul.refresh_from_db()
    stamp, empty = soul.stamp, api.post("sessions").json()["id"]
    assert api.post(f"sessions/{empty}/close", {"summary": " ", "handoff": ""}).json()["summary"] == ""
    say(api, route, "Hello")
    soul.refresh_from_db()
    assert (soul.stamp, "> Book the ferry." in api.prompt()) == (stamp, True)


def test_a_refused_goal_update_is_reported_and_loses_nothing_else(api, route, owner, soul):
    goal = goals.add(owner, soul, "Plan")
    updates = [
        {"id": "999"},
        {"id": str(goal.pk), "status": "done"},
        "junk",
        {"title": "x", "status": "no"},
        None,
    ]
    answer = api.post(f"{route}/close", {"handoff": "Book the ferry.", "goals": updates}).json()
    refused = [(item["index"], item["code"]) for item in answer["refused_goals"]]
    assert refused == [(0, "not_found"), (2, "invalid"), (3, "invalid"), (4, "invalid")]
    assert list(Goal.objects.values_list("title", "status")) == [("Plan", "done")]
    assert "Book the ferry." in api.prompt()


def test_what_arrives_after_a_close_is_kept_once(api, route):
    say(api, route, "I'm allergic to peanuts", key="1")
    api.post(f"{route}/close")
    work()
    say(api, route, "I'm allergic to peanuts", key="1")
    assert api.get(route).json()["status"] == "closed"
    say(api, route, "my sister Ana lives in Porto", key="2")
    assert api.get(route).json()["status"] == "open"
    api.post(f"{route}/close")
    api.patch(route, {"summary": "I heard of Ana.", "handoff": "Ask about Porto."})
    work()
    assert len(remembered()) == len(api.get(f"{route}/messages").json()["results"]) == 2
    assert "I heard of Ana." in api.prompt()
    assert "Ask about Porto." in api.prompt()


def test_only_a_quiet_session_closes_by_itself(api, route, settings):
    say(api, route, "We deploy on Fridays.")
    Session.objects.update(active_at=timezone.now() - timedelta(minutes=settings.SOULKEEP_QUIET_MINUTES))
    api.post("sessions")
    sessions.sweep()
    work()
    assert [session["status"] for session in api.get("sessions").json()["results"]] == ["open", "closed"]
    assert remembered() == ["We deploy on Fridays."]


def test_secrets_are_redacted_wherever_they_are_sent(api, route):
    say(api, route, f"Remember that the key is {KEY}")
    api.post(f"{route}/close", {"summary": f"I used {KEY}", "precis": KEY, "handoff": f"Use {KEY}"})
    api.post("reminders", {"text": f"Rotate {KEY}"})
    for shown in (route, f"{route}/messages", "memories", "reminders", "bootstrap"):
        assert KEY not in api.get(shown).text
        assert "[redacted key]" in api.get(shown).text


@pytest.mark.parametrize(
    ("where", "body", "status", "told"),
    [
        ("messages", {"role": "robot", "text": "Hi"}, 400, "Choose user"),
        ("messages", {"role": "user", "text": "a\0b"}, 400, "Null"),
        ("messages", {"role": "user", "text": " "}, 400, "empty"),
        ("messages", {"role": "user", "text": "x" * (2**20 + 1)}, 413, "1 MiB"),
        ("messages", {"role": "user", "text": "Hi", "occurred_at": "0001-01-01"}, 400, "Give a date"),
        ("close", {"summary": "Fine", "handoff": "x" * 16_385}, 413, "16 KiB"),
        ("close", {"precis": "x" * 201}, 400, "200"),
        ("close", [], 400, "dictionary"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause_and_changes_nothing(api, route, where, body, status, told):
    before, answer = api.get(route).json(), api.post(f"{route}/{where}", body)
    assert (answer.status_code, told in answer.json()["error"]["message"]) == (status, True)
    assert (api.get(route).json(), Message.objects.count()) == (before, 0)


def test_an_id_too_large_for_the_database_is_not_found(api):
    assert api.post(f"sessions/{10**30}/close").status_code == 404
    assert api.post(f"reminders/{10**30}/complete").status_code == 404
