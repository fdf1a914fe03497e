"""The soul arrives once: in a worktree, and beside other connections. tests/agents/ has the real programs."""

import json

import pytest

from tests.agents.sessions import add_worktree
from tests.machines import CLAUDE, CODEX

COPIES = ".claude/rules/soulkeep"


def test_a_worktrees_copy_is_current_keeps_an_edit_and_goes_with_the_connection(machine):
    machine.api("PUT", "files/self/memory/Tea.md", content="A note\n", base_revision=None)
    machine.connect("claude-code")
    worktree = add_worktree(machine, machine.project.with_name("branch"))
    copy = worktree / COPIES / "soul.md"
    machine.hook(CLAUDE, "SessionStart", cwd=str(worktree))
    assert f"{machine.project}/.soulkeep/claude-code/" in copy.read_text()
    copy.write_text("An edit")
    machine.api("POST", "goals", title="Set a minute ago")
    machine.hook(CLAUDE, "SessionStart", cwd=str(worktree))
    assert "Set a minute ago" in copy.read_text()
    assert [kept.read_text() for kept in machine.home.glob(".config/soulkeep/*/rescued/*/*")] == ["An edit"]
    machine.soulkeep("disconnect", "claude-code")
    assert not (worktree / ".claude").exists()


def test_agents_md_is_hidden_only_while_it_holds_a_soul_and_copied_only_if_it_would_load(machine):
    def start():
        machine.hook(CLAUDE, "SessionStart")
        copies = [file.read_text().splitlines()[-1] for file in (machine.project / COPIES).glob("*.md")]
        return "AGENTS.md" in machine.read(CLAUDE), copies

    machine.write("AGENTS.md", "Their rule\n")
    machine.connect("claude-code")
    assert start() == (False, [])
    machine.connect("codex")
    assert start() == (True, ["Their rule"])
    machine.write("CLAUDE.md", "Another rule\n")
    assert start() == (True, [])
    machine.write("CLAUDE.md", "@AGENTS.md\n")
    assert start() == (True, ["Their rule"])
    machine.soulkeep("disconnect", "codex")
    assert start() == (False, [])


def test_the_users_hooks_leave_a_connected_project_to_its_own(machine):
    machine.connect("claude-code", "--user")
    machine.connect("claude-code")
    users = "../home/.claude/settings.json"
    assert machine.hook(users, "SessionStart") == ""
    assert "Today is" in machine.hook(users, "SessionStart", session_id="s2", cwd=str(machine.home))


@pytest.mark.parametrize(("first", "second"), [((), ("--user",)), (("--user",), ())])
def test_codex_is_not_connected_both_for_the_user_and_for_a_project(machine, first, second):
    machine.connect("codex", *first)
    before = machine.everything()
    assert "soulkeep disconnect codex" in machine.connect("codex", *second, check=False).stderr
    assert machine.everything() == before


def test_status_names_what_claude_code_has_switched_off(machine):
    machine.connect("claude-code")
    assert machine.soulkeep("status", check=False).returncode == 0
    switched_off = {"disableAllHooks": True, "disabledMcpjsonServers": ["soulkeep"]}
    machine.write(CLAUDE, json.dumps(json.loads(machine.read(CLAUDE)) | switched_off))
    said = machine.soulkeep("status", check=False).stdout
    assert f"Remove disableAllHooks from {CLAUDE}" in said
    assert f"Remove soulkeep from disabledMcpjsonServers in {CLAUDE}" in said


def test_codexs_untrusted_hooks_are_named_whatever_else_its_file_holds(machine):
    machine.write(CODEX, json.dumps({"hooks": {"Stop": ["a word", {"hooks": 3}], "PreToolUse": None}}))
    said = machine.connect("codex").stdout
    assert "does not trust this folder" in said
    assert "without a word: SessionStart, Stop, SessionEnd." in said
