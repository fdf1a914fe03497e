import json

import pytest
from django.utils import timezone

from inference import errors
from memory.extraction import closed_sessions
from memory.models import Session
from memory.sessions import sessions
from tests.language_models import failure
from tests.memory.extraction.test_extraction import converse, finish


def summarising(request):
    given = json.loads(request["messages"][1]["content"])
    if "summary_so_far" not in given:
        return '{"facts": []}'
    heard = "".join(message["text"][0] for message in given["messages"])
    return json.dumps({"summary": given["summary_so_far"] + heard, "precis": "I listened."})


def test_without_a_summary_the_bootstrap_has_a_short_labelled_extract_at_once(api, agent, soul):
    middle = [f"This is the message with the number {number} in it." for number in range(20)]
    session = converse(agent, soul, "Hi!", "Help me to plan a week in Lisbon. " + "More. " * 500, *middle)
    closed = sessions.close(agent, soul, session.pk)[0]
    assert closed.precis == "“Help me to plan a week in Lisbon.”"
    prompt = api.prompt()
    assert "an extract, since nobody wrote a summary:\n> I had a conversation of 22 messages." in prompt
    assert (prompt.count("with the number"), "More." in prompt) == (1, False)


def test_a_long_or_resumed_session_is_summarised_in_parts_each_once(api, agent, soul, endpoint):
    endpoint.route("batch")
    endpoint.says(summarising)
    session = finish(agent, soul, converse(agent, soul, *(letter * 5000 for letter in "abcde")))
    assert (session.summary, session.precis, len(endpoint.requests)) == ("abcde", "I listened.", 6)
    api.prompt()
    sessions.add_message(agent, soul, session.pk, "user", "f")
    finish(agent, soul, session)
    assert "a language model's summary:\n> abcdef\n" in api.prompt()


def test_the_agents_own_summary_wins_even_if_it_comes_while_the_model_writes(
    agent, soul, endpoint, monkeypatch
):
    endpoint.route("batch")
    endpoint.says(summarising)
    session, complete = converse(agent, soul, "Hello"), closed_sessions.routes.complete_with_usage

    def slow(route, system, prompt, **limits):
        if "summary_so_far" in prompt:
            sessions.save_notes(agent, soul, session.pk, summary="My own.")
        return complete(route, system, prompt, **limits)

    monkeypatch.setattr(closed_sessions.routes, "complete_with_usage", slow)
    assert finish(agent, soul, session).summary == "My own."


def read_later(session):
    Session.objects.update(reading_due_at=timezone.now())
    closed_sessions.run(session.pk)
    session.refresh_from_db()


@pytest.mark.parametrize("reply", [429, 503, 401])
def test_a_session_stays_unread_while_the_route_is_down_and_is_read_on_later(agent, soul, endpoint, reply):
    endpoint.route("batch")
    endpoint.says(summarising, summarising, reply)
    session = finish(agent, soul, converse(agent, soul, *(letter * 9000 for letter in "abc")))
    closed_sessions.run(session.pk)
    assert (session.summary, session.pending, len(endpoint.requests)) == ("a", True, 3)
    assert "read again later" in session.route_error
    endpoint.says(summarising)
    read_later(session)
    assert (session.summary, session.pending, session.route_error) == ("abc", False, "")


def test_a_route_that_stays_down_is_given_up_after_the_last_pause(agent, soul, endpoint):
    endpoint.route("batch")
    session = finish(agent, soul, converse(agent, soul, "We deploy on Fridays"))
    for _ in errors.RETRY_DELAYS:
        assert session.pending
        read_later(session)
    assert (session.pending, session.summary_by, "500" in session.route_error) == (False, "extract", True)


def test_a_small_window_gets_smaller_parts(agent, soul, endpoint):
    endpoint.route("batch")
    endpoint.says(lambda body: failure(400, "context length") if len(str(body)) > 8000 else summarising(body))
    session = finish(agent, soul, converse(agent, soul, *(letter * 2500 for letter in "abcd")))
    assert (session.summary, session.route_error) == ("abcd", "")


def test_a_route_that_rambles_is_not_asked_again_for_every_part(agent, soul, endpoint):
    endpoint.route("batch")
    endpoint.says("Sure!")
    session = finish(agent, soul, converse(agent, soul, *(letter * 9000 for letter in "abcd")))
    assert (session.summary_by, session.pending, len(endpoint.requests)) == ("extract", False, 2)
