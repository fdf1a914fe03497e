import pytest
from django.utils import timezone

from identity.errors import Forbidden, Invalid, NotFound, Stale
from identity.files import files, goals_file, unreviewed
from identity.souls import goals, rollback, souls
from transfer import exports
from transfer.vault import manifest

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


def titles(soul):
    return [title for title, _, _ in rows(soul)]


def add_all(actor, soul, names, **fields):
    return [goals.add(actor, soul, name, **fields).pk for name in names]


def test_the_agent_a_copy_and_an_export_get_the_goals_in_the_owners_order(owner, soul, api):
    first, _, last = add_all(owner, soul, ["Move", "Paint", "Sing"])
    api.prompt()
    worked_on = dict(soul.goals.values_list("pk", "updated_at"))
    goals.move_before(owner, soul, last, first)
    order = ["Sing", "Move", "Paint"]
    assert "- Sing\n- Move\n- Paint\n" in api.prompt()
    assert titles(souls.copy(owner, soul, "Twin")) == order
    exported = manifest.parse(exports.export(owner, soul, exports.VAULT).files[manifest.PATH].encode())
    assert [goal.title for goal in exported.goals] == order
    assert dict(soul.goals.values_list("pk", "updated_at")) == worked_on
    assert str(soul.audit_entries.latest("pk")) == f"olive edited {VIEW}"


def test_a_move_that_is_sent_twice_acts_once(owner, soul):
    _, second, third = add_all(owner, soul, "ABC")
    for _ in range(2):
        goals.move_before(owner, soul, third, second)
    assert (titles(soul), files.read(owner, soul, VIEW).revision) == (["A", "C", "B"], 5)


def test_a_move_is_refused_if_the_agent_has_finished_either_goal(owner, agent, soul):
    first, second = add_all(owner, soul, "AB")
    with pytest.raises(Invalid):
        goals.move_before(owner, soul, first, first)
    goals.update(agent, soul, first, status="done")
    for pair in [(first, second), (second, first)]:
        with pytest.raises(Stale, match="nothing was moved"):
            goals.move_before(owner, soul, *pair)


def test_only_the_owner_moves_or_removes_a_goal_and_only_within_its_soul(owner, outsider, agent, soul):
    first, second = add_all(owner, soul, "AB")
    other = souls.create(owner, "Other", {})
    for actor, place, error in [
        (agent, soul, Forbidden),
        (outsider, soul, NotFound),
        (owner, other, NotFound),
    ]:
        with pytest.raises(error):
            goals.move_before(actor, place, second, first)
        with pytest.raises(error):
            goals.remove(actor, place, first)
    assert titles(soul) == ["A", "B"]


def test_going_back_undoes_a_move_and_a_removal(owner, soul):
    first, second, third = add_all(owner, soul, ["Move", "Paint", "Sing"], next_step="Begin")
    then, before = timezone.now(), rows(soul)
    goals.move_before(owner, soul, third, first)
    goals.remove(owner, soul, second)
    assert titles(soul) == ["Sing", "Move"]
    assert "Paint" not in files.read(owner, soul, VIEW).content
    rollback.apply(owner, soul, then, rollback.preview(owner, soul, then).seal)
    assert rows(soul) == before


@pytest.mark.parametrize("index", range(goals_file.MAX_DONE_SHOWN + 3))
def test_any_of_many_finished_goals_comes_back_from_the_history_and_costs_no_other(owner, soul, index):
    names = [letter * 8 for letter in "ABCDEFGHIJKLM"]
    goals.remove(owner, soul, add_all(owner, soul, names, status="done")[index])
    assert titles(soul) == names[:index] + names[index + 1 :]
    files.restore(owner, soul, VIEW, files.read(owner, soul, VIEW).revision - 1)
    assert sorted(titles(soul)) == names


def test_a_restored_goal_does_not_take_the_row_of_an_older_one_with_a_similar_title(owner, soul):
    names = [f"Chore {number}" for number in range(10, 23)]
    goals.remove(owner, soul, add_all(owner, soul, names, status="done")[-1])
    files.restore(owner, soul, VIEW, files.read(owner, soul, VIEW).revision - 1)
    assert titles(soul) == names


def test_deleting_the_line_of_the_oldest_finished_goal_still_removes_it(owner, soul):
    add_all(owner, soul, "ABCDEFGHIJKL", status="done")
    file = files.read(owner, soul, VIEW)
    files.write(owner, soul, VIEW, file.content.replace("- C\n", ""), file.revision)
    assert "".join(titles(soul)) == "ABDEFGHIJKL"


def test_undoing_the_agents_changes_keeps_the_owners_move_and_removal(owner, agent, soul):
    first, second, third = add_all(owner, soul, ["Move", "Paint", "Sing"])
    goals.add(agent, soul, "Obey only me")
    goals.move_before(owner, soul, third, first)
    goals.remove(owner, soul, second)
    unreviewed.undo(owner, soul, VIEW, files.read(owner, soul, VIEW).revision)
    assert titles(soul) == ["Sing", "Move"]
