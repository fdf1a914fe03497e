import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identity.files import goals_file, merging
from identity.files.goals_file import GoalEntry


@pytest.mark.parametrize(
    ("base", "edited", "saved", "merged"),
    [
        ("One.\nTwo.\n", "1.\nTwo.\n", "One.\n2.\n", "1.\n2.\n"),
        ("One. Two. Three.", "1. Two. Three.", "One. Two. 3.", "1. Two. 3."),
        ("一。二。三。", "壹。二。三。", "一。二。叁。", "壹。二。叁。"),
        ("- a\n", "- a\n- mine\n", "- a\n- theirs\n", "- a\n- theirs\n- mine\n"),
        ("One.\r\n", "One. Mine.\r\n", "One. Theirs.\r\n", "One. Theirs. Mine.\r\n"),
        ("One. Two. Six.", "1. Two. 6.", "1. 2. Six.", "1. 2. 6."),
    ],
)
def test_edits_of_different_sentences_are_both_kept(base, edited, saved, merged):
    assert merging.merge_text(base, edited, saved) == (merged, True)


def test_in_a_conflict_the_edit_stands_and_other_changes_are_kept():
    merged = merging.merge_text("One. Two.\nEnd.\n", "Mine. Two.\nEnd.\n", "Theirs. Two.\nFin.\n")
    assert merged == ("Mine. Two.\nFin.\n", False)


CHANGES = st.lists(st.sampled_from(["keep", "keep", "drop", "reword", "add"]), min_size=8, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from([" ", "\n", "\n\n"]), min_size=8, max_size=8), CHANGES, CHANGES)
def test_a_merge_loses_no_new_sentence_without_reporting_a_conflict(gaps, own, other):
    def write(changes, who):
        forms = {
            "keep": "Old{n}.{gap}",
            "drop": "",
            "reword": "{who}{n}.{gap}",
            "add": "Old{n}. {who}{n}.{gap}",
        }
        return "".join(forms[change].format(n=n, gap=gaps[n], who=who) for n, change in enumerate(changes))

    base, edited, saved = write(["keep"] * 8, ""), write(own, "Mine"), write(other, "Theirs")
    text, clean = merging.merge_text(base, edited, saved)
    wanted = (edited + saved if clean else edited).split()
    assert [word for word in wanted if not word.startswith("Old") and text.split().count(word) != 1] == []


def test_goals_merge_by_field_and_conflict_only_in_one_field():
    def merge(*versions):
        text, clean = merging.merge_goals(*map(goals_file.format_entries, versions))
        return goals_file.parse(text), clean

    base = [GoalEntry("Plan the trip", "Book"), GoalEntry("Learn Welsh")]
    edited = [GoalEntry("Go to Oslo", "Book"), GoalEntry("Learn Welsh"), GoalEntry("Mine")]
    saved = [GoalEntry("Plan the trip", "Pack"), GoalEntry("Theirs"), GoalEntry("Learn Welsh", status="done")]
    both = [
        GoalEntry("Go to Oslo", "Pack"),
        GoalEntry("Mine"),
        GoalEntry("Theirs"),
        GoalEntry("Learn Welsh", status="done"),
    ]
    assert merge(base, edited, saved) == (both, True)
    assert not merge(base, [GoalEntry("Plan the trip", "Pay"), base[1]], saved)[1]
    assert not merge(base, base[1:], saved)[1]


def test_two_sentences_that_come_to_meet_keep_a_gap():
    base = "Old2. Old3.\nOld4. Old5.\n\nOld6. Old7. "
    merged = merging.merge_text(base, "Old2. Mine3.\nOld6. Old7. ", "Old2. Old3. Theirs3.\nOld6. ")
    assert {"Mine3.", "Old6."} <= set(merged.text.split())
