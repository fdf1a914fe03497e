import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core import serializers
from django.db import connection
from django.utils import timezone

from api.mcp import calls
from identity import scope
from identity.accounts import tokens
from identity.souls import souls
from memory.forgetting import erasure
from memory.models import Message, Session
from memory.sessions import sessions
from serving import turns
from serving.models import Receipt, Surfacing, Turn
from tests.api.test_mcp_tools import Caller
from tests.conftest import FILES, Api
from tests.serving.turns.conftest import SISTER, Talk

ASKED = "Where does my sister live?"
OVER = timedelta(seconds=-1)


@pytest.fixture
def other(owner, soul):
    return Talk(owner, soul)


def test_a_turn_over_rest_stores_both_sides_and_credits_once(api, known, talk, outsider):
    answer = api.post(f"sessions/{talk.id}/turns", {"message": ASKED})
    turn, sister = answer.json(), str(known[0].pk)
    assert (answer.status_code, list(turn)) == (
        201,
        ["id", "query", "effort", "memories", "context", "digest"],
    )
    assert turn["memories"] == [
        {"id": sister, "text": SISTER, "kind": "fact", "message": None, "speaker": None, "project": ""}
    ]
    assert f"Memory {sister}, stored " in turn["context"]
    known[0].refresh_from_db()
    assert known[0].citations == 0

    foreign = Api(tokens.issue(outsider, souls.create(outsider, "Kite", FILES), "t"))
    theirs = foreign.post("memories", {"text": "Theirs."}).json()["id"]
    route = f"sessions/{talk.id}/turns/{turn['id']}/finish"
    body = {"reply": "In Porto.", "cited": [sister, sister, theirs, "nonsense", "9" * 30]}
    assert foreign.post(route, body).status_code == 404
    assert foreign.post(f"sessions/{talk.id}/turns", {"message": "go on"}).status_code == 404
    for _ in range(2):
        expected = {"id": turn["id"], "cited": [sister], "unknown": [theirs, "nonsense", "9" * 30]}
        assert api.post(route, body).json() == expected
    known[0].refresh_from_db()
    assert (known[0].citations, talk.messages) == (1, [ASKED, "In Porto."])


def test_bad_requests_store_nothing(owner, soul, api, talk):
    reader = Api(tokens.issue(owner, soul, "reader", read_only=True))
    assert reader.post(f"sessions/{talk.id}/turns", {"message": "hi"}).status_code == 403
    for body in ({}, {"message": " "}, {"message": "a\0"}, {"message": ["hi"]}):
        assert api.post(f"sessions/{talk.id}/turns", body).status_code == 400
    assert api.post(f"sessions/{talk.id}/turns/7/finish", {"reply": "x"}).status_code == 404
    assert talk.messages == []


def test_a_message_is_redacted_and_its_request_to_remember_is_kept(soul, talk, other):
    turn = talk.start("Remember that my locker is number 52. My key is sk-ant-api03-" + "aB3" * 15)
    assert "aB3" not in turn.message.text + turn.query
    talk.finish(turn)
    assert "52" in other.say("Which locker is mine?")[0]


@pytest.mark.parametrize("headers", [{}, {"Idempotency_Key": "k"}])
def test_a_second_turn_is_busy_and_its_message_is_stored_once(api, talk, other, headers):
    first = other.start("first")
    for _ in range(2):
        busy = api.post(f"sessions/{talk.id}/turns", {"message": "second"}, **headers)
        assert (busy.status_code, busy.json()["error"]["code"], talk.messages) == (409, "busy", ["second"])
    assert f"Retry in {busy['Retry-After']} s" in busy.json()["error"]["message"]
    other.finish(first)
    assert api.post(f"sessions/{talk.id}/turns", {"message": "second"}, **headers).status_code == 201
    assert talk.messages == ["second"]


def test_the_same_words_said_again_later_are_another_message(talk):
    talk.say("yes", "a")
    talk.start("yes", lease=OVER)
    talk.start("no", lease=OVER)
    talk.start("yes")
    assert talk.messages == ["yes", "a", "yes", "no", "yes"]


def test_a_key_gives_the_first_turn_again(api, known, talk):
    first, again, different = (
        api.post(f"sessions/{talk.id}/turns", {"message": message}, Idempotency_Key="k")
        for message in (ASKED, ASKED, "else")
    )
    assert (again.json(), again["Idempotent-Replayed"]) == (first.json(), "true")
    assert (different.json()["error"]["code"], talk.messages) == ("idempotency_key_reused", [ASKED])


def test_a_crashed_turn_frees_the_lock_and_a_late_finish_keeps_its_reply(talk, other):
    crashed = talk.start("first", lease=OVER)
    running = other.start("second")
    assert not turns.renew(crashed)
    talk.finish(crashed, "late")
    talk.finish(crashed, "and more")
    assert talk.messages == ["first", "late", "and more"]
    assert turns.renew(running)
    with pytest.raises(turns.Busy):
        talk.start("third")
    turns.release(running)
    talk.start("third")


def test_a_close_frees_the_lock_even_if_the_session_opens_again(agent, soul, talk, other):
    first = talk.start("first")
    Session.objects.filter(pk=talk.id).update(active_at=timezone.now() - timedelta(days=1))
    sessions.sweep()
    sessions.add_message(agent, soul, talk.id, "user", "back")
    assert not turns.renew(first)
    other.start("second")


def test_each_soul_has_its_own_lock(owner, talk):
    talk.start("first")
    assert Talk(owner, souls.create(owner, "Kite", FILES)).start("second").held_until


def test_a_hook_locks_only_its_own_session_until_its_next_prompt(agent, soul, talk, other):
    first = talk.start("go", by_hook=True)
    other.start("go", by_hook=True)
    Talk(agent, soul).start("by REST")
    talk.start("go", by_hook=True)
    assert not turns.renew(first)
    assert talk.messages == ["go", "go"]


def test_a_hooks_turn_is_not_ended_from_outside(talk):
    talk.start("go", by_hook=True)
    with pytest.raises(turns.Busy):
        talk.start("by REST")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("crashed", [False, True])
def test_of_many_at_once_one_runs_and_no_message_is_lost(agent, soul, talk, known, crashed):
    if crashed:
        talk.start("before", lease=OVER)
    talks, gate = [talk] * 3 + [Talk(agent, soul) for _ in range(5)], threading.Barrier(8)

    def race(number):
        gate.wait()
        try:
            with scope.owner(soul.owner_id):
                return talks[number].start(f"{ASKED} {number}")
        except turns.Busy:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert len(list(filter(None, pool.map(race, range(8))))) == 1
    assert Message.objects.count() == 8 + crashed


def test_over_mcp_a_busy_turn_is_retried_without_naming_its_session(agent, known, other):
    first = other.start("first")
    busy = calls.call(agent.token, "start_turn", {"message": ASKED}, "k")
    assert busy["isError"]
    assert "Retry in 5 s" in busy["content"][0]["text"]
    other.finish(first)
    assert SISTER in calls.call(agent.token, "start_turn", {"message": ASKED}, "new")["content"][0]["text"]
    assert Message.objects.filter(text=ASKED).count() == 1


def test_over_mcp_a_key_gives_the_same_turn_in_the_same_session(secret, known):
    call = Caller(secret)
    turn, sister = call("start_turn", key="k", message=ASKED), str(known[0].pk)
    assert list(turn) == ["id", "query", "effort", "memories", "context", "digest", "session_id"]
    assert call("start_turn", key="k", message=ASKED) == turn
    assert "idempotency_key_reused" in call.refusal("start_turn", key="k", message="else")

    ids = {"session_id": turn["session_id"], "turn_id": turn["id"]}
    for _ in range(2):
        finished = call("finish_turn", key="f", reply="In Porto.", cited=[sister, "none"], **ids)
        assert finished == {"id": turn["id"], "cited": [sister], "unknown": ["none"]}
    assert list(Message.objects.values_list("session", "text")) == [
        (int(turn["session_id"]), text) for text in (ASKED, "In Porto.")
    ]


def test_a_finish_is_replayed_under_its_key(api, talk):
    route = f"sessions/{talk.id}/turns/{talk.start('first').pk}/finish"
    first, again = (api.post(route, {"reply": "Done."}, Idempotency_Key="k") for _ in range(2))
    assert (again.json(), again["Idempotent-Replayed"]) == (first.json(), "true")
    assert talk.messages == ["first", "Done."]


def test_erasing_leaves_no_text_in_turns(owner, soul, api, known, talk):
    def kept():
        return "".join(
            serializers.serialize("json", rows.objects.all()) for rows in (Turn, Surfacing, Receipt)
        )

    talk.say(ASKED)
    api.post(f"sessions/{talk.id}/turns", {"message": "go on"}, Idempotency_Key="k")
    assert "Porto" in kept()
    erasure.erase_memory(owner, soul, known[0].pk)
    assert "Porto" not in kept()
    erasure.erase_session(owner, soul, talk.id)
    assert kept() == "[]" * 3
