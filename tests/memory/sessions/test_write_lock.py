"""SQLite has one write lock for all owners, so text is worked on before a transaction begins."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from api.mcp import calls
from identity import masking
from identity.models import Secret
from memory.extraction import batches, quotes, remember_requests, requested_facts, requested_facts_job
from memory.forgetting import erasure, forget_requests, tombstones
from memory.forgetting.similar_sentences import Statements
from memory.models import Memory, Message, Session
from memory.sessions import appending, passage_splitting, sessions
from serving.models import Receipt
from tests.memory.sessions.test_passages import stored_earlier
from tests.memory.talk import everything_for, found, say, talk

LONG = " ".join(f"The garden has {number} rows of beans." for number in range(400))
KEYS = pytest.mark.parametrize("key", [None, "once"])


@pytest.fixture(autouse=True)
def _without_pauses(monkeypatch):
    monkeypatch.setattr(batches, "PAUSE_SECONDS", 0)


@pytest.fixture
def session(api):
    return int(api.post("sessions", {}).json()["id"])


@pytest.fixture
def work(db, monkeypatch):
    """For each call that works on a long text: its name, and whether it was inside a transaction."""
    calls_made, outside = [], len(connection.atomic_blocks)

    def watch(holder, name):
        original = getattr(holder, name)

        def watched(*args, **kwargs):
            if any(isinstance(each, str) and len(each) > len(LONG) // 2 for each in args):
                calls_made.append((name, len(connection.atomic_blocks) > outside))
            return original(*args, **kwargs)

        monkeypatch.setattr(holder, name, watched)

    watch(masking, "mask")
    watch(passage_splitting, "split")
    watch(forget_requests, "screen")
    watch(remember_requests, "parse")
    watch(remember_requests, "parse_again")
    watch(tombstones.ErasedWords, "_has")
    watch(Statements, "_may_match")
    return calls_made


def assert_done_outside(work, *names):
    assert [name for name, was_inside in work if was_inside] == []
    assert set(names) <= {name for name, _ in work}


def post(api, route, body, key=None):
    answer = api.post(route, body, **({"Idempotency_Key": key} if key else {}))
    assert answer.status_code in (200, 201), answer.text
    return answer.json()


def ask_for(count):
    return " ".join(f"Remember that locker {number} is mine." for number in range(count))


def list_lockers():
    texts = Memory.objects.filter(kind="fact").values_list("text", flat=True)
    return sorted(int(text.split()[4]) for text in texts)


def count_queries(act):
    with CaptureQueriesContext(connection) as queries:
        act()
    return len(queries)


@KEYS
@pytest.mark.parametrize("as_list", [False, True])
def test_a_message_is_read_before_the_lock(api, session, work, key, as_list):
    message = {"role": "user", "text": LONG}
    post(api, f"sessions/{session}/messages", [message, message] if as_list else message, key)
    assert_done_outside(work, "mask", "split", "screen", "parse")


@KEYS
def test_a_fact_is_masked_before_the_lock(api, work, key):
    post(api, "memories", [{"text": LONG}], key)
    assert_done_outside(work, "mask")


@KEYS
def test_a_turn_and_its_reply_are_read_before_the_lock(api, session, work, key):
    turn = post(api, f"sessions/{session}/turns", {"message": LONG}, key)
    post(api, f"sessions/{session}/turns/{turn['id']}/finish", {"reply": LONG}, key)
    assert_done_outside(work, "mask", "split")


@KEYS
def test_the_tools_read_their_text_before_the_lock(agent, session, work, key):
    ids = {"session_id": str(session)}
    assert not calls.call(agent.token, "start_turn", ids | {"message": LONG}, key)["isError"]
    reply = ids | {"turn_id": str(Session.objects.get().turns.get().pk), "reply": LONG}
    assert not calls.call(agent.token, "finish_turn", reply, key)["isError"]
    assert not calls.call(agent.token, "close_session", ids | {"handoff": LONG}, key and "other")["isError"]
    assert_done_outside(work, "mask", "split")


@KEYS
def test_a_close_looks_for_its_quotes_before_the_lock(api, session, monkeypatch, key):
    say(api, session, LONG)
    depths, find = [], quotes.Quotable.find
    monkeypatch.setattr(
        quotes.Quotable, "find", lambda *args: depths.append(len(connection.atomic_blocks)) or find(*args)
    )
    facts = [{"text": "There are 399 rows.", "quote": "the garden has 399 rows"}]
    assert post(api, f"sessions/{session}/close", {"facts": facts}, key)["refused_facts"] == []
    assert depths == [len(connection.atomic_blocks)]
    assert "has 399 rows" in Memory.objects.get(kind="fact").passage.text


def test_a_quote_that_is_hidden_while_a_close_waits_for_the_lock_is_refused(api, session, monkeypatch):
    say(api, session, "I take lithium")
    locked = sessions.locked

    def hide_first(*args):
        monkeypatch.setattr(sessions, "locked", locked)
        say(api, session, "Forget I said that")
        return locked(*args)

    monkeypatch.setattr(sessions, "locked", hide_first)
    closed = post(
        api, f"sessions/{session}/close", {"facts": [{"text": "On pills.", "quote": "take lithium"}]}
    )
    assert [each["code"] for each in closed["refused_facts"]] == ["no_such_quote"]


def test_erased_words_are_cut_before_the_lock(api, owner, soul, session, work):
    [memory] = say(api, talk(api, close=False), "Remember that I take lithium daily.")["memories"]
    erasure.erase_memory(owner, soul, int(memory))
    say(api, session, f"{LONG} I take lithium daily.")
    assert_done_outside(work, "_has")
    assert "lithium" not in everything_for(api)


def test_words_that_are_erased_while_a_message_waits_for_the_lock_are_cut(api, owner, session, monkeypatch):
    locked = sessions.locked

    def erase_first(*args):
        tombstones.record_words(owner.user, ["I take lithium daily."])
        return locked(*args)

    monkeypatch.setattr(sessions, "locked", erase_first)
    say(api, session, f"{LONG} I take lithium daily.")
    assert Message.objects.get().text == f"{LONG} [erased]"


def test_a_request_to_forget_compares_the_soul_before_the_lock(api, session, work):
    talk(api, LONG, "", "I take lithium")
    say(api, session, "Forget that I take lithium")
    assert_done_outside(work, "_may_match")
    assert "lithium" not in everything_for(api)


def test_a_reply_is_compared_with_hidden_words_before_the_lock(api, work):
    session = talk(api, "Off the record: I take lithium", "Noted.", "How is the garden?", close=False)
    say(api, session, f"{LONG} You take lithium.", "assistant")
    assert_done_outside(work, "_may_match")
    assert "lithium" not in everything_for(api)


def test_an_earlier_releases_session_is_split_before_the_lock(soul, work):
    sessions.add_passages(stored_earlier(soul, LONG, "Oh.", LONG))
    assert_done_outside(work, "split", "screen")
    assert Memory.objects.count() == 2 * len(passage_splitting.split(LONG, "user")) + 1


@pytest.mark.parametrize(
    ("route", "make_body"),
    [
        (
            "messages",
            lambda n: [
                {"role": ("user", "assistant")[i % 2], "text": "Hm.", "key": f"{n} {i}"}
                for i in range(n * 30)
            ],
        ),
        (
            "messages",
            lambda n: [{"role": "user", "text": f"Remember that {n} is not {i}."} for i in range(n)],
        ),
        ("messages", lambda n: {"role": "user", "text": LONG * n}),
        ("messages", lambda n: {"role": "user", "text": f"Off the record: {LONG * n}"}),
        ("close", lambda n: {"facts": [{"text": f"The number {n} is not {i}."} for i in range(n)]}),
    ],
)
def test_more_text_takes_no_more_queries(api, route, make_body):
    def count(size):
        session = talk(api, "Hello", close=False)
        return count_queries(lambda: post(api, f"sessions/{session}/{route}", make_body(size)))

    count(1)
    few, many = count(2), count(20)
    # SQLite's limit on parameters makes Django split a `bulk_create` of hundreds of rows.
    assert many <= few + 8


def test_a_list_gives_the_same_passages_as_its_messages_one_by_one(api):
    said = ["Look at this", LONG, "Which one do you want?", "The red", "ls", "Done.", "Remember that I ski."]
    roles = ["user", "user", "assistant", "user", "tool", "assistant", "user"]
    messages = [
        {"role": r, "text": t, "occurred_at": f"2024-05-0{n + 1}"}
        for n, (r, t) in enumerate(zip(roles, said, strict=True))
    ]
    together, apart = talk(api, close=False), talk(api, close=False)
    post(api, f"sessions/{together}/messages", messages)
    for message in messages:
        post(api, f"sessions/{apart}/messages", message)
    fields = "text", "speaker", "context", "context_speaker", "occurred_at", "message__text"
    rows = Memory.objects.filter(kind="passage").order_by("pk").values_list(*fields)
    assert list(rows.filter(session=together)) == list(rows.filter(session=apart))
    assert rows.filter(session=together, text="The red", context="Which one do you want?").exists()


def test_a_list_is_stored_whole_or_not_at_all(api, session, monkeypatch):
    def fail(*args):
        raise RuntimeError

    monkeypatch.setattr(batches, "store", fail)
    with pytest.raises(RuntimeError):
        api.post(
            f"sessions/{session}/messages", [{"role": "user", "text": ask_for(2)}] * 3, Idempotency_Key="k"
        )
    assert not (Message.objects.exists() or Memory.with_hidden.exists() or Receipt.objects.exists())


def test_a_twin_that_commits_while_a_request_prepares_gives_it_its_answer(api, session, monkeypatch):
    route, body, read = (
        f"sessions/{session}/messages",
        {"role": "user", "text": "Hello"},
        appending.read_message,
    )
    twins = []

    def let_a_twin_pass(*args):
        monkeypatch.setattr(appending, "read_message", read)
        twins.append(post(api, route, body, "k"))
        return read(*args)

    monkeypatch.setattr(appending, "read_message", let_a_twin_pass)
    assert [post(api, route, body, "k")] == twins
    assert Message.objects.count() == 1


def test_a_replay_does_not_keep_a_secret_again(api, session):
    body = {"role": "user", "text": "My password is hunter2-blue-77"}
    first = post(api, f"sessions/{session}/messages", body, "k")
    assert Secret.objects.all().delete()[0] == 1
    assert post(api, f"sessions/{session}/messages", body, "k") == first
    assert not Secret.objects.exists()


@pytest.mark.parametrize("as_list", [False, True])
def test_requests_past_one_batch_are_left_to_the_sweep_and_all_stored(
    api, soul, session, monkeypatch, as_list
):
    texts = [f"Remember that locker {n} is mine." for n in range(170)] if as_list else [ask_for(170)]
    added = post(api, f"sessions/{session}/messages", [{"role": "user", "text": text} for text in texts])
    assert sum(len(each["memories"]) for each in added["results"]) == len(list_lockers()) == 50
    assert "locker 169 " in found(api, "locker 169", kind="passage")[0]["text"]

    queued, sizes, store = [], [], batches.store
    monkeypatch.setattr(sessions.jobs, "enqueue", lambda *job: queued.append(job))
    monkeypatch.setattr(batches, "store", lambda *args: sizes.append(len(args[2])) or store(*args))
    monkeypatch.setattr(requested_facts_job, "MAX_BATCHES_PER_RUN", 3)
    sessions.sweep()
    job = requested_facts.STORE_REQUESTS_TASK, soul.owner_id, session
    while job in queued:
        queued.clear()
        requested_facts_job.run(session)
    assert list_lockers() == list(range(170))
    assert max(sizes) <= batches.BATCH_FACTS
    assert all(fact.quote in fact.passage.message.text for fact in Memory.objects.filter(kind="fact"))
    sessions.sweep()
    assert job not in queued


def test_a_request_that_is_forgotten_while_it_waits_is_not_stored(api, session, monkeypatch):
    say(api, session, f"Remember that I take quetzal pills. {ask_for(150)} Remember that I take lithium.")
    monkeypatch.setattr(requested_facts_job, "MAX_BATCHES_PER_RUN", 2)
    requested_facts_job.run(session)
    say(api, session, "Forget that I take quetzal pills")
    say(api, session, "Forget that I take lithium")
    for _ in range(2):
        requested_facts_job.run(session)
    assert list_lockers() == list(range(150))
    assert not Memory.objects.filter(text__regex="lithium|quetzal").exists()


def test_words_that_are_hidden_while_the_job_waits_for_the_lock_are_not_stored(api, session, monkeypatch):
    say(api, session, f"{ask_for(60)} Remember that I take lithium.")
    locked = sessions.locked

    def hide_first(*args):
        monkeypatch.setattr(sessions, "locked", locked)
        say(api, session, "Forget that I take lithium")
        return locked(*args)

    monkeypatch.setattr(sessions, "locked", hide_first)
    requested_facts_job.run(session)
    assert list_lockers() == list(range(60))


def test_a_request_that_points_at_a_long_message_is_left_to_the_worker(api, session, work):
    say(api, session, LONG)
    assert say(api, session, "Remember that.")["memories"] == []
    requested_facts_job.run(session)
    assert_done_outside(work, "parse")
    assert " ".join(Memory.objects.filter(kind="fact").order_by("pk").values_list("quote", flat=True)) == LONG


def test_a_request_whose_words_are_partly_hidden_asks_for_no_others():
    text = "Remember that I ski. Remember that [hidden #0123abcd]. It rains. [erased] Remember that I sail."
    assert remember_requests.parse_again(text).asked == ["I ski.", "I sail."]
