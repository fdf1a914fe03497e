"""Connections in projects as people keep them: with links, stashes, moves and more than one tool."""

import json
import shutil

import pytest

from tests.machines import CLAUDE

RULES = ".claude/rules/soulkeep.md"


@pytest.mark.parametrize("layout", ["a linked folder", "an allow-list", "a nested rule", "a stash"])
def test_git_never_gets_the_portrait(machine, layout):
    if layout == "a linked folder":
        machine.write("ai/rules/theirs.md", "Theirs")
        (machine.project / ".claude").mkdir()
        (machine.project / ".claude/rules").symlink_to("../ai/rules")
    elif layout == "a nested rule":
        machine.write(".claude/.gitignore", "!*.md\n")
    elif layout == "an allow-list":
        machine.write(".gitignore", "*\n!*/\n!*.md\n")
    warnings = machine.connect("claude-code").stderr
    if layout == "a stash":
        (machine.project / ".gitignore").unlink()
    assert "Zanzibar" not in machine.run("git", "grep", "--untracked", "Zanzibar", check=False).stdout
    assert ("Zanzibar" in machine.read(RULES)) == (layout in ("an allow-list", "a stash")) == (not warnings)


def test_a_connection_follows_its_project_to_a_new_place(machine):
    machine.connect("claude-code")
    old = machine.project
    machine.project = old.rename(old.with_name("moved"))
    machine.api("POST", "goals", title="After the move")
    machine.hook(CLAUDE, "SessionStart", source="startup")
    assert "After the move" in machine.read(RULES)
    assert not old.exists()
    machine.soulkeep("disconnect", "claude-code")
    assert machine.everything() == {}


def test_two_tools_share_a_project_but_never_a_file(machine):
    for platform in ("codex", "cursor"):
        machine.connect(platform)
    assert "already holds a soul, for Codex" in machine.connect("convention", check=False).stderr

    [codex] = machine.home.glob(".config/soulkeep/codex-*/connection.json")
    codex.write_text(codex.read_text().replace(machine.token, "soul_wrong"))
    result = machine.soulkeep("sync", check=False)
    assert (result.returncode, "Codex in" in result.stderr, "Cursor in" in result.stdout) == (1, True, True)
    for platform in ("codex", "cursor"):
        machine.soulkeep("disconnect", platform)
    assert machine.everything() == {}


def test_disconnecting_one_openclaw_workspace_leaves_the_other_working(machine):
    first, second = machine.project, shutil.copytree(machine.project, machine.project.with_name("second"))
    for machine.project in (first, second):
        machine.connect("openclaw")
    machine.project = first
    machine.soulkeep("disconnect", "openclaw")
    config = machine.home / ".openclaw/openclaw.json"
    assert json.loads(config.read_text())["hooks"]["internal"]["entries"]["soulkeep"]["enabled"]
    machine.project = second
    machine.soulkeep("disconnect", "openclaw")
    assert not config.exists() or "--connection" not in config.read_text()


def test_what_an_openclaw_agent_notes_by_itself_becomes_memories(machine):
    machine.write("MEMORY.md", "- From before\n")
    machine.connect("openclaw")
    machine.write("MEMORY.md", machine.read("MEMORY.md") + "- Ana is vegan\n")
    machine.write("memory/2026-03-04.md", "Booked the ferry.\n")
    machine.soulkeep("sync")
    stored = {
        row["text"]: (row["occurred_at"] or "")[:10] for row in machine.api("GET", "memories")["results"]
    }
    assert stored == {"Ana is vegan": "", "Booked the ferry.": "2026-03-04"}
    assert machine.read("MEMORY.md").endswith("- From before\n- Ana is vegan\n")


def test_a_read_only_agent_is_not_asked_to_save(machine):
    slug = machine.server.init("Reader")["soul"]
    machine.token = machine.server.set_up("token", "create", slug, "--read-only").stdout.strip()
    machine.connect("claude-code")
    machine.hook(CLAUDE, "SessionStart", source="startup")
    assert [machine.hook(CLAUDE, "Stop") for _ in range(4)] == [""] * 4
