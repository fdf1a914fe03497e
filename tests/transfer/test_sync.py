import pytest

from identity.accounts import tokens
from identity.files import files
from identity.proposals import reviews
from identity.souls import goals
from tests.conftest import IDENTITY, Api


class Tool:
    """A platform's files as the last sync gave them."""

    def __init__(self, api, platform):
        self.api, self.platform = api, platform
        self.files = self.sync()["files"]

    def sync(self, **more):
        return self.api.post("sync", {"platform": self.platform, "mode": "project", **more}).json()

    def edit(self, name, old, new):
        file = self.files[name]
        assert old in file["text"]
        edit = {
            "name": name,
            "base": file["text"],
            "text": file["text"].replace(old, new),
            "spans": file["spans"],
        }
        return self.sync(edits=[edit])["outcomes"][0]


@pytest.fixture
def claw(api):
    return Tool(api, "openclaw")


def pending(owner):
    return [(proposal.path, proposal.content) for proposal in reviews.list_pending(owner).order_by("pk")]


def test_a_rewritten_soul_becomes_one_proposal_however_often_it_is_sent(claw, owner, soul):
    for _ in range(2):
        assert claw.edit("SOUL.md", IDENTITY, "I am someone else.\n")["stored"]
    assert pending(owner) == [("self/identity.md", "I am someone else.\n")]
    assert claw.sync()["files"]["SOUL.md"]["text"] == IDENTITY


def test_edits_in_one_file_go_each_to_their_own(api, owner, soul):
    cursor, name = Tool(api, "cursor"), ".cursor/rules/soulkeep.mdc"
    file = cursor.files[name]["text"]
    edited = file.replace("Check twice.", "Check thrice.").replace(
        "comes next.\n", "comes next.\n- Buy milk\n"
    )
    cursor.edit(name, file, edited.replace("\n", "\r\n"))
    assert pending(owner) == [("self/methodology.md", "# Methodology\n\nCheck thrice.\n")]
    assert [goal.title for goal in soul.goals.all()] == ["Buy milk"]


def test_a_quoted_note_is_saved_without_its_quotes_and_merged_with_the_servers_change(api, owner, soul):
    api.put("self/relationships.md", "Ana: brief\n\nBo: > patient\n", 1)
    claw = Tool(api, "openclaw")
    files.write(owner, soul, "self/relationships.md", "Ana: very brief\n\nBo: > patient\n", 2)
    claw.edit("MEMORY.md", "patient\n", "patient\n> Cy: early\nDi: late\n")
    merged = "Ana: very brief\n\nBo: > patient\nCy: early\nDi: late\n"
    assert files.read(owner, soul, "self/relationships.md").content == merged


def test_changes_to_one_place_on_both_sides_are_left_to_a_person(claw, owner, soul):
    files.write(owner, soul, "self/relationships.md", "# The owner's\n", 1)
    claw.edit("MEMORY.md", "# People", "# The agent's")
    assert files.read(owner, soul, "self/relationships.md").content == "# The owner's\n"
    assert pending(owner) == [("self/relationships.md", "# The agent's\n")]
    assert "changed in Soulkeep too" in reviews.list_pending(owner).get().reason


def test_a_file_rewritten_from_scratch_empties_nothing(api, owner, soul):
    goals.add(owner, soul, "Keep me")
    claw = Tool(api, "openclaw")
    claw.edit("AGENTS.md", claw.files["AGENTS.md"]["text"], "# Mine\n\nBe bold.\n")
    [(path, content)] = pending(owner)
    assert (path, soul.goals.count()) == ("instructions.md", 1)
    assert content.endswith("[[goals]].\n\n# Mine\n\nBe bold.\n")


def test_text_between_the_sections_of_memory_md_is_a_memory(claw, soul):
    claw.edit("MEMORY.md", "</section>\n\n<section", "</section>\nAna is vegan.\n\n<section")
    assert soul.memories.get().text == "Ana is vegan."


def test_an_added_file_is_saved_or_proposed_by_its_path(claw, owner, soul):
    names = ("self/memory/new.md", "core/new.md", "../up.md")
    edits = [{"name": f".soulkeep/openclaw/{name}", "base": None, "text": "New"} for name in names]
    assert [outcome["stored"] for outcome in claw.sync(edits=edits)["outcomes"]] == [True, True, False]
    assert files.read(owner, soul, "self/memory/new.md").unreviewed
    assert pending(owner) == [("core/new.md", "New")]


def test_a_read_only_token_syncs_and_stores_nothing(owner, soul):
    claw = Tool(Api(tokens.issue(owner, soul, "reader", read_only=True)), "openclaw")
    outcome = claw.edit("SOUL.md", "order", "chaos")
    assert (outcome["stored"], "read-only" in outcome["messages"][0], pending(owner)) == (False, True, [])


def test_the_briefing_tells_what_changed_since_the_files_were_written(api, owner, soul):
    long = IDENTITY + "A line that stays.\n" * 2000
    files.write(owner, soul, "self/identity.md", long, 1)
    code = Tool(api, "claude-code")
    loaded = {span["path"]: span["revision"] for span in code.files[".claude/rules/soulkeep.md"]["spans"]}
    assert "updated" not in code.sync(loaded=loaded)["briefing"]

    files.write(owner, soul, "self/identity.md", long.replace("in order", "tidy"), 2)
    files.write(owner, soul, "core/huge.md", "x" * 20_000, None)
    files.archive(owner, soul, "self/relationships.md")
    briefing = code.sync(loaded=loaded)["briefing"]
    assert "No longer says: I keep things in order.\nNow says: I keep things tidy.\n" in briefing
    assert "No longer loaded: self/relationships.md" in briefing
    assert "Read `.claude/rules/soulkeep.md` again now" in briefing
    assert len(briefing) < 9000


def test_with_memory_md_in_git_only_that_file_points_at_what_is_private(claw):
    written = claw.sync(tracked=["MEMORY.md"])["files"]
    assert "# People" in written[".soulkeep/openclaw/self/relationships.md"]["text"]
    assert [name for name, file in written.items() if "self/relationships.md" in file["text"]] == [
        "MEMORY.md"
    ]
    assert "# People" not in written["MEMORY.md"]["text"]


def test_a_file_that_was_never_loaded_is_given_by_the_hook_and_not_called_a_change(api):
    spans = Tool(api, "codex").files["AGENTS.md"]["spans"]
    briefing = Tool(api, "codex").sync(loaded={span["path"]: span["revision"] for span in spans})["briefing"]
    assert "# People" in briefing
    assert "updated" not in briefing


def test_goals_added_on_both_sides_are_both_kept(api, owner, soul):
    goals.add(owner, soul, "First")
    claw = Tool(api, "openclaw")
    goals.add(owner, soul, "On the server")
    claw.edit("MEMORY.md", "- First\n", "- First\n- In the file\n")
    assert [goal.title for goal in soul.goals.all()] == ["First", "On the server", "In the file"]


def test_a_line_above_a_notes_label_belongs_to_the_note(api, owner, soul):
    api.put("self/memory/n.md", "Old\n")
    Tool(api, "openclaw").edit(".soulkeep/openclaw/self/memory/n.md", "> You wrote", "New\n> You wrote")
    assert files.read(owner, soul, "self/memory/n.md").content == "New\nOld\n"


def test_an_added_line_does_not_bring_archived_instructions_back(api, owner, soul):
    files.archive(owner, soul, "instructions.md")
    claw = Tool(api, "openclaw")
    text = claw.files["AGENTS.md"]["text"]
    assert claw.edit("AGENTS.md", text, f"Use tabs.\n\n{text}")["stored"]
    assert pending(owner) == [("instructions.md", "Use tabs.\n")]
