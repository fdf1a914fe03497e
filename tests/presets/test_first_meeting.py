"""The invitation to a first meeting, its brief and its checks."""

import pytest

from api.mcp import tools
from identity.accounts import tokens
from identity.actors import Actor
from identity.proposals import reviews
from presets.wizard import seeds
from tests.conftest import Api
from tests.presets.wizard.test_tailoring import BOUNDARY, IDENTITY, METHODOLOGY, PRIVATE

INVITATION = "## First meeting"


@pytest.fixture
def soul(owner):
    answers = {"job": "Plan my diving trips", "rules": ["no solo dives"], "description": PRIVATE}
    return seeds.create_soul(owner, seeds.derive({"name": "Juno", "preset": "personal-assistant", **answers}))


def send(api, identity=IDENTITY, methodology=METHODOLOGY):
    texts = {"self/identity.md": identity, "self/methodology.md": methodology}
    changes = [
        {"path": path, "content": texts[path], "base_revision": 1, "reason": "We met."} for path in texts
    ]
    return api.post("proposals", changes).json()["results"]


def test_only_a_token_that_can_propose_is_invited(owner, soul, api):
    assert INVITATION in api.prompt()
    assert INVITATION not in Api(tokens.issue(owner, soul, "reader", read_only=True)).prompt()


def test_the_brief_names_the_callers_interface_and_repeats_nothing_private(api, agent, soul):
    brief = api.get("first-meeting").json()["brief"]
    (for_tools,) = tools.get("first_meeting").run(agent, soul, {})
    assert ["POST proposals" in text for text in (brief, for_tools)] == [True, False]
    assert ["`propose`" in text for text in (brief, for_tools)] == [False, True]
    assert [words in brief for words in ("no solo dives", BOUNDARY, '"base_revision": 1', "panic")] == [
        *(True, True, True, False)
    ]


def test_the_invitation_pauses_while_proposals_wait_and_returns_if_they_are_withdrawn(api):
    results = send(api)
    assert INVITATION not in api.prompt()
    for result in results:
        api.post(f"proposals/{result['id']}/withdraw")
    assert INVITATION in api.prompt()


def test_a_dismissed_invitation_is_gone(api, agent, soul):
    assert (
        api.post("first-meeting/dismiss").json()
        == api.get("first-meeting").json()
        == {"open": False, "brief": ""}
    )
    assert INVITATION not in api.prompt()
    soul.refresh_from_db()
    assert "is over" in tools.get("first_meeting").run(agent, soul, {})[0]


def test_a_lost_boundary_is_flagged_and_named_and_so_are_private_words(api):
    identity, methodology = send(api, identity=f"{IDENTITY}\n## You\n\n{PRIVATE}\n")
    assert "private words" in " ".join(identity["warnings"])
    assert methodology["flagged"]
    assert BOUNDARY in " ".join(methodology["warnings"])


def test_a_soul_without_a_self_holds_its_meeting_over_mcp_with_one_file(owner):
    soul = seeds.create_soul(owner, seeds.derive({"name": "Tern", "preset": "research"}))
    agent = Actor.agent(tokens.authenticate(tokens.issue(owner, soul, "t")))
    assert "identity.md" not in tools.get("first_meeting").run(agent, soul, {})[0]
    change = {
        "path": "ops/methodology/methodology.md",
        "content": METHODOLOGY,
        "reason": "We met.",
        "more": [],
    }
    tools.get("propose").run(agent, soul, change)
    assert soul.proposals.get().first_meeting


def test_once_it_has_the_brief_even_a_single_proposal_goes_to_the_owner_first(api, moderator):
    change = {"path": "self/identity.md", "append": "I hum.", "reason": "Why not"}
    before = api.post("proposals", change).json()["id"]
    api.get("first-meeting")
    api.post("proposals", change | {"append": "I keep calm about your fears."})
    assert [str(proposal.pk) for proposal in reviews.list_visible(moderator)] == [before]
