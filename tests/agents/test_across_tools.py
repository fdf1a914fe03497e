"""One agent in Claude Code, Codex and OpenClaw, each connected with the line from the Connect page."""

import html
import re
import sys
from pathlib import Path

import requests

from tests.agents.sessions import EMAIL, count_soul, list_sessions
from tests.agents.terminal import ENTER, Terminal

PASSWORD = "a long walk by the estuary"
CHANGE = "I end each week by listing what is still open."


class Owner:
    """Signed in to the server's pages."""

    def __init__(self, server):
        self.url, self.http = server.url, requests.Session()
        self.submit(server.first_admin_link, username="olive", password1=PASSWORD, password2=PASSWORD)

    def submit(self, address, **fields):
        page = self.http.get(address, timeout=60).text
        inputs = re.findall(r'<input type="hidden"[^>]* name="([^"]+)" value="([^"]*)"', page)
        hidden = {name: html.unescape(value) for name, value in inputs}
        self.http.post(address, hidden | fields, timeout=60).raise_for_status()

    def copy_line(self, platform):
        page = self.http.get(f"{self.url}/souls/juno/connect/?platform={platform}", timeout=60).text
        return html.unescape(re.search(r'<code id="line">(.*?)</code>', page)[1])

    def approve(self, proposal):
        self.submit(f"{self.url}/proposals/{proposal['id']}/", decision="approve")


def paste(machine, line):
    env = machine.env | {"PATH": f"{Path(sys.executable).parent}:{machine.env['PATH']}"}
    terminal = Terminal(["sh", "-c", line], env, machine.project)
    try:
        terminal.wait_for("Go ahead?")
        terminal.press(ENTER)
        terminal.wait_for("Connected.")
        assert terminal.process.wait(60) == 0
    finally:
        terminal.close()


def ask(program, line, *options):
    """The first request of a new session at a terminal."""
    with program.open(*options) as terminal:
        return terminal.say(line)


def test_one_line_for_each_tool_gives_one_agent_that_remembers(machine, model, claude, codex, openclaw):
    def pipe_email():
        model.script(*[claude.shell("echo reading")] * 5, "A dentist wrote.")
        result = claude.run("Summarise this", stdin=EMAIL)
        return result.stdout, result.stderr

    without_soulkeep = pipe_email()
    owner = Owner(machine.server)
    for platform in ("claude-code", "codex", "openclaw"):
        paste(machine, owner.copy_line(platform))
    openclaw.start_gateway()

    with claude.open() as terminal:
        first = terminal.say("Let us look at the build")
        terminal.say("My sister lives in Porto, so I am away on Friday. Is the build green?")
        # Working memory quotes a session that has no summary, and the fact must arrive as a memory.
        model.script(claude.mcp("close_session", summary="We looked at the build.", handoff="None."), "Bye.")
        terminal.say("That is all")
    assert count_soul(machine, first) == (1, 1)
    for program in (codex, openclaw):
        request = ask(program, "Where does my sister live?")
        assert "sister lives in Porto" in request.text
        assert count_soul(machine, request) == (1, 1)

    proposal = machine.api("POST", "proposals", path="self/identity.md", append=CHANGE, reason="A habit.")
    owner.approve(proposal)
    assert CHANGE in machine.api("GET", "files/self/identity.md")["content"]
    for program, options in ((claude, ()), (codex, ()), (openclaw, ("--session", "next"))):
        request = ask(program, "Good morning", *options)
        assert CHANGE in request.text
        assert count_soul(machine, request) == (1, 1)

    before = [session["id"] for session in list_sessions(machine)]
    assert pipe_email() == without_soulkeep
    assert [session["id"] for session in list_sessions(machine)] == before
    assert "dentist" not in str(list_sessions(machine))
