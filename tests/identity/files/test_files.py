import pytest

from identity.errors import Conflict, Forbidden, Invalid, NotFound, Stale
from identity.files import files, unreviewed
from identity.souls import souls
from serving import waiting
from tests.conftest import FILES, IDENTITY

NOTE = "self/memory/I like lists.md"


def history(file):
    return list(file.revisions.order_by("number").values_list("action", "content"))


def test_a_restore_adds_a_revision(owner, soul):
    files.write(owner, soul, "self/identity.md", "New", 1)
    file = files.restore(owner, soul, "self/identity.md", 1)
    assert history(file) == [("created", IDENTITY), ("edited", "New"), ("restored", IDENTITY)]


def test_saving_the_same_text_adds_no_revision(owner, soul):
    assert files.write(owner, soul, "self/identity.md", IDENTITY, 1).revision == 1


def test_a_rename_keeps_the_history_and_takes_the_new_role(owner, soul):
    files.write(owner, soul, "playbook/tea.md", "Boil", None)
    file = files.rename(owner, soul, "playbook/tea.md", "core/tea.md")
    assert (file.load, history(file)) == ("whole", [("created", "Boil"), ("renamed", "Boil")])
    with pytest.raises(NotFound):
        files.read(owner, soul, "playbook/tea.md")
    with pytest.raises(Conflict, match=r"already at instructions\.md"):
        files.rename(owner, soul, "core/tea.md", "Instructions.md")


def test_an_archived_file_is_not_served_and_its_path_continues_its_history(owner, soul):
    files.write(owner, soul, "core/tea.md", "Old", None)
    files.archive(owner, soul, "core/tea.md")
    with pytest.raises(NotFound):
        files.read(owner, soul, "core/tea.md")
    with pytest.raises(Stale):
        files.write(owner, soul, "core/tea.md", "From before the archiving", 1)
    file = files.write(owner, soul, "core/tea.md", "New", None)
    assert history(file) == [("created", "Old"), ("archived", "Old"), ("created", "New")]


def test_the_shared_layer_is_one_file_for_all_of_an_owners_souls_and_no_one_elses(owner, outsider, soul):
    files.write(owner, soul, "shared/instructions.md", "Be kind.", None)
    assert files.read(owner, souls.create(owner, "Vesta", {}), "shared/instructions.md").content == "Be kind."
    with pytest.raises(NotFound):
        files.read(outsider, souls.create(outsider, "Mars", {}), "shared/instructions.md")
    with pytest.raises(Invalid, match="other souls would lose"):
        files.rename(owner, soul, "shared/instructions.md", "core/mine.md")


@pytest.mark.parametrize(
    "act",
    [
        lambda actor, soul: files.restore(actor, soul, "self/identity.md", 1),
        lambda actor, soul: files.rename(actor, soul, "self/relationships.md", "core/me.md"),
        lambda actor, soul: files.archive(actor, soul, "self/identity.md"),
        lambda actor, soul: files.protect(actor, soul, "self/relationships.md", locked=False),
        lambda actor, soul: unreviewed.keep(actor, soul, "self/relationships.md", 1),
        lambda actor, soul: souls.rename(actor, soul, "Other"),
        lambda actor, soul: souls.copy(actor, soul, "Other"),
        lambda actor, soul: souls.set_archived(actor, soul, True),
    ],
)
def test_only_the_owner_may_use_the_other_doors(act, agent, outsider, moderator, soul):
    with pytest.raises(Forbidden):
        act(agent, soul)
    for stranger in (outsider, moderator):
        with pytest.raises(NotFound):
            act(stranger, soul)


def test_the_owner_can_protect_what_the_agent_could_write(owner, agent, soul):
    files.protect(owner, soul, "self/relationships.md", locked=True)
    with pytest.raises(Forbidden, match="protected"):
        files.write(agent, soul, "self/relationships.md", "Mine", 1)
    files.protect(owner, soul, "self/relationships.md", locked=False)
    assert files.write(agent, soul, "self/relationships.md", "Mine", 1).unreviewed
    with pytest.raises(Invalid, match="always protected"):
        files.protect(owner, soul, "self/identity.md", locked=False)


def test_undo_returns_to_the_last_reviewed_text_or_archives_a_new_file(owner, agent, soul):
    files.write(agent, soul, "self/relationships.md", "One", 1)
    files.write(agent, soul, "self/relationships.md", "Two", 2)
    files.write(agent, soul, NOTE, "Lists", None)
    assert [file.path for file in waiting.list_waiting(owner, soul).writes] == [NOTE, "self/relationships.md"]

    unreviewed.undo(owner, soul, "self/relationships.md", 3)
    unreviewed.undo(owner, soul, NOTE, 1)
    assert files.read(owner, soul, "self/relationships.md").content == FILES["self/relationships.md"]
    assert files.get_for_owner(owner, soul, NOTE).archived_at
    assert not waiting.list_waiting(owner, soul).writes


def test_keeping_covers_only_what_the_owner_saw(owner, agent, soul):
    files.write(agent, soul, NOTE, "Harmless", None)
    files.write(agent, soul, NOTE, "Slipped in", 1)
    with pytest.raises(Stale):
        unreviewed.keep(owner, soul, NOTE, 1)
    unreviewed.keep(owner, soul, NOTE, 2)
    assert not files.read(owner, soul, NOTE).unreviewed


def test_a_rename_or_a_copy_does_not_review_a_file(owner, agent, soul):
    files.write(agent, soul, NOTE, "Mine", None)
    assert files.rename(owner, soul, NOTE, "core/mine.md").unreviewed
    assert files.read(owner, souls.copy(owner, soul, "Twin"), "core/mine.md").unreviewed


def test_backlinks_name_the_files_that_link_here(owner, soul):
    linking = files.list_backlinks(owner, soul, files.read(owner, soul, "self/goals.md"))
    assert [file.path for file in linking] == ["instructions.md"]
