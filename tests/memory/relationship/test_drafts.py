"""Coming due, and the agent as the drafter."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from api.mcp import tools
from identity.accounts import tokens
from identity.errors import Forbidden, NotFound
from identity.models import Proposal, SelfFile
from memory.relationship import briefs, schedule
from serving.bootstrap.working_memory import drafts
from tests.conftest import Api
from tests.memory.relationship.conftest import BEES, accept, claim, live, submit, talk


def states(api):
    schedule.sweep()
    return [each["state"] for each in api.get("relationship").json()["results"]]


def test_each_comes_due_by_activity_days_after_a_session_has_closed(api, agent, owner, soul, bees):
    live(owner, 2)
    assert states(api) == ["resting"] * 3
    talk(agent, soul, "I keep bees")
    assert "Drafts that are due" not in api.prompt()
    assert states(api) == ["agent", "resting", "resting"]
    assert "draft: `portrait`." in api.prompt()
    live(owner, 4)
    assert states(api) == ["agent"] * 3
    assert len(drafts.format_part(agent, soul)) <= 350


def test_neither_absence_nor_a_session_without_evidence_advances_it(api, agent, owner, soul, bees):
    talk(agent, soul, "I keep bees")
    type(soul).objects.update(created_at="2001-01-01T00:00Z")
    assert states(api) == ["resting"] * 3
    assert submit(api)["status"] == "empty"
    live(owner, 3)
    talk(agent, soul)
    assert states(api)[0] == "resting"
    talk(agent, soul, "I sold the bees")
    assert states(api)[0] == "agent"


def test_a_draft_becomes_a_proposal_and_saves_nothing(api, agent, owner, soul, bees):
    schedule.request_draft(owner, soul, "portrait", "Mention the bees.")
    brief = api.get("relationship/portrait").json()
    assert (brief["due"], brief["request"], brief["evidence"][0]["id"]) == (True, "Mention the bees.", bees)
    answer = submit(api, claim("The owner flies gliders.", {"id": bees, "quote": "I fly"}), claim(BEES, bees))
    assert (answer["status"], [each["index"] for each in answer["dropped"]]) == ("proposed", [0])
    assert not SelfFile.objects.filter(key="owner/portrait.md").exists()
    assert "Drafts that are due" not in api.prompt()
    talk(agent, soul, "I also keep hens")
    live(owner, 3)
    assert states(api)[0] == "proposed"
    accept(owner, answer["proposal"])
    assert BEES in api.prompt()


def test_a_mended_draft_replaces_the_waiting_one_and_a_failed_one_does_not(api, bees):
    submit(api, claim(BEES, bees))
    assert api.get("relationship/portrait").json()["waiting"] == [claim(BEES, {"id": bees})]
    second = submit(api, claim("The owner keeps bees.", bees))
    assert (
        submit(api, claim("The owner flies gliders.", {"id": bees, "quote": "I fly"}))["status"] == "dropped"
    )
    assert str(Proposal.objects.get(status="pending").pk) == second["proposal"]


def test_there_is_no_persona_while_self_space_is_off(api, agent, owner, soul):
    schedule.request_draft(owner, soul, "persona")
    soul.self_space = False
    soul.save()
    assert (drafts.format_part(agent, soul), states(api)[2]) == ("", "off")
    for answer in (api.get("relationship/persona"), api.post("relationship/persona/drafts", {"claims": []})):
        assert answer.json()["error"]["code"] == "self_space_off"


@pytest.mark.parametrize(
    "claims",
    [
        None,
        "text",
        ["text"],
        [{}],
        [{"text": "a\x00"}],
        [{"text": "a", "evidence": [7]}],
        [{"text": "a"}] * 21,
    ],
)
def test_a_malformed_draft_is_refused(api, claims):
    assert api.post("relationship/portrait/drafts", {"claims": claims}).status_code == 400


def test_drafts_are_limited_by_the_hour(api):
    statuses = [api.post("relationship/portrait/drafts", {"claims": []}).status_code for _ in range(11)]
    assert statuses == [201] * 10 + [429]


def test_who_may_do_what(api, agent, owner, outsider, admin, soul):
    reader = Api(tokens.issue(owner, soul, "reader", read_only=True))
    assert reader.get("relationship/portrait").status_code == 200
    assert reader.post("relationship/portrait/drafts", {"claims": []}).status_code == 403
    assert api.get("relationship/diary").status_code == 404
    for actor in (agent, outsider, admin):
        with pytest.raises((Forbidden, NotFound)):
            schedule.request_draft(actor, soul, "portrait")


def test_the_tools_do_the_same(agent, soul, bees):
    brief = tools.get("relationship_brief").run(agent, soul, {"kind": "portrait"})
    claims = [claim(BEES, {"id": brief["evidence"][0]["id"]})]
    answer = tools.get("draft_relationship").run(agent, soul, {"kind": "portrait", "claims": claims})
    assert (answer["status"], Proposal.objects.get().content) == ("proposed", f"# Portrait\n\n{BEES}\n")


@pytest.mark.parametrize("kind", ["portrait", "user-model", "persona"])
@pytest.mark.slow
def test_a_brief_takes_as_many_queries_for_six_sessions_as_for_one(agent, soul, kind):
    def brief_after(sessions):
        for number in range(sessions):
            said = [f"Hive {number}, frame {frame}" for frame in range(20)]
            talk(agent, soul, "Off the record, I am ill.", "I see.", *said, summary="We spoke of bees.")
        with CaptureQueriesContext(connection) as queries:
            evidence = briefs.build_for_agent(agent, soul, kind)["evidence"]
        return len(queries), [piece["text"] for piece in evidence if "speaker" in piece]

    (for_one, _), (for_six, said) = brief_after(1), brief_after(5)
    frames = range(12, 20) if kind == "persona" else range(4, 20, 2)
    assert said == [f"Hive {number}, frame {frame}" for number in (4, 3, 2, 1, 0, 0) for frame in frames]
    assert for_six == for_one
