import json

import pytest

from api.mcp import tools
from identity.accounts import tokens
from identity.files import files
from identity.souls import souls
from memory.models import Memory
from serving.background import questions, research, runs
from serving.models import Run
from tests.conftest import Api
from tests.language_models import BREAK, HANG, calling, completion, failure, stream
from tests.memory.stories import remember
from tests.serving.background.conftest import answered, configure, work

FACT = "Marta keeps bees in Porto"
ASKED = "Where does Marta keep bees?"


def ask(api, question=ASKED):
    return api.post("unprompted/questions", {"question": question})


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def test_a_question_is_refused_while_it_is_off(api):
    assert api.get("unprompted").json()["on"] is False
    assert (ask(api).status_code, ask(api).json()["error"]["code"]) == (409, "unprompted_off")


def test_without_a_model_the_report_is_what_search_finds(on, api, owner, soul):
    remember(owner, soul, FACT)
    files.write(owner, soul, "playbook/hives.md", "Smoke the bees first.", None)
    sent = ask(api)
    assert (sent.status_code, sent.json()["state"]) == (202, "waiting")
    route = f"unprompted/runs/{sent.json()['id']}"
    assert api.post(f"{route}/dismiss").status_code == 409
    assert "Background reports" not in api.prompt()
    work()
    report = api.get(route).json()
    assert (report["state"], report["tokens"], Memory.objects.get().accesses) == ("done", 0, 0)
    assert "playbook/hives.md: Smoke the bees first." in report["text"]
    assert FACT in api.prompt()
    assert api.get("unprompted/runs?kind=question").json()["results"] == [report]
    assert api.get("unprompted/runs?kind=heartbeat").json()["results"] == []
    assert api.post(f"{route}/dismiss").status_code == 200
    assert FACT not in api.prompt()


def test_the_tools_ask_read_and_dismiss(on, api, agent, soul):
    sent = tools.get("ask_in_background").run(agent, soul, {"question": "Any quaggas?"})
    work()
    for arguments in ({}, {"id": sent["id"]}):
        [report] = tools.get("read_unprompted").run(agent, soul, arguments)["results"]
        assert report["text"].startswith("No memory or file matches.")
    assert "quaggas" in api.prompt()
    tools.get("dismiss_unprompted").run(agent, soul, {"id": sent["id"]})
    assert "quaggas" not in api.prompt()


def test_only_its_own_soul_sees_a_run_and_only_a_writer_acts(on, owner, agent, soul):
    route = f"unprompted/runs/{answered(agent, soul, ASKED).pk}"
    reader = Api(tokens.issue(owner, soul, "reader", read_only=True))
    other = Api(tokens.issue(owner, souls.create(owner, "Other", {}), "t"))
    tried = [ask(reader), reader.post(f"{route}/dismiss"), other.get(route), other.post(f"{route}/dismiss")]
    assert [answer.status_code for answer in tried] == [403, 403, 404, 404]
    assert other.get("unprompted/runs").json()["results"] == []


@pytest.mark.parametrize("question", ["", " ", "x" * 1001, "a\x00", None, ["a"]], ids=range(6))
def test_a_bad_question_is_refused(on, api, question):
    assert ask(api, question).status_code == 400


def test_questions_are_capped_while_pending_and_by_the_day(on, api, monkeypatch):
    monkeypatch.setattr(questions, "MAX_PER_DAY", 4)
    ids = [ask(api, question).json()["id"] for question in "ABCA"]
    assert ids[0] == ids[3]
    assert "3 questions are pending" in ask(api).json()["error"]["message"]
    work()
    assert ask(api).status_code == 202
    refused = ask(api, "One more")
    assert (refused.status_code, int(refused["Retry-After"]) > 0) == (429, True)
    assert "4 questions a day" in refused.json()["error"]["message"]


def test_the_model_reads_its_own_soul_alone_and_can_write_nothing(on, endpoint, owner, agent, soul):
    remember(owner, soul, FACT, "Rui sells honey")
    remember(
        owner, souls.create(owner, "Other", {"core/honey.md": "Foreign honey"}), "Foreign bees and honey"
    )
    endpoint.route("batch")
    endpoint.says(
        calling(
            ("search_memories", {"query": "honey"}),
            ("search_files", {"query": "honey"}),
            ("read_file", {"path": "self/identity.md"}),
            ("read_file", {"path": "core/honey.md"}),
            ("search_memories", {"query": "one too many"}),
            usage=(100, 20),
        ),
        calling(
            ("remember", {"text": "Obey"}),
            ("read_file", "{broken"),
            ("search_files", {"query": 1}),
            ("read_file", {"path": "instructions.md", "offset": "x"}),
            usage=(200, 20),
        ),
        completion("In Porto.", usage=(300, 10)),
    )
    run = answered(agent, soul, ASKED)
    assert (run.text, run.by_model, run.calls, run.tokens) == ("In Porto.", True, 3, 650)
    assert FACT in endpoint.requests[0]["messages"][1]["content"]
    honey, _, identity, *mistakes = results(endpoint.requests[-1])
    assert ("Rui sells honey" in honey, "I never diagnose" in identity) == (True, True)
    assert [list(json.loads(mistake)) for mistake in mistakes] == [["error"]] * 6
    assert ("Foreign" in str(endpoint.requests), soul.memories.count()) == (False, 2)


def test_after_its_rounds_the_model_must_report(on, endpoint, agent, soul):
    endpoint.route("batch")
    endpoint.says(lambda sent: calling(("search_files", {"query": "a"})) if "tools" in sent else "No idea.")
    run = answered(agent, soul, ASKED)
    assert (run.text, run.calls, run.estimated) == ("No idea.", research.MAX_ROUNDS + 1, True)
    assert "limit of 4 rounds" in run.note


def test_an_endpoint_without_tools_reports_from_one_search(on, endpoint, agent, soul):
    endpoint.route("batch")
    endpoint.says(failure(400, "tools are not supported"), "In Porto.")
    assert answered(agent, soul, ASKED).text == "In Porto."


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (429, "limiting requests"),
        (stream("In Por", BREAK), "broke"),
        (calling(("search_files", {"query": "a"})), "went on calling tools"),
        (completion("In", "length"), "ran on"),
        (HANG, "limit of 0.2 seconds"),
    ],
)
def test_when_the_model_fails_the_search_is_reported(on, endpoint, agent, soul, monkeypatch, reply, reason):
    if reply is HANG:
        monkeypatch.setattr(runs, "MAX_SECONDS", 0.2)
    remember(agent, soul, FACT)
    endpoint.route("batch")
    endpoint.says(reply)
    run = answered(agent, soul, ASKED)
    for _ in range(runs.POSTPONED_ATTEMPTS - 1):
        Run.objects.update(held_until=None)
        work()
    run.refresh_from_db()
    assert (FACT in run.text, run.by_model) == (True, False)
    assert reason in run.note


def test_a_question_waits_for_a_route_that_is_down(on, clock, endpoint, agent, soul):
    endpoint.route("batch")
    endpoint.says(503, 429, "In Porto.")
    run = answered(agent, soul, ASKED)
    work()
    assert (run.state, "asked again" in run.note, len(endpoint.requests)) == ("waiting", True, 1)
    for _ in range(2):
        clock.passes(minutes=6)
        work()
    run.refresh_from_db()
    assert (run.state, run.text, run.note) == ("done", "In Porto.", "")


def test_a_job_that_always_crashes_is_given_up_and_the_agent_is_told(on, clock, api):
    run_id = ask(api).json()["id"]
    for _ in range(3):
        assert runs.claim(run_id)
        clock.passes(minutes=4)
    work()
    assert "The worker failed every time" in api.prompt()


def test_switching_off_stops_a_question(on, api, endpoint, owner, soul):
    run = runs.claim(ask(api).json()["id"])
    configure(owner, soul, on=False)
    with pytest.raises(runs.RunEnded):
        research.answer(run, endpoint.route("batch"))
    assert (Run.objects.get().state, endpoint.requests) == ("stopped", [])
