import pytest

from identity import files, goals, reviews
from presets import drafts, seeds
from tests.identity.deciding import approve

IDENTITY = "self/identity.md"


@pytest.fixture
def soul(owner):
    answers = {"name": "Juno", "preset": "personal-assistant", "description": "Help me plan my week."}
    return seeds.plant(owner, seeds.derive(answers))


def reseed(owner, soul, **answers):
    draft = drafts.resume(owner, soul)
    drafts.answer(owner, draft, **answers)
    return {proposal.path: proposal for proposal in drafts.reseed_soul(owner, draft, soul)}


def approve_all(owner):
    for proposal in reviews.pending(owner):
        approve(owner, proposal)


def texts(owner, soul):
    return {file.path: file.content for file in files.listing(owner, soul)}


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
    assert set(reviews.pending(owner)) == set(second.values())


def test_goals_are_only_added_and_an_archived_file_stays_archived(owner, soul):
    goals.update(owner, soul, soul.goals.first().pk, status="done")
    before = set(soul.goals.values_list("pk", "title", "status"))
    files.archive(owner, soul, IDENTITY)
    assert IDENTITY not in reseed(owner, soul, description="Review my pull requests and help me fix bugs.")
    approve_all(owner)
    assert set(soul.goals.values_list("pk", "title", "status")) > before


def test_the_pages_start_from_the_last_answers_and_leave_a_new_draft_alone(site, owner, soul):
    site.post("/wizard/", {"preset": "research"})
    assert "Help me plan my week.</textarea>" in site.get("/souls/juno/reseed/purpose/").text
    site.post("/souls/juno/reseed/voice/", {"warmth": "warm"})
    assert (
        "Nothing has changed yet"
        in site.post("/souls/juno/reseed/files/", {"continue": "y"}, follow=True).text
    )
    assert drafts.resume(owner).answers["preset"] == "research"
