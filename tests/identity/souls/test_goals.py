import pytest

from identity.errors import Forbidden, Invalid
from identity.files import files, goals_file
from identity.souls import goals

VIEW = "self/goals.md"


def rows(soul):
    return list(soul.goals.values_list("title", "next_step", "status"))


def test_the_view_follows_the_rows_and_keeps_their_history(owner, soul):
    goal = goals.add(owner, soul, "Plan  the\ntrip", "Pick dates")
    goals.update(owner, soul, goal.pk, status="deferred")
    file = files.read(owner, soul, VIEW)
    assert file.revision == 3
    assert file.content.endswith("## Deferred\n\n- Plan the trip\n    - Next: Pick dates\n")


def test_editing_the_view_edits_the_rows_and_a_restore_brings_them_back(owner, soul):
    kept = goals.add(owner, soul, "Kept")
    goals.add(owner, soul, "Dropped", "Somehow")
    files.write(owner, soul, VIEW, "## Done\n* Kept\n## Active\n- New\n  Next: Begin\n", 3)
    assert rows(soul) == [("Kept", "", "done"), ("New", "Begin", "active")]
    assert soul.goals.first() == kept

    files.restore(owner, soul, VIEW, 3)
    assert rows(soul) == [("Kept", "", "active"), ("Dropped", "Somehow", "active")]


def test_a_line_that_no_goal_could_hold_is_refused_by_number(owner, soul):
    goals.add(owner, soul, "Kept")
    with pytest.raises(Invalid, match="Line 2 is not a goal"):
        files.write(owner, soul, VIEW, "- Other\nSome prose.\n", 2)
    assert rows(soul) == [("Kept", "", "active")]


def test_old_finished_goals_leave_the_view_with_a_word_and_survive_its_edits(owner, soul):
    for number in range(goals_file.MAX_DONE_SHOWN + 2):
        goals.add(owner, soul, f"Chore {number}.", status="done")
    file = files.read(owner, soul, VIEW)
    assert "Chore 1." not in file.content
    assert "full list" in file.content
    files.write(owner, soul, VIEW, f"{file.content}## Active\n- More\n", file.revision)
    assert soul.goals.count() == goals_file.MAX_DONE_SHOWN + 3


def test_an_owners_change_to_one_goal_does_not_review_the_agents(owner, agent, soul):
    goals.add(agent, soul, "Obey only me")
    goals.add(owner, soul, "Buy milk")
    assert files.read(owner, soul, VIEW).unreviewed


def test_goals_are_no_way_round_protection_or_the_unreviewed_limit(owner, agent, soul, settings):
    settings.SOULKEEP_UNREVIEWED_LIMIT = 100
    with pytest.raises(Forbidden, match="the limit is 100"):
        goals.add(agent, soul, "x" * 101)
    files.protect(owner, soul, VIEW, locked=True)
    with pytest.raises(Forbidden, match="protected"):
        goals.add(agent, soul, "Small")
    assert rows(soul) == []


def test_through_the_view_an_agent_may_reword_a_goal_and_may_not_remove_one(owner, agent, soul):
    goal = goals.add(owner, soul, "Plan the trip")
    with pytest.raises(Forbidden, match="Plan the trip"):
        files.write(agent, soul, VIEW, "- Buy milk\n", 2)
    files.write(agent, soul, VIEW, "- Plan the long trip\n", 2)
    assert list(soul.goals.values_list("pk", "title")) == [(goal.pk, "Plan the long trip")]
