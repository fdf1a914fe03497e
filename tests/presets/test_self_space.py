import pytest

from identity.accounts import tokens
from identity.errors import Forbidden
from identity.files import files
from identity.models import Revision
from identity.proposals import proposals, reviews
from identity.souls import goals
from presets import self_space
from presets.wizard import seeds
from tests.conftest import Api


def history():
    return list(Revision.objects.exclude(path="self/goals.md").order_by("pk").values())


def test_off_and_on_gives_back_the_same_files_with_the_goals_changed_meanwhile(owner, soul, api):
    api.put("self/memory/note.md", "Mine")
    listed, before = api.get("files").json(), history()
    self_space.switch(owner, soul, False)
    assert {entry["path"]: entry["protected"] for entry in api.get("files").json()["results"]} == {
        "instructions.md": True,
        "ops/derivation.md": True,
        "ops/goals.md": False,
        "ops/methodology/methodology.md": True,
    }
    self_space.switch(owner, soul, True)
    assert (api.get("files").json(), history()) == (listed, before)

    self_space.switch(owner, soul, False)
    goals.add(owner, soul, "Made while off")
    self_space.switch(owner, soul, True)
    assert "Made while off" in api.get("files/self/goals.md").json()["content"]


def test_while_off_no_self_file_is_served_or_written(owner, soul, api):
    self_space.switch(owner, soul, False)
    assert api.get("files/self/identity.md").status_code == 404
    assert "ops/goals.md" in api.get("files/self/goals.md").json()["error"]["message"]
    assert api.get("files?prefix=self/").json()["results"] == []
    assert api.put("self/memory/note.md", "Mine").status_code == 403
    assert api.put("ops/methodology/methodology.md", "Mine", 1).status_code == 403


def test_a_proposal_on_a_twin_changes_the_one_file(owner, agent, soul):
    self_space.switch(owner, soul, False)
    proposal = proposals.propose(agent, soul, "ops/methodology/methodology.md", "Check thrice.", 1, "Why")
    self_space.switch(owner, soul, True)
    reviews.approve(owner, proposal.pk, reviews.review(owner, proposal.pk).seal)
    assert files.read(owner, soul, "self/methodology.md").content == "Check thrice."


def test_the_agent_cannot_switch(agent, soul):
    with pytest.raises(Forbidden):
        self_space.switch(agent, soul, False)


def test_a_soul_that_never_had_a_self_gets_the_previewed_one_once(owner):
    original = seeds.create_soul(owner, seeds.derive({"name": "Ada", "preset": "research"}))
    soul = seeds.copy_soul(owner, original, "Iris")
    files.write(owner, soul, "ops/methodology/methodology.md", "My own.", 1)
    identity = self_space.preview(owner, soul).created["self/identity.md"]
    assert "Iris" in identity

    self_space.switch(owner, soul, True)
    prompt = Api(tokens.issue(owner, soul, "t")).prompt()
    assert identity in prompt
    assert "My own." in prompt

    files.rename(owner, soul, "self/identity.md", "core/was.md")
    self_space.switch(owner, soul, False)
    assert self_space.preview(owner, soul).created == {}
