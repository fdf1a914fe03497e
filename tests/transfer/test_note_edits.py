import pytest

from memory.memories import memories
from memory.models import Link
from transfer import note_edits


@pytest.fixture
def edit(owner, soul):
    """Take a notebook through its versions, and return the memories that are then live."""

    def edit(*versions, name="MEMORY.md"):
        for before, text in zip(("", *versions), versions, strict=False):
            note_edits.remember(owner, soul, name, before, text)
        return sorted(soul.memories.filter(archived_at=None).values_list("text", flat=True))

    return edit


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/2026-03-04.md"])
def test_an_edited_line_supersedes_its_memory_and_can_be_changed_back(edit, name):
    porto, lisbon = "- Ana is vegan\n- Bo lives in Porto\n", "- Ana is vegan\n- Bo moved to Lisbon\n"
    assert edit(porto, lisbon, name=name) == ["Ana is vegan", "Bo moved to Lisbon"]
    link = Link.objects.get(kind="supersedes")
    assert (link.source.text, link.target.text) == ("Bo moved to Lisbon", "Bo lives in Porto")
    assert edit(lisbon, porto, name=name) == ["Ana is vegan", "Bo lives in Porto"]
    assert Link.objects.get(kind="supersedes").source.text == "Bo lives in Porto"


def test_several_edits_at_once_each_find_their_line_and_a_deleted_line_is_kept(edit):
    before = "- The dentist is on Monday\n- Ana is vegan\n- The rent is 900 euros\n"
    after = "- The rent is 950 euros\n- Cy plays chess\n- The dentist is on Friday\n"
    assert edit(before, after) == sorted(["Ana is vegan", *after.replace("- ", "").splitlines()])


def test_a_paragraph_added_to_a_note_leaves_one_memory(edit):
    first, both = "Booked the ferry.\n", "Booked the ferry.\n\nPaid by card.\n"
    assert edit(first, both, name="memory/2026-03-04.md") == [both.strip()]


def test_an_edit_leaves_the_same_line_of_another_day(edit):
    edit("- Ran 5 km\n", name="memory/2026-03-03.md")
    assert edit("- Ran 5 km\n", "- Ran 6 km\n", name="memory/2026-03-04.md") == ["Ran 5 km", "Ran 6 km"]


def test_a_pinned_memory_outlasts_an_edit(edit, owner, soul):
    edit("- Bo lives in Porto\n")
    memories.set_pinned(owner, soul, soul.memories.get().pk, True)
    note_edits.remember(owner, soul, "MEMORY.md", "- Bo lives in Porto\n", "- Bo lives in Faro\n")
    assert edit() == ["Bo lives in Faro", "Bo lives in Porto"]
    assert not Link.objects.exists()


def test_openclaws_markers_and_dream_reports_are_no_memories(edit):
    marker = "<!-- observed: 2026-03-04 | status: {} -->\n\n"
    first = f"{marker.format('active')}- Prefer short answers\n"
    second = (
        f"{marker.format('superseded')}- Prefer short answers\n\n{marker.format('active')}- Give details\n\n"
        "## Light Sleep\n<!-- openclaw:dreaming:light:start -->\n- Candidate: something\n"
        "<!-- openclaw:dreaming:light:end -->\n"
    )
    assert edit(first, second, name="USER.md") == ["USER\nGive details"]
