"""What the agent is told of its proposals and its own writes."""

import pytest
from django.utils import timezone

from identity.files import files, unreviewed
from identity.proposals import comments, proposals, reviews
from identity.souls import rollback
from serving.bootstrap.working_memory import decisions
from tests.identity.deciding import approve
from textlib.length import count_utf16_units

PATH = "self/methodology.md"


@pytest.fixture
def propose(agent, soul):
    return lambda text, base=1, path=PATH: proposals.propose(agent, soul, path, text, base, "So.")


def go_back(owner, soul, moment):
    rollback.apply(owner, soul, moment, rollback.preview(owner, soul, moment).seal)


def taken_back(api, *made):
    return [bool(api.get(f"proposals/{each.pk}").json()["taken_back_at"]) for each in made]


def test_the_agent_is_told_of_a_return_and_of_what_it_took_back(api, owner, soul, propose):
    first = approve(owner, propose("One.\n"))
    then = timezone.now()
    later = [approve(owner, propose("Two.\n", 2)), approve(owner, propose("Three.\n", 3))]
    go_back(owner, soul, then)
    assert taken_back(api, first, *later) == [False, True, True]
    prompt = api.prompt()
    assert "your files and goals were returned to" in prompt
    assert (prompt.count("was taken back"), prompt.count("was approved")) == (2, 1)

    go_back(owner, soul, rollback.find_undo_time(owner, soul))
    assert taken_back(api, first, *later) == [False] * 3


@pytest.mark.parametrize(
    "take_back",
    [
        lambda owner, soul: files.restore(owner, soul, PATH, 1),
        lambda owner, soul: files.archive(owner, soul, PATH),
    ],
)
def test_restoring_or_archiving_a_file_takes_an_approval_back(api, owner, soul, propose, take_back):
    proposal = approve(owner, propose("One.\n"))
    take_back(owner, soul)
    assert taken_back(api, proposal) == [True]


@pytest.mark.parametrize(("path", "base"), [("self/relationships.md", 1), ("self/memory/a.md", None)])
def test_the_agent_is_told_of_an_undo(api, owner, soul, path, base):
    unreviewed.undo(owner, soul, path, api.put(path, "Mine.\n", base).json()["revision"])
    assert f"your own changes to `{path}` were undone" in api.prompt()


def test_after_an_edited_approval_the_agent_gets_the_approved_text(api, owner, propose):
    edited = "# Methodology\n\nCheck twice.\n\nAsk on Mondays.\n"
    proposal = approve(owner, propose(edited.replace("on Mondays", "never")), edited)
    assert "with the reviewer's edits: “Ask on Mondays.”" in api.prompt()
    assert api.get(f"proposals/{proposal.pk}").json()["approved_content"] == edited


def test_conflicts_and_rejections_come_before_later_approvals(api, owner, agent, soul, propose):
    first, *rivals = (propose(f"Way {n}.\n") for n in range(20))
    approve(owner, first)
    reviews.reject(owner, propose("No.\n", None, "notes.md").pk, "Too short.")
    for number in range(25):
        approve(owner, propose("Yes.\n", None, f"note-{number}.md"))
    prompt = api.prompt()
    assert all(f"- proposal {each.pk} for `{PATH}`\n" in prompt for each in rivals)
    assert "Too short." in prompt

    for rival in rivals:
        comments.add_by_reviewer(owner, rival.pk, "Why? " * 100)
    unreviewed.undo(owner, soul, "self/memory/a.md", api.put("self/memory/a.md", "Mine.").json()["revision"])
    assert count_utf16_units(decisions.format_part(agent, soul)) <= decisions.DECISION_CHARS


def test_unreviewed_notes_share_the_limit_with_files_that_load_whole(api, owner, soul, settings):
    settings.SOULKEEP_UNREVIEWED_LIMIT = 2000
    api.put("self/relationships.md", "x" * 1500, 1)
    files.write(owner, soul, "self/memory/z.md", "The owner's note.", None)
    before = len(api.prompt())
    for number in range(60):
        assert api.put(f"self/memory/{number:02}.md", "A claim. " * 20).status_code == 201
    prompt = api.prompt()
    assert (prompt.count("(your own note, unreviewed)"), "The owner's note." in prompt) == (2, True)
    assert "- `self/memory/`: Unreviewed notes of yours that are kept here, and not listed: 58." in prompt
    assert len(prompt) - before < 700
    unreviewed.keep(owner, soul, "self/memory/59.md", 1)
    assert "`self/memory/59.md`" in api.prompt()
