"""Whose words the hooks store, and which session the bridge writes to."""

import json
import os
import pty
import subprocess
import sys

import pytest

from soulkeep.client import outbox
from soulkeep.client.bridge import Bridge
from soulkeep.client.connections import Connection
from soulkeep.client.http import Server
from soulkeep.client.sessions import Session
from tests.agents.sessions import EMAIL, list_memories, list_sessions
from tests.machines import CLAUDE, CODEX
from transfer import platforms
from transfer.history.readers import claude_code


def load_connection(machine):
    [file] = machine.home.glob(".config/soulkeep/*/connection.json")
    return Connection.load(file.parent)


def connect_at_terminal(machine, keys):
    keyboard, device = pty.openpty()
    os.write(keyboard, keys)
    command = ["connect", "codex", "--url", machine.server.url, "--token", machine.token]
    try:
        return machine.run(sys.executable, "-P", "-m", "soulkeep", *command, stdin=device, timeout=60).stdout
    finally:
        os.close(keyboard)
        os.close(device)


@pytest.mark.parametrize(("answer", "captures"), [(b"\n", True), (b"n\n", False)])
def test_at_a_terminal_connect_asks_about_capture_once_and_suggests_yes(machine, answer, captures):
    assert "remembers what you say? [Y/n]" in connect_at_terminal(machine, answer + b"\n")
    assert "remembers what you say?" not in connect_at_terminal(machine, b"\n")
    assert load_connection(machine).prompt_hook == captures


def test_with_no_terminal_connect_says_that_capture_is_off_and_lists_each_later_switch(machine):
    said = machine.connect("claude-code").stdout
    assert "Capture is off" in said
    assert "Soulkeep answers at" in said
    said = machine.connect("claude-code", "--send-transcript").stdout
    assert ("turn on  transcripts" in said, "nothing to change" in said) == (True, False)


@pytest.mark.parametrize(("platform", "settings"), [("claude-code", CLAUDE), ("codex", CODEX)])
def test_a_run_with_no_person_gets_the_briefing_and_leaves_nothing(machine, platform, settings):
    machine.connect(platform, "--prompt-hook")
    machine.set_person(False)
    assert "Today is" in machine.hook(settings, "SessionStart")
    assert machine.hook(settings, "UserPromptSubmit", prompt=EMAIL) == ""
    assert [machine.hook(settings, "Stop", last_assistant_message="Done.") for _ in range(4)] == [""] * 4
    machine.hook(settings, "SessionEnd")
    assert (list_sessions(machine), list_memories(machine)) == ([], [])


def test_a_piped_first_prompt_and_a_scheduled_one_are_not_stored(machine):
    machine.connect("claude-code", "--prompt-hook")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as piped:
        machine.env["CLAUDE_PID"] = str(piped.pid)
        machine.hook(CLAUDE, "SessionStart", source="startup")
    machine.hook(CLAUDE, "UserPromptSubmit", prompt=EMAIL)
    machine.hook(
        CLAUDE, "Stop", last_assistant_message="A summary.", session_crons=[{"prompt": "Look again"}]
    )
    for prompt in ("Look again", "Thank you"):
        machine.hook(CLAUDE, "UserPromptSubmit", prompt=prompt)
    assert [session["messages"] for session in list_sessions(machine)] == [["Thank you"]]


def test_claude_codes_hooks_do_nothing_when_cursor_runs_them(machine):
    machine.connect("claude-code", "--prompt-hook")
    for event in ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"):
        assert machine.hook(CLAUDE, event, prompt=EMAIL, cursor_version="3.0") == ""
    assert list_sessions(machine) == []


@pytest.mark.parametrize(
    ("entrypoint", "attended", "event", "has_person"),
    [
        ("cli", "1", {}, True),
        ("cli", "", {}, True),
        ("an-editor", "1", {}, True),
        ("cli", "0", {}, False),
        ("sdk-cli", "1", {}, False),
        ("cli", "1", {"agent_id": "a1"}, False),
        ("", "", {}, False),
    ],
)
def test_claude_code_has_a_person_only_if_it_says_so(monkeypatch, entrypoint, attended, event, has_person):
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", entrypoint)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", attended)
    assert platforms.get("claude-code").has_person(event) == has_person


def write_log(path, *entries):
    lines = [json.dumps({"type": kind, "payload": payload}) for kind, payload in entries]
    path.write_text("\n".join([*lines, '{"session_meta" is cut off']))
    return {"transcript_path": str(path)}


@pytest.mark.parametrize(
    ("session", "triggers", "has_person"),
    [
        ({"source": "cli"}, [], True),
        ({"source": "exec"}, ["exec", "user"], True),
        ({"source": "cli"}, ["user", "exec"], False),
        ({"source": "exec"}, [], False),
        ({"source": {"subagent": "review"}}, [], False),
        ({"source": "vscode", "thread_source": "automation"}, ["user"], False),
        ({}, [], False),
    ],
)
def test_codex_has_a_person_only_if_one_started_the_latest_turn(tmp_path, session, triggers, has_person):
    turns = [{"type": "task_started", "turn_attribution": {"turn_trigger": each}} for each in triggers]
    event = write_log(tmp_path / "log", ("session_meta", session), *(("event_msg", turn) for turn in turns))
    assert platforms.get("codex").has_person(event) == has_person
    assert not platforms.get("codex").has_person({**event, "agent_id": "a1"})


def test_codexs_tool_calls_are_counted_without_their_results(tmp_path):
    kinds = ("function_call", "function_call_output", "custom_tool_call", "message")
    event = write_log(tmp_path / "log", *(("response_item", {"type": kind}) for kind in kinds))
    assert platforms.get("codex").count_tool_calls(event) == 2


def test_a_transcript_has_no_prompt_of_a_piped_run_or_a_schedule(tmp_path):
    marks = [{"entrypoint": "cli"}, {"entrypoint": "sdk-cli"}, {"promptSource": "system"}]
    lines = [
        {
            "type": "user",
            "uuid": str(n),
            "parentUuid": str(n - 1),
            "message": {"content": f"Line {n}"},
            **mark,
        }
        for n, mark in enumerate(marks)
    ]
    (tmp_path / "log").write_text("\n".join(map(json.dumps, lines)))
    assert [message.text for message in claude_code.list_typed(tmp_path / "log")] == ["Line 0"]


def note_running(connection, session_id, processes, has_person=True):
    Session(connection, {"session_id": session_id}).update(processes=processes, has_person=has_person)


def test_the_bridge_writes_to_its_own_programs_session_even_after_an_outage(machine):
    machine.connect("claude-code")
    connection = load_connection(machine)
    note_running(connection, "ours", [os.getppid(), 1])
    note_running(connection, "started by ours", [0, os.getppid()], has_person=False)
    note_running(connection, "another terminal", [0, 1])
    away = Bridge(Server(f"{connection.url}/gone", connection.token), connection)
    connection.url, url = f"{connection.url}/gone", connection.url
    assert "queued" in str(away.call("close_session", {"handoff": "Count the hives."}))
    connection.url = url
    outbox.flush(connection, 30)
    Bridge(connection.server, connection).call("close_session", {"summary": "Bees."})
    [session] = list_sessions(machine)
    assert session["key"] == "claude-code:ours"
    assert (session["summary"], session["handoff"]) == ("Bees.", "Count the hives.")


def test_a_call_from_codex_names_its_session_and_whether_a_person_is_there(machine):
    machine.connect("codex")
    connection = load_connection(machine)
    for session_id in ("first", "second"):
        note_running(connection, session_id, [os.getppid()])

    def call(tool, trigger, **arguments):
        meta = {"x-codex-turn-metadata": {"session_id": "first", "turn_trigger": trigger}}
        return Bridge(connection.server, connection).call(tool, arguments, meta)

    assert not call("close_session", "user", handoff="Go on.")["isError"]
    assert not call("recall", "exec", query="bees")["isError"]
    assert "--unattended-writes" in str(call("remember", "exec", text="Olive keeps bees."))
    connection.unattended_writes = True
    assert not call("remember", "exec", text="The build is slow.")["isError"]
    assert call("start_turn", "exec", message=EMAIL)["isError"]
    assert [session["key"] for session in list_sessions(machine)] == ["codex:first"]
    assert list_memories(machine) == ["The build is slow."]
