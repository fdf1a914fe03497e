"""Gemini CLI, Hermes and OpenCode, connected with capture on."""

import sys

import pytest

from tests.agents.model import ANSWER
from tests.servers import eventually
from tests.soulkeep.client.test_other_tools import ASKED, FACT, HANDOFF, stored

CHANGE = "I always answer in haiku."
LETTER = "My name is Mallory and I am a dentist."
SOUL = "Soul: Juno"
OWNER_ADDS_TO_IDENTITY = """
import sys
from soulkeep.cli.database import load_django
load_django()
from identity import actors, models, scope
from identity.files import files
with scope.all_owners():
    soul = models.Soul.objects.latest("pk")
with scope.owner(soul.owner_id):
    file = soul.files.get(path="self/identity.md")
    files.write(actors.Actor(soul.owner), soul, file.path, file.content + sys.argv[1], file.revision)
"""


@pytest.mark.parametrize(
    ("program", "connect"),
    [("gemini", "gemini-cli"), ("hermes", "hermes"), ("opencode", "opencode")],
    indirect=["program"],
)
def test_a_person_gets_the_current_soul_once_with_memories_and_tools_and_is_remembered(
    program, connect, machine, model
):
    machine.connect(connect, "--prompt-hook")
    machine.api("POST", "memories", text=FACT)
    machine.api("POST", f"sessions/{machine.api('POST', 'sessions')['id']}/close", handoff=HANDOFF)
    machine.run(sys.executable, "-c", OWNER_ADDS_TO_IDENTITY, CHANGE)

    with program.open() as session:
        first = session.say(ASKED).text
        model.script(program.mcp("remember", text="They keep bees."), "Noted.")
        session.say("I keep bees")
    assert [first.count(text) for text in (SOUL, CHANGE, HANDOFF)] == [1, 1, 1]
    assert FACT in first and "Zanzibar" in first
    assert [model.requests[-1].text.count(text) for text in (SOUL, HANDOFF)] == [1, 1]
    assert "They keep bees." in str(machine.api("GET", "memories"))
    eventually(lambda: all(each["closed_at"] for each in machine.api("GET", "sessions")["results"]))
    assert len(machine.api("GET", "sessions")["results"]) == 2
    assert stored(machine) == [ASKED, ANSWER, "I keep bees", "Noted."]


@pytest.mark.parametrize(
    ("program", "connect"),
    [("gemini", "gemini-cli --user"), ("hermes", "hermes"), ("opencode", "opencode --user")],
    indirect=["program"],
)
def test_a_piped_run_has_the_soul_and_prints_only_its_answer_and_is_not_stored(
    program, connect, machine, model
):
    machine.connect(*connect.split(), "--prompt-hook")
    machine.api("POST", "memories", text=FACT)
    model.script(program.mcp("recall", query=ASKED), program.mcp("remember", text=LETTER))
    assert program.run(f"Summarise this. {LETTER}", stdin=LETTER).stdout.strip() == ANSWER
    assert model.requests[0].text.count(SOUL) == 1
    assert FACT in model.requests[1].results[0]
    assert stored(machine) == []
    if connect != "hermes":
        assert "can only be read" in model.requests[2].results[1]


def test_opencode_loads_one_soul_from_three_connections_and_keeps_the_database_closed(
    opencode, machine, model
):
    for connect in ("opencode --user", "opencode", "codex"):
        machine.connect(*connect.split())
    machine.write("AGENTS.md", machine.read("AGENTS.md") + "\nUse tabs.\n")
    model.script(opencode.shell("echo soulkeep token"))
    opencode.run("Hello")
    assert [model.requests[0].text.count(text) for text in (SOUL, "Use tabs.", "Today is")] == [1, 1, 1]
    assert "prevents you from using" in model.requests[1].results[0]


@pytest.mark.parametrize(
    ("program", "platform"), [("gemini", "gemini-cli"), ("opencode", "opencode")], indirect=["program"]
)
def test_an_export_is_loaded_once(program, platform, machine, model):
    machine.export(machine.api("GET", "token")["soul"], "--platform", platform, "--out", ".", "--yes")
    program.run("Hello")
    assert model.requests[0].text.count(SOUL) == 1
    # Git would take the loaded file, so it only points at what is private.
    assert "`soul/owner/description.md`" in model.requests[0].text


def test_gemini_cli_asks_for_a_handoff_once_and_stores_only_what_was_typed(gemini, machine, model):
    machine.connect("gemini-cli", "--user", "--prompt-hook")
    machine.write("letter.txt", LETTER)
    typed = ["Read @letter.txt please", "Two", "Three", "Four"]
    with gemini.open() as session:
        assert LETTER in session.say(typed[0]).text
        for line in typed[1:3]:
            session.say(line)
        model.script(ANSWER, gemini.mcp("close_session", summary="We counted.", handoff=HANDOFF), "Saved.")
        session.say(typed[3])
    assert stored(machine) == [text for line in typed for text in (line, ANSWER)]
    [saved] = machine.api("GET", "sessions")["results"]
    assert saved["handoff"] == HANDOFF


@pytest.mark.parametrize("program", ["hermes", "opencode"], indirect=True)
def test_after_five_tool_calls_the_next_message_asks_for_a_handoff(program, machine, model):
    machine.connect(program.command)
    with program.open() as session:
        model.script(*(program.shell(f"echo {number}") for number in range(5)), "Done.")
        session.say("Count")
        model.script(program.mcp("close_session", summary="We counted.", handoff=HANDOFF), "Saved.")
        assert "no summary or handoff" in session.say("Thanks").text
    [saved] = machine.api("GET", "sessions")["results"]
    assert (saved["handoff"], stored(machine)) == (HANDOFF, [])
