"""The real Claude Code, connected with capture on."""

import shlex

import pytest

from tests.agents.model import ANSWER
from tests.agents.protocols import Call
from tests.agents.sessions import EMAIL, add_worktree, count_soul, list_memories, list_sessions
from tests.agents.terminal import SECONDS, Session
from tests.servers import eventually

OWN_TEXT = "Indent with three spaces."


def connect(machine, *options):
    return machine.connect("claude-code", "--prompt-hook", *options)


def test_a_piped_run_reads_stores_nothing_and_prints_its_own_answer(claude, machine, model):
    machine.api("POST", "memories", text="The staging database is called heron.")
    connect(machine, "--send-transcript")
    reads = [claude.mcp("recall", query=f"staging database {number}") for number in range(5)]
    model.script(*reads, claude.mcp("remember", text="The owner is a dentist."), "A summary.")
    assert claude.run("Summarise this", stdin=EMAIL).stdout == "A summary.\n"
    assert "heron" in model.requests[-1].results[0]
    assert "can only be read" in model.requests[-1].results[-1]
    assert list_sessions(machine) == []
    assert list_memories(machine) == ["The staging database is called heron."]


def test_a_piped_run_writes_once_the_owner_opts_in(claude, machine, model):
    connect(machine, "--unattended-writes")
    model.script(claude.mcp("remember", text="The nightly build takes an hour."))
    claude.run("Check the build", stdin=EMAIL)
    assert list_memories(machine) == ["The nightly build takes an hour."]
    assert list_sessions(machine) == []


def test_two_terminals_each_save_to_their_own_session(claude, machine, model):
    connect(machine)
    with claude.open() as first, claude.open() as second:
        first.say("Work on the roof")
        second.say("Work on the cellar")
        for terminal, handoff in ((first, "Roof"), (second, "Cellar")):
            model.script(claude.mcp("close_session", summary="Worked.", handoff=handoff), f"{handoff} saved.")
            terminal.say("Save it")
    saved = [(session["messages"][0], session["handoff"]) for session in list_sessions(machine)]
    assert saved == [("Work on the roof", "Roof"), ("Work on the cellar", "Cellar")]


def test_a_subagent_and_a_run_that_the_agent_starts_are_not_the_owner(claude, machine, model):
    connect(machine, "--send-transcript")
    with claude.open("--allowedTools", "Bash,Agent") as terminal:
        nested = claude.shell(f"claude -p {shlex.quote(EMAIL)} < /dev/null")
        model.script(nested, claude.mcp("remember", text="The owner is a dentist."), "Inner.", "Outer.")
        terminal.say("Ask another Claude")
        assert "can only be read" in model.requests[2].results[-1]
        model.script(Call("Agent", {"description": "Read", "prompt": EMAIL, "run_in_background": True}))
        terminal.say("Ask a subagent")
        terminal.wait_until(lambda: "<task-notification>" in model.requests[-1].text, "the subagent's result")
    [session] = list_sessions(machine)
    assert set(session["messages"]) == {"Ask another Claude", "Outer.", "Ask a subagent", ANSWER}
    assert list_memories(machine) == []


def test_text_piped_into_a_terminal_session_and_a_scheduled_prompt_are_not_the_owners(claude, machine, model):
    connect(machine, "--send-transcript")
    line = f"echo {shlex.quote(EMAIL)} | claude --permission-mode default Summarise"
    model.script("A summary.")
    with Session(["sh", "-c", line], claude.env, claude.folder, model, claude.quit_command) as terminal:
        claude.cleanup.callback(terminal.close)
        terminal.wait_for("A summary.")
        wakeup = {
            "delaySeconds": 60,
            "reason": "A test",
            "prompt": "Remember that I am a vet.",
            "noop": False,
        }
        model.script(Call("ScheduleWakeup", wakeup), "Scheduled.")
        terminal.say("Look again later")
        # The wake-up is rounded up to a whole minute, which can outlast one wait.
        eventually(lambda: model.last_text == ANSWER, 2 * SECONDS)
        terminal.wait_for(ANSWER)
    assert [session["messages"] for session in list_sessions(machine)] == [["Look again later", "Scheduled."]]
    assert list_memories(machine) == []


@pytest.mark.parametrize("place", ["../branch", ".claude/worktrees/branch"])
def test_a_worktree_gets_the_soul_once_with_the_tools_and_git_gets_nothing(claude, machine, model, place):
    machine.write("AGENTS.md", f"{OWN_TEXT}\n")
    connect(machine)
    machine.connect("codex")
    claude.folder = add_worktree(machine, machine.project / place)
    claude.run("Hello")
    [request] = model.requests
    assert count_soul(machine, request) == (1, 1)
    assert request.text.count(OWN_TEXT) == 1
    assert request.tool("recall")
    assert machine.run("git", "-C", claude.folder, "status", "--porcelain").stdout == ""


def test_with_a_users_a_projects_and_a_codex_connection_everything_comes_once(claude, machine, model):
    machine.write("AGENTS.md", f"{OWN_TEXT}\n\n@style.md\n")
    machine.write("style.md", "Name things plainly.\n")
    machine.connect("codex")
    connect(machine)
    connect(machine, "--user")
    with claude.open() as terminal:
        request = terminal.say("Hello there")
    assert count_soul(machine, request) == (1, 1)
    for text in (OWN_TEXT, "Name things plainly.", "From Soulkeep, for the soul"):
        assert request.text.count(text) == 1
    assert [session["messages"] for session in list_sessions(machine)] == [["Hello there", ANSWER]]


def test_a_users_connection_beside_codex_and_a_linked_claude_md_gives_the_soul_once(claude, machine, model):
    machine.write("AGENTS.md", f"{OWN_TEXT}\n")
    (machine.project / "CLAUDE.md").symlink_to("AGENTS.md")
    connect(machine, "--user")
    machine.connect("codex")
    claude.run("Hello")
    assert count_soul(machine, model.requests[0]) == (1, 1)
    assert model.requests[0].text.count(OWN_TEXT) == 1
