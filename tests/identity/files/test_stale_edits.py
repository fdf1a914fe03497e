"""No button, and no change made meanwhile, drops or overwrites what a person or the agent wrote."""

from datetime import UTC, datetime

import pytest

from identity.files import files, unreviewed
from identity.models import Proposal
from identity.proposals import policies, proposals
from identity.souls import goals, souls
from memory.memories import memories
from serving import waiting
from tests.conftest import signed_in
from tests.identity.deciding import approve, sent, under
from tests.pages import read_fields, submit

PATH, PEOPLE = "playbook/tea.md", "self/relationships.md"
TEA = "# Tea\n\nBoil water. Warm the pot.\n\nSteep.\n\nPour.\n"
EDITOR = f"/souls/juno/edit/{PEOPLE}"


def text(owner, soul, path=PATH):
    return files.read(owner, soul, path).content


def rows(soul):
    return list(soul.goals.values_list("title", "next_step", "status"))


@pytest.fixture
def propose(owner, agent, soul):
    files.write(owner, soul, PATH, TEA, None)
    return lambda old, new: proposals.propose(agent, soul, PATH, TEA.replace(old, new), 1, "Better.")


@pytest.mark.parametrize("page", ["/proposals/{}/", "/admin/identity/proposal/{}/change/"])
@pytest.mark.parametrize("edited", ["Pour slowly.", "Warm the pot."], ids=["another line", "the same line"])
def test_a_stale_approval_with_edits_keeps_both_changes(page, edited, propose, owner, moderator, soul):
    first, second = propose("Boil water.", "Boil fresh water."), propose("Pour.", "Pour slowly.")
    site, address = signed_in(moderator), page.format(second.pk)
    opened = read_fields(site.get(address))
    approve(owner, first)
    typed = opened["content"].replace(edited, "Smile.")
    again = submit(site, address, opened, decision="edit", content=typed)
    assert (again.status_code, "Smile." in text(owner, soul)) == (409, False)
    assert submit(site, address, read_fields(again), decision="edit").status_code == 302
    assert text(owner, soul) == typed.replace("Boil water.", "Boil fresh water.")


def test_an_edit_takes_in_the_agents_revision_and_shows_a_conflict(propose, site, agent, soul):
    proposal = propose("Pour.", "Pour slowly.")
    address = proposal.get_absolute_url()
    opened = read_fields(site.get(address))
    revised = TEA.replace("Pour.", "Pour fast.").replace("# Tea", "# Green tea")
    proposals.revise(agent, soul, proposal.pk, revised, 1)
    again = submit(site, address, opened, decision="edit", content=TEA.replace("Pour.", "Serve."))
    assert "the same passage was changed" in again.text
    assert read_fields(again)["content"] == revised.replace("Pour fast.", "Serve.")


def test_a_stale_approval_without_edits_comes_back_without_any(propose, site, owner, soul):
    first, second = propose("Steep.", "Steep well."), propose("Pour.", "Pour slowly.")
    address = second.get_absolute_url()
    opened = read_fields(site.get(address))
    approve(owner, first)
    submit(site, address, read_fields(submit(site, address, opened, decision="approve")), decision="approve")
    assert text(owner, soul).endswith("Steep well.\n\nPour slowly.\n")
    assert not Proposal.objects.get(pk=second.pk).edited


def test_approve_applies_a_typed_edit_and_sends_a_typed_comment(propose, site, owner, soul):
    proposal = propose("Pour.", "Pour slowly.")
    address = proposal.get_absolute_url()
    submit(
        site, address, read_fields(site.get(address)), decision="approve", content="Mine.\n", comment="Why?"
    )
    assert text(owner, soul) == "Mine.\n"
    assert [comment.text for comment in proposal.comments.all()] == ["Why?"]


def test_a_comment_or_a_rejection_gives_back_the_rest_of_what_was_typed(propose, site):
    proposal = propose("Pour.", "Pour slowly.")
    address, typed = proposal.get_absolute_url(), {"content": "Mine.\n", "note": "No."}
    opened = read_fields(site.get(address))
    back = read_fields(submit(site, address, opened, decision="comment", comment="Why?", **typed))
    assert (back["content"], back["note"].strip(), back["comment"]) == ("Mine.\n", "No.", "")
    rejected = submit(site, address, back, decision="reject")
    assert "Your edit was not applied" in rejected.text
    assert read_fields(rejected)["content"].strip() == "Mine."
    assert (Proposal.objects.get().status, proposal.comments.count()) == ("rejected", 1)


def test_a_stale_revision_of_the_owners_proposal_keeps_both_changes(propose, site, owner, moderator, soul):
    other = propose("Boil water.", "Boil fresh water.")
    own = sent(files.write, owner, under("moderator", soul), PATH, TEA.replace("Pour.", "Serve."), 1)
    address = own.get_absolute_url()
    opened = read_fields(site.get(address))
    approve(moderator, other)
    typed = opened["content"].replace("Warm the pot.", "Warm the cups.")
    again = submit(site, address, opened, decision="revise", content=typed)
    submit(site, address, read_fields(again), decision="revise")
    approve(moderator, own)
    assert text(owner, soul) == typed.replace("Boil water.", "Boil fresh water.")


def test_the_editor_merges_a_stale_save_and_undo_then_takes_out_the_agents_part(site, owner, agent, soul):
    files.write(owner, soul, PEOPLE, "Anna is a baker. Ben is a vet.\n", 1)
    opened = read_fields(site.get(EDITOR))
    files.write(agent, soul, PEOPLE, "Anna is a spy. Ben is a vet.\n", 2)
    assert submit(site, EDITOR, opened, content="Anna is a baker. Ben retired.\n").status_code == 302
    assert text(owner, soul, PEOPLE) == "Anna is a spy. Ben retired.\n"
    unreviewed.undo(owner, soul, PEOPLE, 4)
    assert text(owner, soul, PEOPLE) == "Anna is a baker. Ben retired.\n"
    assert not waiting.list_waiting(owner, soul).writes


def test_the_editor_shows_a_conflict_and_keeps_the_changes_around_it(site, owner, agent, soul):
    files.write(owner, soul, PEOPLE, "Anna bakes.\n\nBen is a vet.\n", 1)
    opened = read_fields(site.get(EDITOR))
    files.write(agent, soul, PEOPLE, "Anna spies.\n\nBen retired.\n", 2)
    conflict = submit(site, EDITOR, opened, content="Anna sings.\n\nBen is a vet.\n")
    assert (conflict.status_code, "spies" in conflict.text) == (409, True)
    submit(site, EDITOR, read_fields(conflict))
    assert text(owner, soul, PEOPLE) == "Anna sings.\n\nBen retired.\n"


@pytest.mark.parametrize("renamed", ["Plan the trip", "Learn Welsh"])
def test_undo_of_the_goals_keeps_what_the_owner_did_meanwhile(renamed, site, owner, agent, soul):
    ids = {title: goals.add(owner, soul, title, "Start").pk for title in ("Plan the trip", "Learn Welsh")}
    goals.update(agent, soul, ids["Plan the trip"], next_step="Sell the house")
    goals.add(agent, soul, "Buy a boat")
    goals.update(owner, soul, ids[renamed], title="Xyzzy")
    goals.add(owner, soul, "Paint the shed")
    goals.update(agent, soul, ids["Learn Welsh"], status="done")
    review = site.get("/souls/juno/review/")
    [(_, diff)] = review.context["writes"]
    assert "Paint the shed" in "".join(piece.text for piece in diff.pieces if piece.kind != "added")
    submit(site, "/souls/juno/review/self/goals.md", read_fields(review), verdict="undo")
    kept = [("Xyzzy" if title == renamed else title, "Start", "active") for title in ids]
    assert sorted(rows(soul)) == sorted([*kept, ("Paint the shed", "", "active")])
    assert not waiting.list_waiting(owner, soul).writes


def test_undo_keeps_a_finished_goal_that_the_agents_change_brought_into_view(owner, agent, soul):
    done = [goals.add(owner, soul, letter * 5, status="done") for letter in "abcdefghijkl"]
    before = sorted(rows(soul))
    goals.update(agent, soul, done[-1].pk, status="active")
    unreviewed.undo(owner, soul, "self/goals.md", files.read(owner, soul, "self/goals.md").revision)
    assert sorted(rows(soul)) == before


def test_the_goal_form_keeps_a_next_step_written_meanwhile_or_shows_the_conflict(site, owner, agent, soul):
    goal = goals.add(owner, soul, "Plan", "Start")
    address = f"/souls/juno/goals/{goal.pk}/"
    opened = read_fields(site.get(address))
    goals.update(agent, soul, goal.pk, next_step="Book <the> train")
    submit(site, address, opened, title="Plan the trip")
    assert rows(soul) == [("Plan the trip", "Book <the> train", "active")]

    conflict = submit(site, address, opened, next_step="Fly")
    assert "Book &lt;the&gt; train”" in conflict.text
    assert rows(soul) == [("Plan the trip", "Book <the> train", "active")]
    submit(site, address, read_fields(conflict))
    assert rows(soul) == [("Plan the trip", "Fly", "active")]


def test_the_memory_form_merges_text_and_date_or_shows_the_conflict(site, agent, soul):
    [memory] = memories.remember(agent, soul, [memories.Fact("Ana keeps bees.\nShe has two hives.")])
    address, moment = f"/souls/juno/memories/{memory.pk}/edit/", datetime(2024, 5, 1, 9, 30, tzinfo=UTC)
    opened = read_fields(site.get(address))
    memories.correct(agent, soul, memory.pk, "Ana keeps bees.\nShe has six hives.", moment)
    submit(site, address, opened, text="Anna keeps bees.\nShe has two hives.")
    conflict = submit(site, address, opened, text="Ana keeps bees.\nShe has no hives.")
    memory.refresh_from_db()
    assert (memory.text, memory.occurred_at) == ("Anna keeps bees.\nShe has six hives.", moment)
    assert "six hives.”" in conflict.text
    assert read_fields(conflict)["text"] == "Anna keeps bees.\nShe has no hives."


def test_a_stale_rename_is_a_conflict(site, owner, admin, soul):
    opened = read_fields(site.get("/souls/juno/settings/"))
    souls.rename(admin, soul, "Hera")
    assert "“Hera”" in submit(site, "/souls/juno/settings/", opened, name="Vesta").text
    assert souls.get(owner, "juno").name == "Hera"


def test_an_admins_stale_form_does_not_relax_a_policy_that_was_tightened_meanwhile(owner, admin, soul):
    site, address = signed_in(admin), f"/admin/identity/soul/{soul.pk}/change/"
    opened = read_fields(site.get(address))
    policies.tighten(owner, soul, "both")
    submit(site, address, opened, name="Hera", policy="either")
    soul.refresh_from_db()
    assert (soul.name, soul.policy) == ("Hera", "both")
