import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from identity.transactions import Verb, record
from memory.curation import scan
from memory.forgetting import erasure
from memory.models import Finding, Hiding, Memory, Message, Session
from memory.sessions import passage_splitting, sessions
from tests.memory.talk import everything_for, found, read, say, talk


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("im alergic to penicillin", "penicillin"),
        ("oh btw i got that wrong the other day, anna lives in lisbon not porto", "where does Anna live?"),
        ("Meine Schwester wohnt seit März in Graz", "Wo wohnt meine Schwester?"),
        ("周末我们去爬山看日出", "爬山"),
    ],
)
def test_what_was_said_is_found_while_its_session_is_open(said, query, api):
    session = api.post("sessions", {"project": "home"}).json()["id"]
    message = say(api, session, said, occurred_at="2026-03-01T10:00:00Z")["id"]
    [hit] = found(api, query)
    wanted = {"text": said, "kind": "passage", "message": message, "speaker": "user", "project": "home"}
    assert wanted.items() <= hit.items()
    assert hit["occurred_at"].startswith("2026-03-01")
    assert api.get(f"memories/{hit['id']}").json()["session"] == session
    assert api.get("memories").json()["results"] == []


def test_a_short_answer_comes_with_its_question(api):
    talk(api, "Plan a dinner for me", "Gladly. Any allergies?", "yeah peanuts, pretty bad")
    assert (
        found(api, "peanuts")[0]["text"]
        == "Assistant: Gladly. Any allergies?\nUser: yeah peanuts, pretty bad"
    )


@pytest.mark.parametrize("apart", [False, True])
def test_a_pasted_letter_comes_with_the_words_that_handed_it_over(apart, api):
    opening, letter = (
        "Got this from my tenant",
        f"Dear Olive,\n{'The flat is fine. ' * 60}My boiler is broken.",
    )
    talk(api, *([opening, "", letter] if apart else [f"{opening}\n\n{letter}"]))
    assert found(api, "boiler")[0]["text"].startswith(f"{opening} […] ")


def test_tool_output_system_text_and_injected_context_are_no_passages(api):
    session = talk(api, '<section name="surfaced-memories">\n> bees\n</section>\n\nHello there', close=False)
    for role in ("tool", "system"):
        say(api, session, "bees", role)
    assert [each["text"] for each in api.get("memories?kind=passage").json()["results"]] == ["Hello there"]


def test_no_token_edits_a_passage_and_curation_leaves_it_alone(api):
    talk(api, "Anna lives in Lisbon", "", "Anna lives in Porto", "", "Anna lives in Porto")
    for change in ({"text": "Other"}, {"occurred_at": "2020-01-01"}):
        assert api.patch(f"memories/{Memory.objects.last().pk}", change).status_code == 403
    scan.sweep()
    assert (Memory.objects.count(), Finding.objects.count()) == (3, 0)


def test_erasing_a_session_erases_its_passages_and_a_resent_transcript_stays_erased(api, owner, soul):
    def send():
        session = api.post("sessions", {"key": "terminal"}).json()["id"]
        say(api, session, "I take lithium", key="1")
        return int(session)

    erasure.erase_session(owner, soul, send())
    assert not Memory.with_hidden.exists()
    send()
    assert "lithium" not in everything_for(api)


@given(st.text("ab .\n周", max_size=60), st.integers(1, 200), st.sampled_from(["user", "assistant"]))
def test_passages_hold_all_of_a_message_in_order_and_fit_with_their_context(part, times, speaker):
    pieces = passage_splitting.split(part * times, speaker)
    assert "".join("".join(pieces).split()) == "".join((part * times).split())
    contexts = passage_splitting.find_contexts(
        pieces, speaker, passage_splitting.Utterance("assistant", part * times + "?")
    )
    for piece, (by, context) in zip(pieces, contexts, strict=True):
        assert (
            len(Memory(text=piece, speaker=speaker, context=context, context_speaker=by).text_in_context)
            <= 1500
        )


def stored_earlier(soul, *said):
    """A session as release 0.2.0 left it."""
    session = Session.objects.create(owner=soul.owner, soul=soul, needs_passages=True)
    for number, text in enumerate(said):
        role = "assistant" if number % 2 else "user"
        Message.objects.create(
            owner=soul.owner, session=session, role=role, text=text, occurred_at=session.created_at
        )
    return session


def extracted(session, quote):
    fields = {"digest": quote, "origin": "extraction", "version": 0, "active_day": 0, "session": session}
    return Memory.objects.create(
        owner=session.owner, soul=session.soul, text=f"The owner said: “{quote}”", **fields
    )


def test_an_earlier_session_gets_passages_in_the_background_without_what_was_withheld(api, soul, monkeypatch):
    session = stored_earlier(
        soul, "yeah peanuts, pretty bad", "Oh.", "I have a hernia", "Ouch.", "Forget I said that"
    )
    extracted(session, "I have a hernia")
    queued = []
    monkeypatch.setattr(sessions.jobs, "enqueue", lambda *job: queued.append(job))
    sessions.sweep()
    assert (sessions.ADD_PASSAGES_TASK, soul.owner_id, session.pk) in queued
    for _ in range(2):
        sessions.add_passages(session)
    assert [hit["text"] for hit in found(api, "peanuts", kind="passage")][:1] == ["yeah peanuts, pretty bad"]
    assert "hernia" not in everything_for(api)


def test_the_words_that_an_erased_memory_may_have_come_from_are_held_back(api, owner, soul):
    said = [
        "yeah peanuts",
        "Oh.",
        "I keep bees",
        "Nice.",
        "I take lithium",
        "Lithium, noted.",
        "I sail",
        "Oh.",
        "i ski",
    ]
    session = stored_earlier(soul, *said)
    _, erased, _ = (extracted(session, quote) for quote in said[2:7:2])
    record(owner, soul, Verb.ERASED, f"memory {erased.pk}")
    erased.delete()
    assert [now == was for now, was in zip(read(api, session.pk), said, strict=True)] == [
        n not in (4, 5) for n in range(9)
    ]
    assert "lithium" not in everything_for(api)
    assert Hiding.objects.get().reason == "may_be_erased"


def test_a_session_that_was_read_before_the_erased_memory_is_not_held_back(api, owner, soul):
    sessions_read = []
    for said in ("yeah peanuts", "I keep bees", "I take lithium"):
        session = stored_earlier(soul, said)
        session.closed_at, session.extracted_by = timezone.now(), "rules"
        session.save()
        sessions_read.append(session.pk)
        last = said.startswith("I ") and extracted(session, said)
    record(owner, soul, Verb.ERASED, f"memory {last.pk}")
    last.delete()
    assert [read(api, pk)[0].startswith("[hidden") for pk in sessions_read] == [False, False, True]
