"""docs/getting-started.md, followed as it is printed. REWRITE_IMAGES=1 takes its pictures again."""

import os
import re
import subprocess
import sys
from collections import deque
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from inference.embeddings.local import DEFAULT_MODEL
from tests.conftest import PASSWORD

CHECKOUT = Path(__file__).parents[2]
PAGE = CHECKOUT / "docs/getting-started.md"
STEP = re.compile(
    r"^```sh\n(?P<commands>.*?)^```|\*\*(?P<label>.+?)\*\*|\]\((?P<image>images/\w+\.png)\)",
    re.DOTALL | re.MULTILINE,
)
LESSON = "I ask before I move anything in your calendar."


def list_steps(text):
    """A page's shell blocks, the labels that it prints in bold, and its pictures, in order."""
    return [(match.lastgroup, match[match.lastgroup]) for match in STEP.finditer(text)]


class Terminal:
    """One shell, so that variables and the current folder last from block to block."""

    END = "end of the block"

    def __init__(self, folder, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.shell = subprocess.Popen(["bash", "-eu"], cwd=folder, env=env, text=True, **pipes)

    def run(self, commands):
        print(f"{{\n{commands}\n}} </dev/null\necho {self.END}", file=self.shell.stdin, flush=True)
        output = ""
        for line in self.shell.stdout:
            if line == f"{self.END}\n":
                return output
            output += line
        pytest.fail(f"{commands}\nfailed with:\n{output}")


class Reader:
    """Takes the page's steps one by one, and fails if the test skips one or makes one up."""

    def __init__(self, page, installation, terminal):
        self.page, self.installation, self.terminal = page, installation, terminal
        self.text = PAGE.read_text(encoding="utf-8")
        self.steps = deque(list_steps(self.text))

    def take(self, kind, expected=None):
        found_kind, text = self.steps.popleft()
        assert (found_kind, text) == (kind, expected or text)
        return text

    def start_server(self):
        self.installation.command = ["sh", "-c"]
        self.installation.start(f"exec {self.take('commands')}", ARGS="--port 0").serving()

    def run(self):
        commands = self.take("commands")
        return self.terminal.run(commands.replace("http://127.0.0.1:8000", self.installation.url))

    def press(self, label):
        self.page.get_by_role("button", name=self.take("label", label), exact=True).click()

    def follow(self, label, within="body"):
        name = re.compile(rf"^\s*{re.escape(self.take('label', label))}")
        self.page.locator(within).get_by_role("link", name=name).click()

    def tick(self, label):
        self.page.get_by_label(self.take("label", label)).check()

    def answer(self, label):
        example = re.search(rf"\| \*\*{re.escape(label)}\*\* \| (.+) \|", self.text)[1]
        self.page.get_by_label(self.take("label", label)).fill(example)

    def see(self, label):
        expect(self.page.get_by_text(self.take("label", label), exact=True).first).to_be_visible()

    def look(self, height):
        file = PAGE.parent / self.take("image")
        if os.getenv("REWRITE_IMAGES"):
            self.page.set_viewport_size({"width": 1040, "height": height})
            self.page.mouse.move(0, 0)
            self.page.screenshot(path=file)
            Image.open(file).quantize(256).save(file, optimize=True)


@pytest.fixture
def reader(page, installation, tmp_path, embed):
    """The tests' own environment stands in for the one that `make run` would install."""
    (tmp_path / "Makefile").symlink_to(CHECKOUT / "Makefile")
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv/bin").symlink_to(Path(sys.executable).parent)
    (tmp_path / ".venv/run-installed").touch()
    # `make test ARGS=…` would hand its own options down to this make.
    installation.env.pop("MAKEFLAGS", None)
    installation.env["SOULKEEP_EMBEDDER"] = DEFAULT_MODEL

    (home := tmp_path / "sam").mkdir()
    env = {
        name: value for name, value in installation.env.items() if not name.startswith(("XDG_", "CLAUDE_"))
    }
    terminal = Terminal(tmp_path, env | {"HOME": str(home)})
    with terminal.shell:
        yield Reader(page, installation, terminal)
    # make passes SIGTERM on to the server, and not the SIGINT with which an installation stops.
    if installation.process:
        installation.process.terminate()
        installation.process.wait(60)


def install_and_start(reader, page):
    reader.start_server()
    page.goto(reader.installation.first_admin_link)
    page.get_by_label("Username").fill("sam")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password, again").fill(PASSWORD)
    reader.press("Create account")
    reader.run()
    assert reader.terminal.run("command -v soulkeep").endswith("sam/.local/bin/soulkeep\n")


def create_a_soul(reader):
    reader.follow("Create a soul")
    reader.tick("Personal Assistant")
    reader.press("Continue")
    reader.answer("What is its name?")
    reader.answer("What is its job, in one line?")
    reader.answer("What should it start on?")
    reader.answer("What must it never do, or ask you about first?")
    reader.press("Continue")
    reader.press("Create Juno")


def connect_a_tool(reader):
    reader.follow("Connect a tool")
    assert "Connected." in reader.run()
    reader.see("Claude Code is connected.")
    reader.look(height=466)
    loaded = reader.terminal.run("cat .claude/rules/soulkeep.md")
    assert "Keep my week in order" in loaded and "Never book anything without asking" in loaded


def decide_the_proposal(reader, page):
    reader.follow("Home", within=".places")
    expect(page.get_by_role("main")).to_contain_text("My sister Ines lives in Porto.")
    reader.look(height=800)
    reader.follow("Waiting", within=".places")
    reader.follow("Identity", within="main")
    reader.see("Why")
    reader.see("What changes")
    reader.take("label", "Approve")
    reader.look(height=820)
    page.get_by_role("button", name="Approve", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("pproved")
    assert LESSON in reader.run()


def erase_the_memory(reader, page):
    reader.follow("Memory", within=".places")
    page.get_by_role("main").get_by_role("searchbox").fill("sister")
    reader.press("Search")
    expect(page.get_by_text("Why this was found")).to_be_visible()
    erase = page.get_by_role("link", name=reader.take("label", "Erase…"))
    reader.look(height=500)
    erase.click()
    reader.tick("I understand that this cannot be undone")
    reader.press("Erase for good")
    expect(page.get_by_role("status").first).to_have_text("Erased.")


def test_a_newcomer_gets_from_make_run_to_an_approval_and_an_erasure(reader, page):
    install_and_start(reader, page)
    create_a_soul(reader)
    connect_a_tool(reader)

    assert '"status":"pending"' in reader.run()
    token = reader.terminal.run("echo $TOKEN").strip()

    def ask(route):
        response = reader.installation.api(token, "GET", route)
        assert response.ok
        return response.text

    assert LESSON not in ask("files/self/identity.md")
    decide_the_proposal(reader, page)
    assert LESSON in ask("files/self/identity.md")

    assert "Ines" in ask("memories/search?q=sister")
    erase_the_memory(reader, page)
    assert "Ines" not in ask("memories/search?q=sister")

    assert "is revoked" in reader.run()
    assert reader.terminal.run("ls -A") == ""
    assert not reader.steps


def test_the_readme_gives_only_steps_that_the_page_takes():
    readme = (CHECKOUT / "README.md").read_text(encoding="utf-8").split("## What it promises")[0]
    (_, make), *steps = list_steps(readme)
    assert make.startswith("make run ")
    assert {kind for kind, _ in steps} == {"commands", "label"}
    assert set(steps) <= set(list_steps(PAGE.read_text(encoding="utf-8")))
