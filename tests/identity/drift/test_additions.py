import re

import pytest

from identity import drift
from identity.drift import additions, evolution, measurement
from identity.errors import Invalid, NotFound, Stale
from identity.files import files
from identity.models import Soul
from tests.identity.drift.characters import CHARACTER, EDITS, IDENTITY, LESSONS, approve, edit, write

PAGE = "/souls/juno/drift/additions/"
ASKED = "First read the additions"


def list_handles(owner, soul):
    return [addition.handle for addition in additions.list_additions(owner, soul)]


@pytest.mark.parametrize("model", ["stable", "adaptive", "provisional"])
def test_the_owner_is_asked_once_enough_was_added_and_until_they_affirm(owner, site, soul, model):
    evolution.choose(owner, soul, model)
    lines = [f"- Lesson {number}.\n" for number in range(measurement.ADDITION_THRESHOLDS[model] - 1)]
    write(owner, soul, CHARACTER + "".join(lines))
    write(owner, soul, "A private line.\n", "owner/instructions.md")
    assert ASKED not in site.get("/souls/juno/drift/").text
    write(owner, soul, "A new file.\n", "playbook/new.md")
    assert ASKED in site.get("/souls/juno/drift/").text
    page = site.get(PAGE).text
    assert all(text in page for text in ("Lesson 0.", "A new file.", "I never diagnose."))
    site.post("/souls/juno/drift/affirm/", {"seal": re.search(r'name="seal" value="(\w+)"', page)[1]})
    assert ASKED not in site.get("/souls/juno/drift/").text and list_handles(owner, soul) == []


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("One.\n\nTwo.\n", "One.\n\nA new\nparagraph. It is long.\n\nTwo.\n"),
        ("- One.\n- Two.\n", "- One.\n- New.\n- Two.\n"),
        ("- One goes\n  on. Two.\n", "- First. One goes\n  on. Between\n  them. Two. Last.\n"),
        ("> I ask first.\n> Two.\n", "> I ask first.\n> ask first.\n> Two.\n"),
        ("一。二。\n", "一。新的句子。二。\n"),
        ("One.\n\nTwo.\n", "One.\n\nNew\n---\n\nTwo.\n"),
    ],
)
def test_taking_out_all_that_was_added_gives_back_the_text(owner, soul, before, after, ending):
    write(owner, soul, before.replace("\n", ending))
    drift.affirm(owner, soul, drift.get_status(soul).seal)
    write(owner, soul, after.replace("\n", ending))
    additions.remove_additions(owner, soul, list_handles(owner, soul))
    assert files.read(owner, soul, IDENTITY).content == before.replace("\n", ending)


def test_only_the_ticked_passages_go(owner, site, soul):
    write(owner, soul, f"{CHARACTER}- {LESSONS[0]}\n- {LESSONS[1]}\n")
    site.post(f"{PAGE}take-out/", {"passage": list_handles(owner, soul)[:1]})
    assert files.read(owner, soul, IDENTITY).content == f"{CHARACTER}- {LESSONS[1]}\n"


def test_a_ticked_passage_is_not_affirmed(owner, site, soul):
    write(owner, soul, f"{CHARACTER}- {LESSONS[0]}\n")
    form = {"seal": drift.get_status(soul).seal, "passage": list_handles(owner, soul)}
    assert site.post("/souls/juno/drift/affirm/", form).status_code == 400
    assert list_handles(owner, soul) == form["passage"]


def test_taking_out_needs_the_owner_a_choice_and_the_text_that_was_shown(owner, moderator, soul):
    write(owner, soul, f"{CHARACTER}- {LESSONS[0]}\n")
    shown = list_handles(owner, soul)
    edit(owner, soul, LESSONS[0], EDITS[0][1])
    for actor, chosen, refusal in [(moderator, shown, NotFound), (owner, [], Invalid), (owner, shown, Stale)]:
        with pytest.raises(refusal):
            additions.remove_additions(actor, soul, chosen)


def test_under_a_moderator_policy_each_file_becomes_a_proposal(owner, moderator, soul):
    write(owner, soul, f"{CHARACTER}- {LESSONS[0]}\n")
    write(owner, soul, f"{LESSONS[1]}\n", "core/new.md")
    Soul.objects.update(policy=Soul.Policy.MODERATOR)
    shown = list_handles(owner, soul)
    assert len(additions.remove_additions(owner, soul, shown)) == 2 and list_handles(owner, soul) == shown
    for proposal in soul.proposals.all():
        approve(moderator, proposal)
    assert list_handles(owner, soul) == []
