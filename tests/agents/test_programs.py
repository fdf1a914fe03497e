"""Each real program, in each of its modes, reaches the scripted model."""

import json

import pytest

from tests.agents.model import ANSWER

QUESTION = "What is six times seven?"
# The server's soul was described with this word, and no program's own prompt has it.
OF_THE_SOUL = "Zanzibar"


def each(*names):
    return pytest.mark.parametrize("program", names, indirect=True)


@pytest.mark.parametrize(
    ("program", "permission"),
    [
        ("claude", ["--allowedTools", "Bash,Write"]),
        ("codex", []),
        ("gemini", ["--yolo"]),
        ("hermes", []),
        ("openclaw", []),
        ("opencode", []),
    ],
    indirect=["program"],
)
def test_a_run_with_no_person_calls_tools_and_prints_the_answer(program, permission, model, tmp_path):
    model.script(program.shell("echo is-$((6 * 7))"), program.write_file("answer.txt", "42\n"))
    assert ANSWER in program.run(QUESTION, *permission).stdout
    first, after_shell, _ = model.requests
    assert QUESTION in "".join(first.said_by("user"))
    assert not model.refused
    assert "is-42" in after_shell.results[0]
    assert [file.read_text() for file in tmp_path.rglob("answer.txt")] == ["42\n"]


@each("claude", "codex", "gemini", "hermes", "opencode")
def test_two_typed_lines_reach_the_model_as_one_conversation(program, model):
    model.script("Forty-two, of course.")
    with program.open() as session:
        session.say(QUESTION)
        request = session.say("Thank you")
    assert QUESTION in "".join(request.said_by("user"))
    assert "Forty-two, of course." in request.said_by("assistant")
    assert len(model.requests) == 2
    # Codex asks for its makers' announcements even with its tips off. The proxy refuses that.
    assert model.refused in ([], ["raw.githubusercontent.com:443"])
    assert session.process.returncode == 0


def test_the_soul_reaches_claude_code_with_piped_text(claude, machine, model):
    machine.connect("claude-code")
    claude.run("Summarise this", stdin="A letter from a stranger")
    assert OF_THE_SOUL in model.requests[0].text
    assert "A letter from a stranger" in model.requests[0].text


@pytest.mark.parametrize(
    ("program", "platform"), [("claude", "claude-code"), ("codex", "codex")], indirect=["program"]
)
def test_the_soul_reaches_an_interactive_session(program, platform, machine):
    machine.connect(platform)
    with program.open() as session:
        assert OF_THE_SOUL in session.say(QUESTION).text


def test_the_soul_reaches_openclaw_through_its_gateway_but_not_in_a_group_or_a_job(openclaw, machine, model):
    machine.connect("openclaw", "--user")
    openclaw.start_gateway()
    assert openclaw.send(QUESTION) == ANSWER
    assert OF_THE_SOUL in model.requests[-1].text

    openclaw.send_to_group("Hello, everyone")
    assert "Hello, everyone" in model.requests[-1].text
    assert "Juno" in model.requests[-1].text
    assert OF_THE_SOUL not in model.requests[-1].text

    openclaw.run_scheduled("Write the morning brief")
    assert "Write the morning brief" in model.requests[-1].text

    model.script(openclaw.mcp("read_file", path="self/identity.md"))
    with openclaw.open() as session:
        assert "Who are you?" in session.say("Who are you?").text
    assert "Juno" in model.requests[-1].results[-1]
    assert not model.refused


def test_claude_code_calls_an_mcp_tool_that_is_allowed(claude, machine, model):
    machine.connect("claude-code")
    model.script(claude.mcp("bootstrap"))
    claude.run("Who are you?", "--allowedTools", "mcp__soulkeep")
    assert "Juno" in model.requests[1].results[0]


@pytest.mark.parametrize("trusted", [True, False])
def test_codex_runs_hooks_only_if_the_person_trusts_them(codex, machine, trusted):
    hooks = {"SessionEnd": [{"hooks": [{"type": "command", "command": "touch ended"}]}]}
    machine.write(".codex/hooks.json", json.dumps({"hooks": hooks}))
    with codex.open(trust_hooks=trusted) as session:
        session.say(QUESTION)
    assert (machine.project / "ended").exists() == trusted
