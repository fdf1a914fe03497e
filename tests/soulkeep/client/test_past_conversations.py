"""`connect` offers to import the tool's past conversations."""

import json
import os
import pty
import sys
from datetime import UTC, datetime

import pytest

from soulkeep.client import outbox, past_conversations
from soulkeep.client.connections import Connection
from tests.agents.sessions import list_sessions
from tests.machines import CLAUDE
from tests.soulkeep.client.test_capture import load_connection
from tests.transfer.history.readers import logs


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("XDG_", "CLAUDE_", "CODEX_", "OPENCLAW_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("api", "api-old"):
        (tmp_path / name / ".git").mkdir(parents=True)
    return tmp_path


def write_log(home, slug, folder, text):
    if slug == "codex":
        lines = logs.codex(logs.codex_item("UserMessage", text), id=text, cwd=str(folder))
        return logs.write(home / f".codex/sessions/2026/03/01/rollout-{text}.jsonl", lines)
    result = [{"type": "tool_result", "content": "A tool's output"}]
    lines = logs.claude_code(("user", text), ("user", result), folder=str(folder), session=text)
    return logs.write(home / f".claude/projects/-any/{text}.jsonl", lines)


def collect(connection):
    file, damaged = past_conversations.save(connection)
    assert (file.stat().st_mode & 0o077, "A tool's output" in file.read_text(), damaged) == (0, False, [])
    return {each.messages[0].text: each.project for each in logs.list_conversations(file)}


@pytest.mark.parametrize("slug", ["claude-code", "codex"])
def test_a_project_gets_its_own_conversations_and_the_user_all_that_no_project_has(home, slug):
    project = Connection.load_or_build(slug, home / "api", "project")
    write_log(home, slug, home / "api-old", "other")
    assert not past_conversations.exist(project)
    write_log(home, slug, home / "api", "top")
    write_log(home, slug, home / "api/src", "below")
    assert past_conversations.exist(project)
    assert collect(project) == {"top": "~/api", "below": "~/api"}

    user = Connection.load_or_build(slug, project.platform.get_user_root(), "user")
    assert set(collect(user)) == {"top", "below", "other"}
    project.save()
    assert collect(user) == {"other": "~/api-old"}


def test_an_openclaw_workspace_gets_the_conversations_of_its_own_agent(home):
    agents = {"main": {"default": True}, "work": {"workspace": str(home / "api")}}
    logs.write(home / ".openclaw/openclaw.json", {"agents": {"entries": agents}})
    for name in agents:
        with logs.open_database(home / f".openclaw/agents/{name}/agent/openclaw-agent.sqlite") as database:
            logs.add_session(database, f"agent:{name}:main", logs.openclaw(("user", name)))
    assert collect(Connection.load_or_build("openclaw", home / "api", "project")) == {"work": "~/api"}


def connect_at_terminal(machine, answer, *options):
    keyboard, device = pty.openpty()
    os.write(keyboard, b"\n" + answer)
    command = ["connect", "claude-code", "--prompt-hook", "--url", machine.server.url, *options]
    try:
        return machine.run(sys.executable, "-P", "-m", "soulkeep", *command, stdin=device, timeout=300).stdout
    finally:
        os.close(keyboard)
        os.close(device)


def list_saved(machine):
    return list(machine.home.glob(f".config/soulkeep/*/{past_conversations.FILE}"))


def test_with_no_terminal_connect_names_the_conversations_once_and_imports_nothing(machine):
    write_log(machine.home, "claude-code", machine.project, "bees")
    assert "has past conversations in this project" in machine.connect("claude-code").stdout
    assert "past conversations" not in machine.connect("claude-code").stdout
    assert list_saved(machine) == []


@pytest.mark.parametrize("agrees", [True, False])
def test_with_a_given_token_connect_writes_a_file_and_says_where_to_upload_it(machine, agrees):
    write_log(machine.home, "claude-code", machine.project, "bees")
    said = connect_at_terminal(machine, b"\n" if agrees else b"n\n", "--token", machine.token)
    saved = list_saved(machine)
    assert logs.list_texts(*saved) == ["bees"] * agrees
    assert (f"{machine.server.url}/import/juno" in said and str(saved[0]) in said) == agrees


def test_with_a_soul_on_this_machine_connect_imports_the_conversations(machine):
    write_log(machine.home, "claude-code", machine.project, "bees")
    made = machine.server.init("Wren")
    assert "conversations: 1" in connect_at_terminal(machine, b"\n", "--soul", made["soul"])
    machine.token = made["token"]
    assert "claude-code:bees" in json.dumps(machine.api("GET", "sessions"))
    assert list_saved(machine) == []


def test_hooks_store_nothing_that_an_import_took_from_the_log_meanwhile(machine):
    machine.connect("claude-code", "--prompt-hook", "--send-transcript")
    now = {"timestamp": datetime.now(UTC).isoformat()}
    said = [("user", "Earlier"), ("user", "Queued", now), ("assistant", "Its reply", now)]
    log = logs.write(machine.home / "bees.jsonl", logs.claude_code(*said, session="bees"))
    event = {"session_id": "bees", "transcript_path": str(log)}
    go_online = machine.go_offline()
    machine.hook(CLAUDE, "UserPromptSubmit", prompt="Queued", **event)
    machine.hook(CLAUDE, "Stop", last_assistant_message="Its reply", **event)
    go_online()
    connection = load_connection(machine)
    assert len(outbox.list_pending(connection)) == 2

    machine.server.set_up("import", str(log), "--into", connection.soul)
    machine.hook(CLAUDE, "UserPromptSubmit", prompt="Queued", **event)
    machine.hook(CLAUDE, "SessionEnd", **event)
    [session] = list_sessions(machine)
    assert session["messages"] == ["Earlier", "Queued", "Its reply", "Queued"]
