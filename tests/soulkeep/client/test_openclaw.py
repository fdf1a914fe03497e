"""OpenClaw's workspace, notes and plugin, without the program. tests/agents runs that."""

import json
import os
from pathlib import Path

import pytest

from tests.machines import Machine
from tests.soulkeep.client.test_group_chats import node
from transfer.platforms.base import ConnectionInfo
from transfer.platforms.openclaw import PLATFORM
from transfer.platforms.openclaw_notes import USER_FILE

CONFIG = "../home/.openclaw/openclaw.json"
TWO_AGENTS = {"entries": {"work": {"workspace": "~/work"}, "home": {"default": True}}}
TRANSCRIPT = (
    "# Session: 2026-03-04 14:30:00 UTC\n\n- **Session Key**: {key}\n- **Session ID**: abc123\n"
    "- **Source**: telegram\n\n## Conversation Summary\n\nuser: {words}\n"
)
PORTRAIT = "# About Sam\n\nBorn in Zanzibar.\n\n## Dislikes\n\n- Olives\n- Queues\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("OPENCLAW_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".openclaw").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    ("agents", "env", "workspace"),
    [
        ({"defaults": {"workspace": "~/mine"}}, {"OPENCLAW_WORKSPACE_DIR": "HOME/other"}, "mine"),
        ({"defaults": {"workspace": "${PLACE}/mine"}}, {"PLACE": "HOME/disk"}, "disk/mine"),
        ({"list": [{"id": "a"}, {"id": "b", "default": True, "workspace": "~/b"}]}, {}, "b"),
        ({"entries": {"other": {}, "main": {}}}, {}, ".openclaw/workspace-main"),
        ({"$include": "agents.json5"}, {}, "included"),
        ({}, {"OPENCLAW_WORKSPACE_DIR": "HOME/other"}, "other"),
        ({}, {"OPENCLAW_PROFILE": "work"}, ".openclaw-work/workspace"),
        ({}, {"OPENCLAW_HOME": "HOME/claw"}, "claw/.openclaw/workspace"),
        ({}, {"OPENCLAW_STATE_DIR": "~/state"}, "state/workspace"),
    ],
)
def test_the_workspace_is_found_as_openclaw_finds_it(home, monkeypatch, agents, env, workspace):
    (home / ".openclaw/openclaw.json").write_text(json.dumps({"agents": agents}))
    (home / ".openclaw/agents.json5").write_text("{defaults: {workspace: '~/included'}}")
    for name, value in env.items():
        monkeypatch.setenv(name, value.replace("HOME", str(home)))
    assert PLATFORM.get_user_root() == home / workspace
    assert PLATFORM.find_project_root(home / workspace / "memory") == home / workspace


def test_another_agents_workspace_is_connected_from_inside_it(home):
    (home / ".openclaw/openclaw.json").write_text(json.dumps({"agents": TWO_AGENTS}))
    (home / ".openclaw/workspace").mkdir()
    assert PLATFORM.find_project_root(home / "work") == home / "work"
    assert PLATFORM.find_project_root(home / "my-project") is None
    assert PLATFORM.find_project_root(Path())


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({}, ""),
        ({"channels": {"telegram": {"allowFrom": ["1"]}, "irc": {"enabled": False}}}, ""),
        ({"channels": {"telegram": {}}, "commands": {"ownerAllowFrom": ["telegram:1"]}}, ""),
        ({"channels": {"telegram": {"allowFrom": ["*"]}}}, "who you are on telegram"),
        ({"hooks": {"internal": {"enabled": False}}}, "nothing is synced"),
        ({"plugins": {"enabled": False}}, "switches off the plugin"),
        ({"agents": {"defaults": {"workspace": "~/moved"}}}, "is not OpenClaw's workspace"),
    ],
)
def test_settings_that_keep_the_connection_from_working_are_named(home, settings, problem):
    (home / ".openclaw/openclaw.json").write_text(json.dumps(settings))
    root, folder = home / ".openclaw/workspace", home / "openclaw-1"
    info = ConnectionInfo(root, "user", "juno", ["soulkeep"], folder, [], True, lambda name: settings)
    assert any("out of date" in text for text, _ in PLATFORM.find_problems(info))
    (folder / "soulkeep-guard").mkdir(parents=True)
    (folder / "soulkeep-guard/conversations.js").touch()
    assert [problem in text for text, _ in PLATFORM.find_problems(info)] == [True] * bool(problem)


def test_connect_goes_to_the_workspace_from_any_folder_and_is_undone_from_there(machine):
    machine.write("../home/.openclaw/workspace/SOUL.md", "Mine\n")
    before = machine.everything()
    assert f"In {machine.home}/.openclaw/workspace," in machine.connect("openclaw").stdout
    assert "Soul: Juno" in machine.read("../home/.openclaw/workspace/AGENTS.md")
    assert "up to date" in machine.soulkeep("sync").stdout
    machine.soulkeep("disconnect", "openclaw")
    assert machine.everything() == before


@pytest.fixture
def imported(server, tmp_path):
    """A machine whose project is the workspace that its soul came from."""
    machine = Machine(server, tmp_path, "")
    machine.write("SOUL.md", "I am a heron.\n")
    machine.write("USER.md", PORTRAIT)
    machine.write("memory/2026-03-04-1430.md", TRANSCRIPT.format(key="agent:main:main", words="I row."))
    machine.write(
        "memory/2026-03-04-1500.md", TRANSCRIPT.format(key="agent:main:irc:group:1", words="I ski.")
    )
    made = server.set_up("import", str(machine.project), "--owner", "olive", "--name", "Wren", "--json")
    machine.token = json.loads(made.stdout)["token"]
    return machine


def list_facts(machine):
    return [fact["text"] for fact in machine.api("GET", "memories")["results"]]


def test_an_import_takes_the_owners_saved_conversations_without_their_headers(imported):
    [fact] = list_facts(imported)
    assert fact.endswith("user: I row.")
    assert "Session" not in fact


@pytest.mark.parametrize("earlier_version", [False, True])
def test_the_portraits_lines_leave_the_user_file_until_disconnect_and_new_ones_arrive(
    imported, earlier_version
):
    imported.connect("openclaw")
    assert imported.read("USER.md") == USER_FILE
    if earlier_version:
        [copy] = imported.home.glob(".config/soulkeep/*/notebooks/USER.md")
        copy.unlink()
    imported.write("USER.md", (PORTRAIT if earlier_version else f"{USER_FILE}\n## Dislikes\n\n") + "- Jazz\n")
    imported.write("memory/2026-03-05-0900.md", TRANSCRIPT.format(key="agent:main:main", words="I swim."))
    for _ in range(2):
        imported.soulkeep("sync")
    assert imported.read("USER.md").split() == [*USER_FILE.split(), "##", "Dislikes", "-", "Jazz"]
    assert imported.read("MEMORY.md").count("Zanzibar") == 1
    new, _ = list_facts(imported)
    assert new.endswith("Dislikes\nJazz")
    imported.soulkeep("disconnect", "openclaw")
    assert imported.read("USER.md") == f"{PORTRAIT}\n## Dislikes\n- Jazz\n"


def test_the_user_file_stays_where_git_keeps_the_portrait_out_of_the_prompt(imported):
    imported.write("MEMORY.md", "Committed\n")
    imported.run("git", "add", "MEMORY.md")
    imported.connect("openclaw")
    assert imported.read("USER.md") == PORTRAIT
    assert "Zanzibar" not in imported.read("MEMORY.md")


def test_the_check_says_that_a_connected_folder_is_no_workspace(machine):
    machine.connect("openclaw")
    assert "is not OpenClaw's workspace" in machine.soulkeep("status", check=False).stdout


def test_a_user_file_that_was_not_imported_stays_as_it_is(machine):
    machine.write("USER.md", PORTRAIT)
    machine.connect("openclaw")
    machine.soulkeep("sync")
    assert (machine.read("USER.md"), list_facts(machine)) == (PORTRAIT, [])


CONVERSATION = """
    import plugin from PLUGIN;
    const hooks = {};
    const config = { channels: { irc: { allowFrom: ["sam"] } } };
    plugin.register({ config, on: (name, handler) => (hooks[name] = handler) });
    const from = { sessionKey: "agent:main:main", channel: "irc", senderId: "sam" };
    const receive = (content, more) =>
      hooks.before_dispatch({ ...from, content, ...more }, { conversationId: "c" });
    let runs = 0;
    async function run(prompt, reply, more, during) {
      const context = { ...from, chatId: "c", sessionId: "s", workspaceDir: process.cwd(), trigger: "user" };
      Object.assign(context, { runId: ++runs }, more);
      for (const attempt of [1, 2]) await hooks.before_prompt_build({ prompt }, context);
      if (during) receive(during);
      const messages = [{ role: "user", content: during ?? prompt, timestamp: Date.now() }];
      messages.push({ role: "assistant", content: reply });
      await hooks.agent_end({ success: true, messages }, context);
    }
    receive("First"); receive("Second");
    await run("[Queued] First, Second", "Both", {}, "Third");
    receive("<audio>");
    await run("Check the inbox", "Heartbeat", { trigger: "heartbeat" });
    await run("A report", "Relayed", { inputProvenance: { kind: "inter_session" } });
    await run("Spoken words", "NO_REPLY");
    receive("/new");
    await run("Greet the user", "Greeting");
    receive("Stranger", { senderId: "eve" });
    await run("Stranger", "To a stranger", { senderId: "eve" });
    const hidden = { sessionKey: "agent:main:dashboard:incognito-1" };
    receive("Incognito", hidden);
    await run("Incognito", "Unseen", hidden);
    console.log("null");
"""


@pytest.mark.parametrize("capture", [True, False])
def test_the_plugin_stores_each_of_the_owners_messages_once_and_nothing_else(machine, capture):
    machine.connect("openclaw", "--prompt-hook" if capture else "--no-prompt-hook")
    [plugin] = json.loads(machine.read(CONFIG))["plugins"]["load"]["paths"]
    node(machine, CONVERSATION.replace("PLUGIN", json.dumps(f"{plugin}/index.js")))
    stored = [
        message["text"]
        for session in machine.api("GET", "sessions")["results"]
        for message in machine.api("GET", f"sessions/{session['id']}/messages")["results"]
    ]
    assert stored == (["First\n\nSecond", "Third", "Both", "Spoken words"] if capture else [])


def test_a_turn_does_not_repeat_the_working_memory_that_the_run_has_loaded():
    context = (
        '<section name="working-memory">\nHandoff\n</section>\n\n<section name="memories">\nA\n</section>\n'
    )
    assert PLATFORM.format_output("prompt", context) == '<section name="memories">\nA\n</section>'
