"""`soulkeep status`, as a command against a real server."""

import json
import shutil
import sys

import pytest

from soulkeep.client import status
from soulkeep.client.connections import Connection
from tests.machines import CLAUDE, Machine
from transfer import platforms

RULES = ".claude/rules/soulkeep.md"


def run(machine):
    """The findings by check, the worst of each. The exit status must agree with them."""
    result = machine.soulkeep("status", "--json", check=False)
    assert result.stderr == ""
    answer = json.loads(result.stdout)
    findings = sorted(answer["findings"], key=lambda f: ["ok", "note", "warning", "fault"].index(f["status"]))
    assert result.returncode == (not answer["ok"]) == (findings[-1]["status"] == "fault")
    assert all(finding["remedy"] for finding in findings if finding["status"] in ("warning", "fault"))
    return {finding["check"]: finding for finding in findings}


def faults(machine):
    return {check: finding for check, finding in run(machine).items() if finding["status"] == "fault"}


def apply_remedy(machine, finding):
    command = finding["remedy"].split("`")[1]
    machine.run(
        "sh", "-c", f'soulkeep() {{ "$0" -P -m soulkeep "$@"; }}; {command}', sys.executable, input=""
    )


def connection_file(machine):
    [file] = machine.home.glob(".config/soulkeep/*/connection.json")
    return file


def soul_of(machine):
    return machine.api("GET", "token")["soul"]


def test_nothing_connected_is_a_fault(machine):
    assert "soulkeep connect" in faults(machine)["connection"]["remedy"]


def test_a_new_connection_passes_and_then_shows_its_hooks_running(machine):
    machine.connect("claude-code", "--prompt-hook")
    passing = dict.fromkeys(["server", "token", "files", "settings", "command", "capture", "outbox"], "ok")
    found = {check: finding["status"] for check, finding in run(machine).items()}
    assert found == {**passing, "doubles": "ok", "hooks": "note"}
    machine.hook(CLAUDE, "SessionStart", source="startup")
    said = machine.soulkeep("status").stdout
    assert "Last run: start 2" in said and said.endswith("No faults.\n")
    assert machine.token not in said


@pytest.mark.parametrize("platform", platforms.SLUGS)
def test_what_connect_wrote_is_found_in_place_for_every_platform(machine, platform):
    machine.connect(platform, "--user") if platform == "openclaw" else machine.connect(platform)
    found = run(machine)
    assert {found[check]["status"] for check in found.keys() - {"hooks", "capture"}} == {"ok"}


def test_it_changes_nothing_even_after_a_move_and_imports_no_django(machine):
    machine.connect("claude-code")
    machine.write(RULES, machine.read(RULES).replace("Zanzibar", "Lisbon"))
    machine.project = machine.project.rename(machine.project.with_name("moved"))
    before = machine.everything()
    result = machine.run(sys.executable, "-X", "importtime", "-P", "-m", "soulkeep", "status")
    assert f"Edits to {RULES} are not sent" in result.stdout
    assert "soulkeep.client.status" in result.stderr and "django" not in result.stderr
    assert machine.everything() == before
    assert machine.api("GET", "proposals")["results"] == []


def test_with_the_server_away_the_rest_is_still_checked(machine):
    machine.connect("claude-code")
    come_back = machine.go_offline()
    machine.hook(CLAUDE, "SessionEnd")
    assert set(faults(machine)) == {"server"}
    come_back()
    waiting = run(machine)["outbox"]
    assert waiting["status"] == "warning"
    apply_remedy(machine, waiting)
    assert run(machine)["outbox"]["status"] == "ok"


def test_a_revoked_token_is_a_fault_that_its_remedy_mends(machine):
    soul = soul_of(machine)
    machine.soulkeep("connect", "claude-code", "--soul", soul, "--url", machine.server.url)
    newest = json.loads(machine.server.set_up("token", "list", soul, "--json").stdout)["tokens"][0]
    machine.server.set_up("token", "revoke", soul, newest["id"])
    [finding] = faults(machine).values()
    assert "revoked" in finding["message"]
    apply_remedy(machine, finding)
    assert faults(machine) == {}


ARCHIVE = """
import sys
from soulkeep.cli import database
database.load_django()
from django.utils import timezone
from identity import models, scope
with scope.all_owners():
    models.Soul.objects.filter(slug=sys.argv[1]).update(archived_at=timezone.now())
"""


def test_an_archived_soul_is_a_fault_with_its_own_remedy(machine):
    machine.connect("claude-code")
    machine.run(sys.executable, "-c", ARCHIVE, soul_of(machine))
    [finding] = faults(machine).values()
    assert "archived" in finding["message"] and "Settings page" in finding["remedy"]


def test_a_read_only_token_is_a_fault_only_with_capture_on(machine):
    made = machine.server.set_up("token", "create", soul_of(machine), "--name", "R", "--read-only", "--json")
    machine.token = json.loads(made.stdout)["token"]
    machine.connect("claude-code", "--prompt-hook", check=False)
    apply_remedy(machine, faults(machine)["capture"])
    assert faults(machine) == {}
    assert "read-only" in run(machine)["token"]["message"]


@pytest.mark.parametrize(
    ("name", "text", "check"),
    [(RULES, None, "files"), (CLAUDE, '{"hooks": {}}', "settings"), (".mcp.json", None, "settings")],
)
def test_what_was_removed_is_a_fault_that_its_remedy_mends(machine, name, text, check):
    machine.connect("claude-code")
    machine.write(name, text) if text else (machine.project / name).unlink()
    found = faults(machine)
    assert set(found) == {check} and name in found[check]["message"]
    apply_remedy(machine, found[check])
    assert faults(machine) == {}


def test_a_block_taken_out_of_a_shared_file_is_missing(machine):
    machine.connect("codex")
    machine.write("AGENTS.md", "Only the project's rules.\n")
    assert "AGENTS.md" in faults(machine)["files"]["message"]


def test_a_key_added_to_the_mcp_entry_is_no_fault_but_a_damaged_file_is(machine):
    machine.connect("claude-code")
    machine.write(".mcp.json", machine.read(".mcp.json").replace('"args"', '"env": {}, "args"'))
    assert faults(machine) == {}
    machine.write(".mcp.json", "{ not json")
    assert ".mcp.json cannot be read" in faults(machine)["settings"]["message"]


@pytest.mark.parametrize(("platform", "level"), [("claude-code", "note"), ("convention", "fault")])
def test_old_files_are_a_fault_only_where_no_hook_updates_them(machine, platform, level):
    machine.connect(platform)
    machine.api("POST", "goals", title="Learn to sail")
    finding = run(machine)["files"]
    assert finding["status"] == level
    apply_remedy(machine, finding)
    assert run(machine)["files"]["status"] == "ok"


@pytest.mark.parametrize(
    ("program", "said"), [("/gone/python", "no longer exists"), ("false", "cannot start")]
)
def test_hooks_whose_python_is_gone_or_lacks_soulkeep_are_a_fault(machine, program, said):
    machine.connect("claude-code")
    settings = (machine.project / CLAUDE, machine.project / ".mcp.json", machine.home / ".claude.json")
    for file in (connection_file(machine), *settings):
        file.write_text(file.read_text().replace(sys.executable, program))
    [finding] = faults(machine).values()
    assert said in finding["message"]
    apply_remedy(machine, finding)
    assert faults(machine) == {}


def test_a_problem_that_the_platform_finds_is_a_fault(machine, monkeypatch):
    machine.connect("claude-code")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(machine.home / ".config"))
    connection = Connection.load(connection_file(machine).parent)
    monkeypatch.setattr(connection.platform, "find_problems", lambda info: [("Not trusted.", "Trust it.")])
    failed = [(f.check, f.message, f.remedy) for f in status.check(connection) if f.failed]
    assert failed == [("hooks", "Not trusted.", "Trust it.")]


@pytest.mark.parametrize("second", ["claude-code --user", "codex"])
def test_a_second_soul_that_claude_code_is_kept_from_is_no_fault(machine, second):
    machine.connect("claude-code")
    machine.token = machine.server.init("Hidden")["token"]
    machine.connect(*second.split())
    assert "doubles" not in faults(machine)


def test_two_souls_in_one_tool_are_a_fault(machine):
    machine.connect("cursor")
    machine.token = machine.server.init("Other")["token"]
    machine.connect("codex", check=False)
    finding = faults(machine)["doubles"]
    assert "two souls" in finding["message"]
    apply_remedy(machine, finding)
    assert "doubles" not in faults(machine)


def test_another_projects_connection_is_checked_and_its_remedy_works_from_here(machine, tmp_path):
    machine.connect("claude-code")
    (machine.project / RULES).unlink()
    (tmp_path / "second").mkdir()
    elsewhere = Machine(machine.server, tmp_path / "second", machine.token)
    elsewhere.env = machine.env
    apply_remedy(elsewhere, faults(elsewhere)["files"])
    assert faults(elsewhere) == {}
    shutil.rmtree(machine.project)
    assert "is gone" in run(elsewhere)["files"]["message"]


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 1}'])
def test_a_damaged_connection_is_named_and_hides_no_other(machine, text):
    machine.connect("claude-code")
    machine.write("../home/.config/soulkeep/codex-broken/connection.json", text)
    found = run(machine)
    assert "codex-broken" in found["connection"]["message"]
    assert found["files"]["status"] == "ok"
