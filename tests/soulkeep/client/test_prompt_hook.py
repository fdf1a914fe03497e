"""Turns through the real server: by a platform's hooks, and from one transport to another."""

import asyncio
import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from soulkeep.client.connections import Connection
from tests.api.test_mcp import over_http
from tests.machines import CLAUDE, CODEX
from tests.servers import eventually

FACT = "The staging database is called heron."
ASKED = "What is the staging database called?"


def said(machine, key):
    [session] = machine.api("GET", f"sessions?key={key}")["results"]
    return [row["text"] for row in machine.api("GET", f"sessions/{session['id']}/messages")["results"]]


def test_a_fact_told_over_rest_surfaces_in_the_next_session_over_mcp(machine):
    session = machine.api("POST", "sessions", project="home")["id"]
    turn = machine.api("POST", f"sessions/{session}/turns", message="My daughter Wren is allergic to sesame.")
    machine.api("POST", f"sessions/{session}/turns/{turn['id']}/finish", reply="Noted.")
    machine.api("POST", f"sessions/{session}/close", handoff="Plan the party.")
    eventually(lambda: not machine.api("GET", f"sessions/{session}")["pending"])

    async def converse():
        async with over_http(machine.server, machine.token) as client:

            async def call(name, **arguments):
                return json.loads((await client.call_tool(name, arguments)).content[0].text)

            turn = await call("start_turn", message="Does Wren have any allergies?")
            [memory] = turn["memories"]
            assert "sesame" in memory["text"]
            assert "Plan the party." in turn["context"]
            ids = {"session_id": turn["session_id"], "turn_id": turn["id"]}
            finished = await call("finish_turn", reply="One.", cited=[memory["id"]], **ids)
            assert finished["cited"] == [memory["id"]]
            again = await call("start_turn", message="tell me more", session_id=turn["session_id"])
            assert again["memories"] == [memory]

    asyncio.run(converse())


@pytest.mark.parametrize(("platform", "settings"), [("claude-code", CLAUDE), ("codex", CODEX)])
def test_each_prompt_gets_its_memories_and_only_new_working_memory(machine, platform, settings):
    before = machine.everything()
    machine.api("POST", "memories", text=FACT)
    machine.api("POST", "reminders", text="Renew the domain.")
    machine.connect(platform, "--prompt-hook")
    assert "Renew the domain." in machine.hook(settings, "SessionStart")

    first = machine.hook(settings, "UserPromptSubmit", prompt=ASKED)
    assert (FACT in first, "Renew the domain." in first) == (True, False)
    assert FACT in machine.hook(settings, "UserPromptSubmit", prompt=ASKED, session_id="second terminal")
    machine.hook(settings, "Stop", last_assistant_message="It is heron.")
    machine.api("POST", "reminders", text="Rotate the keys.")
    assert "Rotate the keys." in machine.hook(settings, "UserPromptSubmit", prompt="thanks")
    assert machine.hook(settings, "UserPromptSubmit", prompt="thanks") == ""
    assert said(machine, f"{platform}:s1") == [ASKED, "It is heron.", "thanks", "thanks"]

    machine.soulkeep("disconnect", platform)
    assert machine.everything() == before


def test_a_prompt_sent_while_the_session_starts_does_not_repeat_working_memory(machine):
    machine.api("POST", "reminders", text="Renew the domain.")
    machine.connect("claude-code", "--prompt-hook")
    [file] = machine.home.glob(".config/soulkeep/*/connection.json")
    with ThreadPoolExecutor() as pool:
        with Connection.load(file.parent).locked():
            start = pool.submit(machine.hook, CLAUDE, "SessionStart")
            eventually(lambda: any(file.parent.glob("sessions/*.json")))
            prompt = pool.submit(machine.hook, CLAUDE, "UserPromptSubmit", prompt=ASKED)
            wait([prompt], timeout=1)
        assert (start.result() + prompt.result()).count("Renew the domain.") == 1


def test_it_is_off_unless_asked_for_and_can_be_switched_off_again(machine):
    for flags, wired in [((), False), (["--prompt-hook"], True), ((), True), (["--no-prompt-hook"], False)]:
        machine.connect("claude-code", *flags)
        assert ("UserPromptSubmit" in machine.read(CLAUDE)) == wired
    assert "start_turn" in machine.connect("convention", "--prompt-hook", check=False).stderr


def test_nothing_is_lost_or_stored_twice_across_an_outage_and_a_transcript(machine):
    machine.connect("claude-code", "--prompt-hook", "--send-transcript")
    machine.hook(CLAUDE, "UserPromptSubmit", prompt="one")
    machine.hook(CLAUDE, "UserPromptSubmit", prompt="/compact")
    come_back = machine.go_offline()
    assert machine.hook(CLAUDE, "UserPromptSubmit", prompt="two") == ""
    machine.hook(CLAUDE, "Stop", last_assistant_message="reply")
    come_back()
    lines = [
        {"type": "user", "uuid": str(n), "parentUuid": str(n - 1), "message": {"content": text}}
        for n, text in enumerate(["one", "two", "two"])
    ]
    machine.write("talk.jsonl", "\n".join(map(json.dumps, lines)))
    machine.hook(CLAUDE, "SessionEnd", transcript_path=str(machine.project / "talk.jsonl"))
    assert said(machine, "claude-code:s1") == ["one", "two", "reply", "two"]


def test_a_server_that_never_answers_or_a_lost_connection_fails_no_prompt(machine):
    machine.connect("claude-code", "--prompt-hook")
    [file] = machine.home.glob(".config/soulkeep/*/connection.json")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"http://127.0.0.1:{mute.getsockname()[1]}"
        file.write_text(file.read_text().replace(machine.server.url, address))
        command = [sys.executable, "-X", "importtime", "-m", "soulkeep", "hook", "prompt"]
        result = machine.run(*command, "--connection", file.parent, input='{"prompt": "hello"}')
    assert (result.stdout, "django" in result.stderr) == ("", False)
    file.unlink()
    assert machine.hook(CLAUDE, "UserPromptSubmit", prompt="hello") == ""
