"""The client commands where POSIX is missing: simulated here, and with a Windows Python if one is named."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path, PureWindowsPath

import pytest

from soulkeep.client import disk, outbox
from soulkeep.client.connections import Connection
from tests.machines import CLAUDE, CODEX
from transfer import platforms
from transfer.platforms import claude_code, system
from transfer.platforms.base import ConnectionInfo

TEXT = "Olive hält Bienen in 京都 🐝"
WITHOUT_POSIX = """
import os, sys, warnings
# The standard library and these packages choose their own way by the real system.
import click, filelock, http.client, platformdirs, psutil, subprocess
for module in ("fcntl", "termios", "pwd", "grp", "resource", "pty", "tty"):
    sys.modules[module] = None
for name in ("fchmod", "fork", "nice", "setsid", "getuid", "geteuid", "killpg", "chown", "O_NOFOLLOW"):
    delattr(os, name)
warnings.filterwarnings("error", category=EncodingWarning, module="soulkeep|serving|identity")
from transfer.platforms import system
system.IS_WINDOWS = True
from soulkeep.cli import main
main(prog_name="soulkeep")
"""


@pytest.fixture
def as_windows(monkeypatch):
    monkeypatch.setattr(system, "IS_WINDOWS", True)


@pytest.fixture
def run(machine):
    """Runs `soulkeep` with Windows' choices, no POSIX-only names, and cp1252 on its pipes."""
    machine.env |= {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
    machine.env.pop("LOCALAPPDATA", None)

    def run(*arguments, given="", **options):
        command = (sys.executable, "-P", "-c", WITHOUT_POSIX, *arguments)
        return machine.run(*command, input=given, encoding="utf-8", **options)

    return run


def connect(run, machine, platform, *options):
    return run("connect", platform, "--url", machine.server.url, "--token", machine.token, *options)


@pytest.mark.parametrize("platform", platforms.SLUGS)
def test_each_platform_is_connected_synced_and_disconnected_without_posix(run, machine, platform):
    machine.project = machine.project.rename(machine.project.with_name("京都 🐝"))
    before = machine.everything()
    said = connect(run, machine, platform).stdout
    assert "Present and current" in said
    assert ("AppData/Local/hermes" if platform == "hermes" else "京都 🐝") in said
    assert "up to date" in run("sync").stdout
    run("disconnect", platform)
    assert machine.everything() == before


def test_the_hooks_and_the_bridge_keep_text_whole_under_cp1252(run, machine):
    connect(run, machine, "claude-code", "--prompt-hook")
    [folder] = machine.home.glob(".config/soulkeep/*")
    machine.api("POST", "reminders", text=TEXT)

    def hook(name, **event):
        # Cursor puts a byte order mark first.
        given = "\ufeff" + json.dumps({"session_id": "s1", **event}, ensure_ascii=False) + "\r\n"
        return run("hook", name, "--connection", str(folder), given=given).stdout

    assert TEXT in hook("start")
    hook("prompt", prompt=TEXT)
    call = {"name": "close_session", "arguments": {"handoff": TEXT}}
    request = json.dumps({"id": 1, "method": "tools/call", "params": call}, ensure_ascii=False)
    run("mcp", "--connection", str(folder), given=f"{request}\r\n")
    hook("stop", last_assistant_message="Ja.")
    hook("end")
    [session] = machine.api("GET", "sessions")["results"]
    assert session["handoff"] == TEXT
    assert machine.api("GET", f"sessions/{session['id']}/messages")["results"][0]["text"] == TEXT


def test_a_note_that_windows_cannot_name_is_reported_and_the_others_are_written(run, machine):
    for name in ("plan: bees", "aux", "hives"):
        route = f"files/self/memory/{name}.md"
        assert machine.server.api(machine.token, "PUT", route, json={"content": "Bees.\n"}).ok
    warnings = connect(run, machine, "claude-code").stderr
    written = {path.name for path in machine.project.glob(".soulkeep/*/self/memory/*")}
    assert written & {"plan: bees.md", "aux.md", "hives.md"} == {"hives.md"}
    assert ("plan: bees.md" in warnings, "aux.md" in warnings) == (True, True)


@pytest.mark.parametrize("command", ["serve", "worker", "doctor", "token list juno", "doctor --json"])
def test_a_server_command_on_windows_names_wsl_and_docker(run, command):
    result = run(*command.split(), check=False)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "WSL or Docker" in result.stderr
    if "--json" in command:
        assert "WSL or Docker" in json.loads(result.stdout)["error"]["message"]


@pytest.mark.parametrize(
    ("program", "line"),
    [
        ("C:/Users/zoë/python.exe", "C:/Users/zoë/python.exe -m soulkeep"),
        ("C:/Program Files/python.exe", "& 'C:/Program Files/python.exe' '-m' 'soulkeep'"),
        ("C:/O'Neil’s $(x)/python.exe", "& 'C:/O''Neil’’s $(x)/python.exe' '-m' 'soulkeep'"),
    ],
)
def test_a_windows_command_is_plain_where_it_can_be_and_otherwise_for_powershell(as_windows, program, line):
    assert system.join_command([program, "-m", "soulkeep"]) == line
    assert system.find_program(line) == program


@pytest.mark.parametrize(("user", "shell"), [("olive", None), ("Olive Oak", "powershell")])
def test_claude_code_gets_windows_paths_in_its_own_forms(as_windows, tmp_path, user, shell):
    config = PureWindowsPath(rf"C:\Users\{user}\.config\soulkeep")
    info = ConnectionInfo(tmp_path, "user", "juno", ["C:/Python/python.exe"], config / "one", [config])
    values = [setting.value for setting in claude_code.PLATFORM.build_settings(info)]
    assert f"Read(//c/Users/{user}/.config/soulkeep/**)" in values
    assert f"PowerShell(*{config}*)" in values
    [hook] = values[0]["hooks"]
    assert hook.get("shell") == shell
    assert f"C:/Users/{user}/.config/soulkeep/one" in hook["command"]


def test_cursors_workspace_on_a_windows_drive_is_a_path(as_windows):
    assert platforms.get("cursor").read_event("start", {"workspace_roots": ["/c:/work"]})["cwd"] == "c:/work"


def test_a_file_that_another_program_has_open_is_replaced_once_it_is_closed(
    as_windows, tmp_path, monkeypatch
):
    replace, refusals = Path.replace, [PermissionError(13, "Access is denied")] * 3

    def replace_later(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_later)
    disk.write(tmp_path / "SOUL.md", TEXT)
    assert {path.name: disk.read(path) for path in tmp_path.iterdir()} == {"SOUL.md": TEXT}


def test_a_clock_that_stands_still_keeps_the_outbox_in_order_and_rescued_files_apart(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time_ns", lambda: 1_800_000_000 * 10**9)
    connection = Connection(tmp_path, "codex", tmp_path, "project")
    queued = [outbox.put(connection, "messages", number) for number in range(20)]
    assert outbox.list_pending(connection) == queued
    kept = [connection.rescue(f"{folder}/notes.md", folder) for folder in ("one", "two")]
    assert [disk.read(path) for path in kept] == ["one", "two"]


WINDOWS_PYTHON = shlex.split(os.getenv("TEST_WINDOWS_PYTHON", ""))
# Stands for the agent's program: it runs a start hook in cmd, and then the bridge.
AGENT = """
import json, subprocess, sys
hook, bridge, event, request = json.loads(sys.stdin.buffer.read())
for command, given in ((hook, event), (bridge, request)):
    sys.stdout.buffer.write(subprocess.check_output(command, shell=command is hook, input=given.encode()))
"""


@pytest.mark.slow
@pytest.mark.wine
@pytest.mark.parametrize(("platform", "settings"), [("claude-code", CLAUDE), ("codex", CODEX)])
def test_a_windows_python_connects_runs_a_session_and_disconnects(machine, platform, settings):
    machine.project = machine.project.rename(machine.project.with_name("京都 project"))
    # Wine has no git, so the folder becomes a repository only afterwards.
    shutil.rmtree(machine.project / ".git")
    home = f"Z:{machine.home}"
    machine.env |= {"XDG_CONFIG_HOME": f"{home}/.config", "CLAUDE_CONFIG_DIR": home, "CODEX_HOME": home}
    machine.api("POST", "reminders", text=TEXT)
    before = machine.everything()

    def python(*arguments, given="", **options):
        return machine.run(*WINDOWS_PYTHON, *arguments, input=given, encoding="utf-8", timeout=120, **options)

    def run(*arguments, **options):
        return python("-P", "-m", "soulkeep", *arguments, **options)

    said = connect(run, machine, platform).stdout
    assert re.search(r"Z:\\.*京都 project", said)
    assert "runs Soulkeep" in said
    # Wine keeps a folder's access list as its mode.
    [folder] = machine.home.glob(".config/soulkeep/*")
    assert folder.stat().st_mode & 0o007 == 0
    machine.run("git", "init", "--quiet")
    assert "Zanzibar" not in machine.what_git_would_take()
    shutil.rmtree(machine.project / ".git")
    [hook] = json.loads(machine.read(settings))["hooks"]["SessionStart"][0]["hooks"]
    bridge = shlex.split(hook["command"].replace("hook start", "mcp"))
    event = {"session_id": "s1", "cwd": f"Z:{machine.project}", "transcript_path": f"Z:{machine.codex_log}"}
    call = {"name": "close_session", "arguments": {"handoff": TEXT}}
    request = {"id": 1, "method": "tools/call", "params": call}
    given = json.dumps([hook["command"], bridge, json.dumps(event), json.dumps(request)])
    assert TEXT in python("-c", AGENT, given=given).stdout
    [session] = machine.api("GET", "sessions")["results"]
    assert (session["key"], session["handoff"]) == (f"{platform}:s1", TEXT)
    assert "working-memory.md" in run("sync").stdout
    assert "WSL or Docker" in run("serve", check=False).stderr
    run("disconnect", platform)
    assert {
        path: data for path, data in machine.everything().items() if path in before or "soulkeep" in str(path)
    } == before
