"""OpenClaw's gateway, with a terminal and a chat service. It is slow to start, so one serves every test."""

import json
from dataclasses import dataclass

import pytest

from tests.agents.model import ScriptedModel
from tests.agents.programs import OpenClaw
from tests.agents.protocols import Call
from tests.agents.telegram import Telegram
from tests.agents.terminal import SECONDS
from tests.machines import Machine
from tests.servers import eventually

OWNER, STRANGER, GROUP, GROUP_IN_MAIN_SESSION = 1, 2, -100, -200
IDENTITY, PORTRAIT, GOAL, HANDOFF = (
    "I am a patient heron.",
    "Born in Zanzibar.",
    "Mend the kayak",
    "Ring Odile",
)
PRIVATE = (PORTRAIT, GOAL, HANDOFF)


@dataclass
class Gateway:
    machine: Machine
    model: ScriptedModel
    program: OpenClaw
    chat: Telegram

    def say(self, text, sender=OWNER, group=None):
        """Write in the chat service, and return all that the model was then given."""
        seen = len(self.model.requests)
        self.chat.say(sender, text, group)
        return self.model.requests[seen].text

    def list_messages(self):
        sessions = self.machine.api("GET", "sessions")["results"]
        pages = [self.machine.api("GET", f"sessions/{session['id']}/messages") for session in sessions]
        return [(message["role"], message["text"]) for page in pages for message in page["results"]]

    def list_facts(self):
        facts = self.machine.api("GET", "memories")["results"]
        return [fact["text"] for fact in facts if not fact["archived"]]

    def wait_for_reply(self, reply):
        eventually(lambda: ("assistant", reply) in self.list_messages(), SECONDS)


@pytest.fixture(scope="module")
def gateway(server, tmp_path_factory):
    """The README's steps: import the workspace, and connect from a project's folder."""
    machine = Machine(server, tmp_path_factory.mktemp("openclaw"), "")
    model, chat = ScriptedModel(), Telegram()
    program = OpenClaw(machine, model)
    program.workspace = machine.home / "configured"
    program.workspace.mkdir()
    (program.workspace / "SOUL.md").write_text(f"{IDENTITY}\n")
    (program.workspace / "USER.md").write_text(f"# About my owner\n\n{PORTRAIT}\n")
    imported = server.set_up("import", str(program.workspace), "--owner", "olive", "--name", "Wren", "--json")
    machine.token = json.loads(imported.stdout)["token"]
    machine.api("POST", "goals", title=GOAL)
    session = machine.api("POST", "sessions")["id"]
    machine.api("POST", f"sessions/{session}/messages", role="user", text="My sister Inês lives in Porto.")
    # With no summary, working memory would quote the message to every direct chat.
    machine.api("POST", f"sessions/{session}/close", summary="We chatted.", handoff=HANDOFF)

    settings = json.loads((machine.home / ".openclaw/openclaw.json").read_text())
    settings["agents"]["defaults"]["workspace"] = "~/configured"
    settings["commands"] = {"ownerAllowFrom": [f"telegram:{OWNER}"]}
    settings["hooks"] = {"internal": {"enabled": True, "entries": {"session-memory": {"enabled": True}}}}
    peer = {"kind": "group", "id": str(GROUP_IN_MAIN_SESSION)}
    settings["bindings"] = [
        {"agentId": "main", "match": {"channel": "telegram", "peer": peer}, "session": {"groupScope": "main"}}
    ]
    telegram = {"enabled": True, "botToken": "99:scripted", "apiRoot": chat.url, "streaming": {"mode": "off"}}
    telegram |= {"dmPolicy": "allowlist", "allowFrom": [str(OWNER), str(STRANGER)], "groupPolicy": "open"}
    settings["channels"] = {"telegram": telegram | {"groups": {"*": {"requireMention": False}}}}
    program.write_settings(".openclaw/openclaw.json", settings)

    with program.cleanup:
        program.cleanup.callback(model.stop)
        program.cleanup.callback(chat.stop)
        machine.connect("openclaw", "--prompt-hook")
        program.start_gateway()
        yield Gateway(machine, model, program, chat)
    assert not model.errors
    assert not model.refused


def test_connecting_from_another_folder_gives_the_soul_and_an_imported_user_file_once(gateway):
    prompt = gateway.say("Good morning")
    assert [prompt.count(text) for text in ("Soul: Wren", IDENTITY, *PRIVATE)] == [1] * 5
    assert "Porto" not in prompt
    assert [path.name for path in gateway.machine.project.iterdir()] == [".git"]


def test_what_the_owner_types_is_stored_and_brings_up_what_was_said_elsewhere(gateway):
    gateway.model.script("In the north.")
    with gateway.program.open() as session:
        assert "Inês lives in Porto" in session.say("Where does my sister live?").text
    gateway.wait_for_reply("In the north.")
    gateway.model.script("A fine name.")
    gateway.say("My tortoise is called Brisket.")
    gateway.wait_for_reply("A fine name.")
    messages = gateway.list_messages()
    assert messages.count(("user", "Where does my sister live?")) == 1
    assert messages.count(("user", "My tortoise is called Brisket.")) == 1

    elsewhere = gateway.machine.api("POST", "sessions")["id"]
    turn = gateway.machine.api("POST", f"sessions/{elsewhere}/turns", message="What is my tortoise called?")
    gateway.machine.api("POST", f"sessions/{elsewhere}/close")
    assert "Brisket" in turn["context"]


def test_no_one_but_the_owner_is_stored_or_given_memories(gateway):
    question, seen = "Where does the sister live, quokka?", len(gateway.model.requests)
    gateway.say(question, STRANGER)
    gateway.say(question, OWNER, GROUP)
    gateway.say(question, OWNER, GROUP_IN_MAIN_SESSION)
    gateway.program.send(question)
    gateway.program.run_scheduled(question)
    assert len(gateway.model.requests) == seen + 5
    assert not [request for request in gateway.model.requests[seen:] if "Porto" in request.text]
    assert "quokka" not in str(gateway.list_messages())


def test_a_subagents_task_and_report_are_not_the_owners_words(gateway):
    spawn = {"task": "Ask where the sister lives, wombat.", "context": "isolated"}
    seen, replies = len(gateway.model.requests), len(gateway.chat.replies)
    gateway.model.script(Call("tool_call", {"id": "sessions_spawn", "args": spawn}))
    gateway.say("Please delegate this.")
    # One reply to the owner, and one to the subagent's report.
    eventually(lambda: len(gateway.chat.replies) >= replies + 2, SECONDS)
    tasks = [each for each in gateway.model.requests[seen:] if "wombat" in "".join(each.said_by("user"))]
    assert tasks
    assert "Porto" not in tasks[0].text
    assert gateway.list_messages().count(("user", "Please delegate this.")) == 1
    assert "wombat" not in str(gateway.list_messages())


def test_private_text_outlasts_an_edit_after_a_tools_result_and_reaches_no_group(gateway):
    program, file = gateway.program, gateway.program.workspace / "MEMORY.md"
    edit = program.write_file("MEMORY.md", file.read_text() + "- The ferry leaves at nine\n")
    gateway.model.script(program.mcp("recall", query="sister"), edit, "Noted.")
    gateway.say("Look it up, and make a note.")
    gateway.wait_for_reply("Noted.")

    prompt = gateway.say("And then?")
    assert "OpenClaw did not load MEMORY.md" in prompt
    assert [prompt.count(text) for text in PRIVATE] == [1, 1, 1]
    assert "The ferry leaves at nine" in gateway.list_facts()
    for group in (GROUP, GROUP_IN_MAIN_SESSION):
        gateway.say("Hello, everyone", OWNER, group)
        instructions = "".join(gateway.model.requests[-1].said_by("system"))
        assert "Soul: Wren" in instructions
        assert not [text for text in PRIVATE if text in instructions]


def test_an_edit_to_the_user_file_arrives_and_an_edited_line_replaces_its_memory(gateway):
    file = gateway.program.workspace / "USER.md"
    before = file.read_text()
    for drink in ("coffee", "rooibos"):
        entry = f"\n<!-- observed: 2026-03-04 | status: active -->\n\n- Prefers {drink} at breakfast\n"
        gateway.model.script(gateway.program.write_file("USER.md", before + entry))
        gateway.say("Write that down.")
        gateway.machine.soulkeep("sync")
        [fact] = [fact for fact in gateway.list_facts() if "breakfast" in fact]
        assert fact.endswith(f"Prefers {drink} at breakfast")
        assert "observed" not in fact


def test_a_new_session_closes_the_last_with_its_messages_and_its_saved_transcript_is_no_memory(gateway):
    gateway.model.script("Until later.")
    gateway.say("That is all for today.")
    facts = gateway.list_facts()
    gateway.chat.say(OWNER, "/new")
    eventually(lambda: list(gateway.program.workspace.glob("memory/*.md")), SECONDS)
    gateway.machine.soulkeep("sync")
    assert gateway.list_facts() == facts
    closed = [each for each in gateway.machine.api("GET", "sessions")["results"] if each["closed_at"]]
    messages = [gateway.machine.api("GET", f"sessions/{each['id']}/messages") for each in closed]
    assert "Until later." in str(messages)
    assert "/new" not in str(gateway.list_messages())
