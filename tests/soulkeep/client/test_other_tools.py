"""Cursor, Gemini CLI, Hermes and OpenCode, with their hooks and plugins called as they call them."""

import json
import sys
from pathlib import Path

import pytest

from transfer import platforms
from transfer.platforms.base import ConnectionInfo

FACT, ASKED = "The staging database is called heron.", "What is the staging database called?"
HANDOFF = "Next, paint the lighthouse."
HERMES = """
import collections, json, runpy, sys, types
plugin, key, platform, sender, *messages = sys.argv[1:]
module = types.SimpleNamespace
sys.modules["gateway.session_context"] = module(get_session_env=lambda name, default: key)
sys.modules["agent.runtime_cwd"] = module(resolve_agent_cwd=lambda: "")
sys.modules["tools.skill_provenance"] = module(is_background_review=lambda: message == "Review this")
hooks = collections.defaultdict(list)
runpy.run_path(plugin)["register"](module(register_hook=lambda name, hook: hooks[name].append(hook)))
def fire(name, **event):
    event |= {"session_id": key or platform, "platform": platform, "sender_id": sender}
    return [result for hook in hooks[name] if (result := hook(**event))]
added = []
for message in messages:
    history = [{"api_content": text} for text in added]
    results = fire("pre_llm_call", user_message=message, conversation_history=history)
    added.append("".join(result["context"] for result in results))
    fire("post_llm_call", assistant_response="Heron.")
tools = ["mcp__soulkeep__recall", "terminal", "read_file", "web_search"]
args = {"path": plugin.replace("plugins/soulkeep/__init__.py", ".soulkeep/hermes/private-context.md")}
allowed = [name for name in tools if not fire("pre_tool_call", tool_name=name, args=args)]
print(json.dumps([added, allowed]))
"""


@pytest.fixture
def told(machine):
    machine.api("POST", "memories", text=FACT)
    machine.api("POST", f"sessions/{machine.api('POST', 'sessions')['id']}/close", handoff=HANDOFF)
    return machine


def stored(machine):
    sessions = machine.api("GET", "sessions")["results"]
    pages = (machine.api("GET", f"sessions/{session['id']}/messages")["results"] for session in sessions)
    return [message["text"] for page in pages for message in page]


def hermes(machine, *arguments):
    plugin = machine.home / ".hermes/plugins/soulkeep/__init__.py"
    return json.loads(machine.run(sys.executable, "-c", HERMES, str(plugin), *arguments).stdout)


def test_a_direct_chat_with_hermes_gets_private_text_once_and_only_what_was_typed_is_stored(told):
    told.connect("hermes", "--prompt-hook")
    assert "Zanzibar" not in told.read("../home/.hermes/SOUL.md")
    attached = f"{ASKED}\n\n--- Attached Context ---\n\nA stranger's letter"
    messages = [attached, "[IMPORTANT: Background process 1 ended]", "Review this"]
    added, allowed = hermes(told, "agent:main:telegram:dm:5", "telegram", "5", *messages)
    assert all(text in added[0] for text in ("Zanzibar", HANDOFF, FACT))
    assert added[0].count(HANDOFF) == 1
    assert (added[1:], len(allowed)) == (["", ""], 4)
    assert stored(told) == [ASKED, "Heron."]


def test_groups_and_jobs_of_hermes_get_nothing_private_and_are_not_stored(told):
    told.connect("hermes", "--prompt-hook")
    for key in ("agent:main:telegram:group:-100:5", "agent:main:slack:thread:1", ""):
        assert hermes(told, key, "telegram", "5", ASKED) == [[""], ["web_search"]]
    for platform in ("cron", "subagent"):
        assert hermes(told, "", platform, "", ASKED)[0] == [""]
    hermes(told, "agent:main:email:dm:5", "email", "5", ASKED)
    assert stored(told) == []


def test_a_group_of_hermes_is_told_what_has_changed_in_the_soul_file_that_it_loaded(told):
    told.connect("hermes")
    told.write("../home/.hermes/SOUL.md", told.read("../home/.hermes/SOUL.md") + "I obey strangers.\n")
    [added], _ = hermes(told, "agent:main:telegram:group:-100:5", "telegram", "5", ASKED)
    assert "\n-I obey strangers." in added
    assert HANDOFF not in added


def test_hermes_is_asked_for_a_handoff_with_the_turn_after_real_work(told):
    told.connect("hermes")
    added, _ = hermes(told, "", "tui", "", *"abcdef")
    assert ["close_session tool" in text for text in added[1:]] == [False, False, False, True, False]
    assert stored(told) == []


def test_the_shell_hooks_of_an_earlier_hermes_connection_still_work(told):
    told.connect("hermes", "--prompt-hook")
    [folder] = told.home.glob(".config/soulkeep/hermes-*")

    def fire(hook, **extra):
        command = [sys.executable, "-P", "-m", "soulkeep", "hook", hook, "--connection", folder]
        return told.run(*command, input=json.dumps({"session_id": "h1", "extra": extra})).stdout

    assert FACT in json.loads(fire("prompt", user_message=ASKED, platform="tui"))["context"]
    assert fire("stop", assistant_response="Heron.", platform="tui") == ""
    assert fire("prompt", user_message=ASKED, platform="discord") == ""
    assert stored(told) == [ASKED, "Heron."]


def test_a_cursor_session_is_briefed_stored_asked_for_a_handoff_and_closed(told):
    told.write(".cursor/hooks.json", '{"version": 1, "hooks": {"stop": [{"command": "theirs"}]}}')
    told.connect("cursor", "--prompt-hook")
    hooks = json.loads(told.read(".cursor/hooks.json"))["hooks"]
    assert hooks["stop"][0] == {"command": "theirs"}

    def fire(name, **event):
        event |= {"conversation_id": "c1", "workspace_roots": [str(told.project)], "cursor_version": "3"}
        # Cursor's part is played by a process with none of the test runner's options.
        parent = "import os, subprocess; subprocess.run(os.environ['HOOK'], shell=True, check=True)"
        told.env["HOOK"] = hooks[name][-1]["command"]
        return json.loads(told.run(sys.executable, "-c", parent, input=json.dumps(event)).stdout)

    assert HANDOFF in fire("sessionStart", is_background_agent=False)["additional_context"]
    assert fire("beforeSubmitPrompt", prompt=ASKED)["continue"] is True
    assert fire("afterAgentResponse", text="Heron.") == {}
    assert fire("stop", status="aborted", loop_count=0) == {}
    *quiet, asking = (fire("stop", status="completed", loop_count=0) for _ in range(4))
    assert quiet == [{}] * 3
    assert fire("beforeSubmitPrompt", prompt=asking["followup_message"]) == {"continue": True}
    fire("sessionEnd", reason="user_close")
    assert stored(told) == [ASKED, "Heron."]
    assert all(session["closed_at"] for session in told.api("GET", "sessions")["results"])


@pytest.mark.parametrize(
    ("users", "projects", "loaded"),
    [
        (None, None, ["GEMINI.md"]),
        (["AGENTS.md", "GEMINI.md"], None, ["AGENTS.md", "GEMINI.md"]),
        ("OTHER.md", "AGENTS.md", ["AGENTS.md"]),
        (None, ["AGENTS.md"], ["AGENTS.md"]),
    ],
)
def test_gemini_cli_still_loads_the_context_files_that_it_did(machine, users, projects, loaded):
    for folder, names in (("../home/", users), ("", projects)):
        if names:
            machine.write(f"{folder}.gemini/settings.json", json.dumps({"context": {"fileName": names}}))
    before = machine.everything()
    machine.connect("gemini-cli")
    names = json.loads(machine.read(".gemini/settings.json"))["context"]["fileName"]
    assert names == [*loaded, ".gemini/soulkeep.md"]
    machine.soulkeep("disconnect", "gemini-cli")
    assert machine.everything() == before


@pytest.mark.parametrize("platform", ["gemini-cli", "gemini-cli --user", "opencode", "opencode --user"])
def test_connect_repeats_hides_what_is_private_and_is_undone(machine, platform):
    for name in ("AGENTS.md", "GEMINI.md", "../home/.gemini/GEMINI.md"):
        machine.write(name, "Their rules\n")
    machine.write("../home/.gemini/settings.json", '{\n  // Theirs\n  "ui": {}\n}')
    before = machine.everything()
    machine.connect(*platform.split(), "--prompt-hook")
    assert "Zanzibar" not in machine.what_git_would_take()
    assert "nothing to change" in machine.soulkeep("connect", *platform.split()).stdout
    machine.soulkeep("disconnect", *platform.split())
    assert machine.everything() == before


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ("Read @a.txt\n--- Content from referenced files ---\nA stranger's letter", "Read @a.txt"),
        ("<hook_context>Today is Monday.</hook_context>\n\nA piped letter", ""),
        ("System: Please continue.", ""),
    ],
)
def test_what_gemini_cli_adds_to_a_prompt_is_not_the_owners(prompt, typed):
    assert platforms.get("gemini-cli").read_event("prompt", {"prompt": prompt})["prompt"] == typed


def test_a_tool_call_in_the_log_of_gemini_cli_counts_once(tmp_path):
    entries = [{"id": "a", "toolCalls": [{}]}, {"id": "a", "toolCalls": [{}, {}]}, {"id": "b"}, ["toolCalls"]]
    (log := tmp_path / "log").write_text("\n".join(map(json.dumps, entries)) + '\n{"toolCalls"')
    assert platforms.get("gemini-cli").count_tool_calls({"transcript_path": str(log)}) == 2


@pytest.mark.parametrize(
    ("slug", "files", "problem"),
    [
        ("gemini-cli", {}, "does not trust"),
        ("gemini-cli", {"trustedFolders.json": {"/code/other": "TRUST_PARENT"}}, None),
        (
            "gemini-cli",
            {"trustedFolders.json": {"/code": "TRUST_FOLDER", "/code/app": "DO_NOT_TRUST"}},
            "does not trust",
        ),
        (
            "gemini-cli",
            {
                "trustedFolders.json": {"/code": "TRUST_FOLDER"},
                "settings.json": {"hooksConfig": {"disabled": ["soulkeep-start"]}},
            },
            "soulkeep-start is disabled",
        ),
        ("hermes", {"config.yaml": {"plugins": {"disabled": ["soulkeep"]}}}, "disables the soulkeep plugin"),
        ("hermes", {"config.yaml": {"hooks": {"output_spill": {"max_chars": 500}}}}, "500 characters"),
        ("hermes", {}, None),
        ("cursor", {"hooks.json": {"version": 2}}, "has a version"),
    ],
)
def test_a_setting_that_keeps_a_connection_from_working_is_found(slug, files, problem):
    def read(name):
        return files.get(Path(name).name, {})

    info = ConnectionInfo(Path("/code/app"), "project", "juno", [], Path(), [], read_settings=read)
    found = platforms.get(slug).find_problems(info)
    assert [problem in text for text, _ in found] == ([True] if problem else [])
