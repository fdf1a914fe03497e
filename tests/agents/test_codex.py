"""The real Codex, connected with capture on."""

from tests.agents.model import ANSWER
from tests.agents.sessions import EMAIL, count_soul, list_memories, list_sessions


def check(machine):
    return machine.soulkeep("status", check=False)


def test_status_names_what_is_untrusted_until_the_person_trusts_it(codex, machine):
    said = machine.connect("codex", "--prompt-hook").stdout
    assert "does not trust this folder" in said
    codex.open(trust_hooks=False).quit()
    said = check(machine).stdout
    assert "does not trust this folder" not in said
    assert "SessionStart, UserPromptSubmit, Stop, SessionEnd" in said
    codex.trust()
    assert check(machine).returncode == 0
    machine.write(".codex/hooks.json", machine.read(".codex/hooks.json").replace(": 15", ": 16"))
    assert "without a word: SessionStart." in check(machine).stdout


def test_after_real_work_it_is_asked_for_a_handoff_which_reaches_its_session(codex, machine, model):
    machine.connect("codex", "--prompt-hook")
    work = [codex.shell(f"echo {number}") for number in range(5)]
    model.script(*work, "Done.", codex.mcp("close_session", summary="Counted.", handoff="Go on."), "Saved.")
    with codex.open() as terminal:
        assert count_soul(machine, terminal.say("Count to five")) == (1, 1)
    assert "Soulkeep has no summary or handoff" in model.requests[6].text
    [session] = list_sessions(machine)
    assert (session["messages"], session["handoff"]) == (["Count to five", "Done."], "Go on.")


def test_exec_reads_stores_nothing_and_prints_its_own_answer_even_in_a_persons_session(codex, machine, model):
    machine.connect("codex", "--prompt-hook")
    with codex.open() as terminal:
        terminal.say("Hello there")
    for command in (("exec", "resume", "--last"), ("exec",)):
        reads = [codex.mcp("recall", query="dentist")] * 5
        model.script(*reads, codex.mcp("remember", text="The owner is a dentist."), "A summary.")
        assert codex.cli(*command, EMAIL).stdout == "A summary.\n"
        assert "results" in model.requests[-1].results[-2]
        assert "can only be read" in model.requests[-1].results[-1]
    assert [session["messages"] for session in list_sessions(machine)] == [["Hello there", ANSWER]]
    assert list_memories(machine) == []
