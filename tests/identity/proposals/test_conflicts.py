from itertools import permutations

import pytest

from identity.errors import Conflict
from identity.files import files, passage_edits
from identity.models import Proposal
from identity.proposals import proposals, reviews
from tests.identity.deciding import approve, under
from tests.pages import read_fields, submit
from textlib import diffs

PATH = "playbook/tea.md"
TEA = "# Tea\n\n- Boil water.\n- Steep.\n\nPour.\n"


@pytest.fixture
def propose(owner, agent, soul):
    files.write(owner, soul, PATH, TEA, None)
    return lambda old, new: proposals.propose(agent, soul, PATH, TEA.replace(old, new), 1, "Better.")


@pytest.fixture
def conflict(owner, propose):
    first, second = propose("Pour.", "Pour slowly."), propose("Pour.", "Pour fast.")
    approve(owner, first)
    return Proposal.objects.get(pk=second.pk)


def text(owner, soul):
    return files.read(owner, soul, PATH).content


def test_twenty_appends_are_approved_in_any_order(owner, agent, soul, propose):
    made = [
        passage_edits.propose(agent, soul, PATH, passage_edits.Edit(append=f"Tip {n}."), None, "So.")
        for n in range(20)
    ]
    order = [n * 7 % 20 for n in range(20)]
    for number in order:
        approve(owner, made[number])
    assert text(owner, soul) == TEA + "".join(f"\nTip {number}.\n" for number in order)


def test_insertions_and_a_change_beside_them_merge_in_any_order():
    edits = [
        ("- Steep.\n", "- Steep.\n- Strain.\n"),
        ("- Steep.\n", "- Steep.\n- Stir.\n"),
        ("- Steep.\n", "- Wait.\n- Steep.\n"),
        ("Pour.\n", "Smile.\n\nPour.\n"),
        ("Pour.\n", "Pour slowly.\n"),
    ]
    for order in permutations(edits):
        merged = TEA
        for old, new in order:
            merged, clean = diffs.merge_additions(TEA, merged, TEA.replace(old, new))
            assert clean, order
        assert sorted(filter(None, merged.splitlines())) == [
            *(
                "# Tea",
                "- Boil water.",
                "- Steep.",
                "- Stir.",
                "- Strain.",
                "- Wait.",
                "Pour slowly.",
                "Smile.",
            )
        ]


def test_an_added_list_item_stays_above_a_heading_that_was_added_first():
    base = "## Values\n\n- One.\n"
    merged = diffs.merge_additions(base, base + "\n## Notes\n\nLater.\n", base + "- Two.\n")
    assert merged == ("## Values\n\n- One.\n- Two.\n\n## Notes\n\nLater.\n", True)


def test_the_same_addition_twice_is_kept_once():
    assert diffs.merge_additions("A\n", "A\nB\nC\n", "A\nC\n") == ("A\nB\nC\n", True)


def test_a_conflict_stays_in_the_queue_until_it_is_resolved(site, api, owner, soul, conflict):
    assert api.get(f"proposals/{conflict.pk}").json()["status"] == "conflict"
    assert list(reviews.list_waiting_for(owner)) == [conflict]
    assert "Pour fast." in site.get("/proposals/").text
    with pytest.raises(Conflict, match="no longer apply"):
        approve(owner, conflict)
    address = conflict.get_absolute_url()
    opened = read_fields(site.get(address))
    assert opened["content"] == TEA.replace("Pour.", "Pour fast.")
    submit(site, address, opened, decision="edit", content=TEA.replace("Pour.", "Pour slowly, then fast."))
    assert text(owner, soul).endswith("Pour slowly, then fast.\n")
    assert not reviews.list_waiting_for(owner)


def test_a_conflict_can_be_rejected_or_withdrawn(owner, agent, soul, propose):
    first, second, third = (propose("Pour.", f"Pour {how}.") for how in ("slowly", "fast", "late"))
    approve(owner, first)
    assert reviews.reject(owner, second.pk, "No.").status == "rejected"
    assert proposals.withdraw(agent, soul, third.pk).status == "withdrawn"


def test_a_resolved_conflict_needs_both_approvals_again(owner, moderator, soul, propose):
    under("both", soul)
    first, second = propose("Pour.", "Pour slowly."), propose("Pour.", "Pour fast.")
    approve(owner, second), approve(owner, first), approve(moderator, first)
    assert approve(owner, second, "Resolved.\n").status == "pending"
    assert approve(moderator, second).result.content == "Resolved.\n"


def test_a_stale_resolution_keeps_the_typed_text_and_the_other_change(site, owner, soul, propose, conflict):
    address = conflict.get_absolute_url()
    opened = read_fields(site.get(address))
    approve(owner, propose("# Tea", "# Green tea"))
    again = submit(site, address, opened, decision="edit", content=TEA.replace("Pour.", "Serve."))
    submit(site, address, read_fields(again), decision="edit")
    assert text(owner, soul) == TEA.replace("Pour.", "Serve.").replace("# Tea", "# Green tea")


def test_the_suggestion_for_two_new_files_at_one_path_has_both_texts(owner, agent, soul):
    first, second = (proposals.propose(agent, soul, PATH, each, None, "So.") for each in ("One.\n", "Two.\n"))
    approve(owner, first)
    assert reviews.review(owner, second.pk).after == "One.\n\nTwo.\n"


def test_the_suggestion_keeps_what_was_added_beside_the_line_in_conflict(owner, soul, propose):
    additions = [propose("Pour.\n", f"Remember {n}.\n\nPour.\n") for n in range(3)]
    first, second = propose("Pour.", "Pour slowly."), propose("Pour.", "Pour fast.")
    for proposal in (first, *additions):
        approve(owner, proposal)
    assert reviews.review(owner, second.pk).after == text(owner, soul).replace("slowly", "fast")
