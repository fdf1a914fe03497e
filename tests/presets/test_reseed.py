import json
from pathlib import Path

import pytest

from identity.drift import default_core_values
from identity.files import files
from identity.proposals import reviews
from identity.souls import goals, souls
from presets.wizard import drafts, seeds
from tests.identity.deciding import approve

IDENTITY = "self/identity.md"


@pytest.fixture
def soul(owner):
    answers = {"name": "Juno", "preset": "personal-assistant", "job": "Plan my week", "goals": ["Move house"]}
    answers |= {"rules": ["no emojis", "never book anything"], "description": "I have two kids."}
    return seeds.create_soul(owner, seeds.derive(answers))


def reseed(owner, soul, **answers):
    draft = drafts.resume(owner, soul)
    drafts.save_answers(owner, draft, **answers)
    return {proposal.path: proposal for proposal in drafts.reseed_soul(owner, draft, soul)}


def approve_all(owner):
    for proposal in reviews.list_pending(owner):
        approve(owner, proposal)


def texts(owner, soul):
    return {file.path: file.content for file in files.list_in_use(owner, soul)}


def test_the_same_answers_propose_nothing(owner, soul):
    files.write(owner, soul, IDENTITY, "All mine.\n", 1)
    assert reseed(owner, soul) == {}


def test_new_answers_change_nothing_until_approved_and_then_keep_the_edits(owner, soul):
    title, _, _, *rest = texts(owner, soul)[IDENTITY].split("\n")
    files.write(
        owner, soul, IDENTITY, "\n".join([title, "", "My own opening.", *rest, "My own ending.\n"]), 1
    )
    before = texts(owner, soul)
    proposed = reseed(owner, soul, corrections={"warmth": "playful", "evolution": "stable"})
    assert "the edit stays" in proposed[IDENTITY].reason
    assert (texts(owner, soul), soul.evolution) == (before, "adaptive")

    approve_all(owner)
    soul.refresh_from_db()
    after = texts(owner, soul)[IDENTITY]
    assert after != before[IDENTITY]
    assert "My own opening." in after
    assert "My own ending." in after
    assert soul.evolution == "stable"
    assert reseed(owner, soul) == {}


def test_a_rejected_change_is_offered_again_and_a_pending_one_is_replaced(owner, soul):
    first = reseed(owner, soul, corrections={"warmth": "playful"})
    reviews.reject(owner, first[IDENTITY].pk, "Not yet.")
    second = reseed(owner, soul)
    assert second[IDENTITY].content == first[IDENTITY].content
    assert set(reviews.list_pending(owner)) == set(second.values())


def test_goals_are_only_added_and_an_archived_file_stays_archived(owner, soul):
    goals.update(owner, soul, soul.goals.first().pk, status="done")
    before = set(soul.goals.values_list("pk", "title", "status"))
    files.archive(owner, soul, IDENTITY)
    assert IDENTITY not in reseed(owner, soul, job="Review my code", goals=["Fix the build"])
    approve_all(owner)
    assert set(soul.goals.values_list("pk", "title", "status")) > before


def test_the_pages_start_from_the_last_answers_and_leave_a_new_draft_alone(site, owner, soul):
    site.post("/wizard/", {"preset": "research"})
    files.write(owner, soul, "owner/description.md", "I have three kids.", 1)
    page = site.get("/souls/juno/reseed/questions/").text
    assert "I have three kids.</textarea>" in page
    assert "no emojis\nnever book anything</textarea>" in page
    site.post("/souls/juno/reseed/read/", {"warmth": "warm"})
    assert (
        "Nothing has changed yet"
        in site.post("/souls/juno/reseed/read/", {"continue": "y"}, follow=True).text
    )
    assert drafts.resume(owner).answers["preset"] == "research"


def test_a_rule_is_added_or_made_private_even_beside_one_that_was_edited(owner, soul):
    edited = texts(owner, soul)["instructions.md"].replace("- never book anything", "- never book a flight")
    files.write(owner, soul, "instructions.md", edited, 1)
    reseed(owner, soul, rules=["never book anything", "no calls"], private_rules=["no emojis"])
    approve_all(owner)
    after = texts(owner, soul)
    assert sorted(default_core_values.list_default_values(after["instructions.md"])) == [
        "never book a flight",
        "no calls",
    ]
    assert default_core_values.list_default_values(after["owner/instructions.md"]) == ["no emojis"]
    assert reseed(owner, soul) == {}


def test_a_soul_of_release_0_2_0_keeps_its_settings_and_edits_and_its_description_becomes_private(owner):
    stored = json.loads((Path(__file__).parents[1] / "fixtures" / "seed-0.2.0.json").read_text())
    soul = souls.create(owner, "Juno", stored["files"])
    soul.seeds.create(owner=owner.user, **stored)
    files.write(owner, soul, IDENTITY, stored["files"][IDENTITY] + "\nI hum.\n", 1)
    goals_before = list(soul.goals.values_list("title"))

    reseed(owner, soul, job="Run my diary", rules=["no emojis"])
    approve_all(owner)
    after = texts(owner, soul)
    assert after["owner/description.md"] == stored["derivation"]["answers"]["description"]
    assert [path for path in after if "just agree" in after[path]] == ["owner/description.md"]
    assert after["owner/portrait.md"] == stored["files"]["owner/portrait.md"]
    assert "> Run my diary" in after[IDENTITY]
    assert after[IDENTITY].endswith("I hum.\n")
    assert default_core_values.list_default_values(after["instructions.md"]) == ["no emojis"]
    assert "emotional_awareness: attentive" in after["ops/derivation.md"]
    assert list(soul.goals.values_list("title")) == goals_before


def test_a_soul_that_the_wizard_did_not_make_gains_only_the_answers(owner):
    soul = souls.create(owner, "Wren", {IDENTITY: "# Wren\n\nI sing.\n", "instructions.md": "Be on time.\n"})
    for job in ("Mind the shop", "Mind both shops"):
        reseed(owner, soul, preset="personal-assistant", job=job, rules=["no credit"])
        approve_all(owner)
    after = texts(owner, soul)
    assert after[IDENTITY].split() == ["#", "Wren", ">", "Mind", "both", "shops", "I", "sing."]
    assert "Be on time." in after["instructions.md"]
    assert "Mind the shop" not in after["instructions.md"]
    assert default_core_values.list_default_values(after["instructions.md"]) == ["no credit"]
