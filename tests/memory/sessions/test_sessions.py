import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.errors import Forbidden, NotFound
from memory.forgetting import erasure
from memory.models import Memory, Message
from memory.sessions import sessions
from tests.language_models import HANG
from tests.memory.extraction.test_extraction import converse, finish
from tests.servers import eventually


def test_erasing_takes_a_session_out_of_the_bootstrap_and_leaves_its_memories(api, site, agent, soul):
    session = finish(
        agent,
        soul,
        converse(agent, soul, "Remember that I keep <b>bees</b> in Kent"),
        handoff="Ask about honey.",
    )
    assert site.get(session.get_absolute_url()).text.count("I keep &lt;b&gt;bees") == 3
    assert "honey" in api.prompt()
    with pytest.raises(Forbidden):
        erasure.erase_session(agent, soul, session.pk)

    site.post(f"{session.get_absolute_url()}erase/")
    assert "working-memory" not in api.prompt()
    assert (Message.objects.count(), Memory.objects.get().session) == (0, None)


def test_moderators_and_admins_see_nothing(agent, soul, moderator, admin):
    session = converse(agent, soul, "Private")
    for actor in (moderator, admin):
        with pytest.raises(NotFound):
            sessions.get(actor, soul, session.pk)


def test_the_pages_ask_no_more_of_the_database_as_they_grow(site, agent, soul):
    def queries(size):
        for _ in range(size):
            finish(
                agent, soul, converse(agent, soul, *(f"I own {size} hats of kind {n}" for n in range(size)))
            )
        with CaptureQueriesContext(connection) as made:
            site.get(f"/souls/{soul.slug}/sessions/")
            site.get(soul.sessions.filter(memories__isnull=False).latest("pk").get_absolute_url())
        return len(made)

    assert queries(1) == queries(4)


def test_simultaneous_callers_and_a_worker_killed_in_a_close_lose_and_double_nothing(installation, endpoint):
    token = installation.init()["token"]
    route = f"Route.objects.create(name='batch', base_url='{endpoint.url}', model='scripted', timeout=5)"
    with_django = installation.command[1:]
    installation.command[1:] = ["-m", "django"]
    made = installation.run("shell", "--settings", "soulkeep.settings", "-c", route)
    assert made.returncode == 0, made.stderr
    installation.command[1:] = with_django
    installation.serve()

    def api(method, route, **body):
        answer = installation.api(token, method, route, json=body or None)
        assert answer.ok, answer.text
        return answer.json()

    def at_once(route, **body):
        with ThreadPoolExecutor(6) as pool:
            return list(pool.map(lambda _: api("POST", route, **body), range(6)))

    def answer(request):
        given = json.loads(request["messages"][1]["content"])
        word = given["messages"][0]["text"].split()[0]
        if "summary_so_far" in given:
            return json.dumps({"summary": f"{given['summary_so_far']} {word}"})
        # Worded anew each time, as a real model would, so that a part read twice shows.
        return json.dumps({"facts": [{"message": 1, "text": f"{word} fact, take {len(endpoint.requests)}"}]})

    def kill(request):
        os.kill(*installation.workers(), signal.SIGKILL)
        return HANG

    # The first part is stored, and the worker dies between the second part's facts and its summary.
    endpoint.says(answer, answer, answer, kill, answer)
    [session] = {f"sessions/{opened['id']}" for opened in at_once("sessions", key="same")}
    for word in ("First", "Second", "Third"):
        at_once(f"{session}/messages", role="user", text=word + " and so on" * 700, key=word)
    at_once(f"{session}/close", handoff="Carry on.", goals=[{"title": "Only once"}])

    eventually(lambda: not api("GET", session)["pending"], 120)
    assert "is started again" in installation.output
    facts = [memory["text"].split()[0] for memory in api("GET", "memories")["results"]]
    assert facts == ["Third", "Second", "First"]
    prompt = api("GET", "bootstrap")["prompt"]
    assert [prompt.count(text) for text in ("> First Second Third\n", "Carry on.", "Only once")] == [1, 1, 1]
