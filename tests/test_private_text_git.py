"""A marker in every kind of private text reaches the agent, and no file that git would take."""

import io
import json
import random
import zipfile

import pytest

from identity.files import files
from identity.souls import goals
from memory.memories import memories
from tests.machines import CLAUDE, CODEX, Machine
from transfer import platforms

SEED = 20261230
FILES = (
    *("owner/portrait.md", "owner/user-model.md", "owner/people/{}.md", "self/relationships.md"),
    *("self/memory/{}.md", "self/journal/{}.md", "self/sessions/{}.md"),
)
KINDS = (*FILES, "goal", "next step", "memory", "summary", "handoff", "reminder")
MARKERS = {kind: "".join(random.Random(f"{SEED}{kind}").choices("bcdfghjklm", k=9)) for kind in KINDS}
TEXTS = {path.format(MARKERS[path]): f"About {MARKERS[path]}.\n" for path in FILES}
LOADED = (
    *("CLAUDE.md", "AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md"),
    *(".claude/rules/soulkeep.md", ".claude/rules/soulkeep-private.md", ".cursor/rules/soulkeep.mdc"),
)
STATES = ("untracked", "tracked", "a repository later")
EXPORTS = (*platforms.SLUGS, "vault")


@pytest.fixture(scope="module")
def planted(server, tmp_path_factory):
    source = tmp_path_factory.mktemp("planted")
    environment = '<section name="environment">\nSoul: Planted\nSelf space: on\n</section>\n'
    texts = {f"soul/{path}": text for path, text in TEXTS.items()}
    for name, text in (texts | {"AGENTS.md": environment, "soul/self/identity.md": "I am kind.\n"}).items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    made = json.loads(
        server.set_up("import", str(source), "--owner", "olive", "--name", "Planted", "--json").stdout
    )

    def post(route, **body):
        response = server.api(made["token"], "POST", route, json=body)
        assert response.status_code < 300, response.text
        return response.json()

    post("goals", title=MARKERS["goal"], next_step=MARKERS["next step"])
    post("memories", text=f"They know {MARKERS['memory']}.")
    post("reminders", text=MARKERS["reminder"], due_at="2020-01-01T00:00:00Z")
    post(f"sessions/{post('sessions')['id']}/close", summary=MARKERS["summary"], handoff=MARKERS["handoff"])
    return made


@pytest.fixture
def machine(server, planted, tmp_path):
    """The project and the home folder are in one repository, which also covers `--user` and Hermes."""
    made = Machine(server, tmp_path, planted["token"])
    (made.project / ".git").rename(tmp_path / ".git")
    return made


def prepare(machine, state):
    top = machine.project.parent
    if state == "a repository later":
        (top / ".git").rename(top / "unused")
    else:
        for name in (*LOADED, "../home/.hermes/SOUL.md", "../home/.codex/AGENTS.md"):
            machine.write(name, "Their own.\n")
        machine.write(".gitignore", "!*.md\n")
    if state == "tracked":
        machine.run("git", "add", "--all", str(top))


def leaked(machine):
    """The kinds of private text in the names or contents of what `git add --all` takes."""
    machine.run("git", "init", "--quiet", "..")
    machine.run("git", "add", "--all", "..")
    staged = machine.run("git", "diff", "--cached", "--text").stdout
    assert "diff --git" in staged
    return [kind for kind, marker in MARKERS.items() if marker in staged]


def missing(machine, said=""):
    everything = said + "".join(data.decode(errors="ignore") for data in machine.everything().values())
    return {kind for kind, marker in MARKERS.items() if marker not in everything}


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("platform", [*platforms.SLUGS, "codex --user"])
def test_connect_and_sync_give_git_nothing_private(machine, platform, state):
    prepare(machine, state)
    machine.connect(*platform.split())
    hooks = {"claude-code": CLAUDE, "codex": CODEX}.get(platform)
    said = machine.hook(hooks, "SessionStart") if hooks else machine.soulkeep("sync").stdout
    assert leaked(machine) == []
    # A connected agent recalls memories from the server.
    assert missing(machine, said) == {"memory"}


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("platform", EXPORTS)
def test_export_gives_git_nothing_private(machine, planted, platform, state):
    prepare(machine, state)
    machine.export(planted["soul"], "--platform", platform, "--out", ".", "--force")
    assert leaked(machine) == []
    assert missing(machine) == set()


def test_codex_is_given_the_goals_by_its_hook(machine):
    machine.connect("codex")
    assert MARKERS["next step"] in machine.hook(CODEX, "SessionStart")


@pytest.mark.parametrize("command", ["export", "connect"])
def test_a_private_file_that_git_already_follows_is_refused_with_the_remedy(machine, planted, command):
    name = f"{'soul' if command == 'export' else '.soulkeep/codex'}/owner/portrait.md"
    machine.write(name, "Committed long ago.\n")
    machine.run("git", "add", name)
    if command == "export":
        arguments = [planted["soul"], "--platform", "codex", "--out", ".", "--force"]
        result = machine.export(*arguments, check=False)
    else:
        result = machine.connect("codex", check=False)
    assert name in result.stderr and "git rm --cached" in result.stderr
    assert leaked(machine) == []


@pytest.mark.parametrize("platform", EXPORTS)
def test_a_download_unpacked_in_a_repository_gives_git_nothing_private(
    owner, soul, site, server, tmp_path, platform
):
    for path, text in TEXTS.items():
        revision = soul.files.filter(path=path).values_list("revision", flat=True).first()
        files.write(owner, soul, path, text, revision)
    goals.add(owner, soul, MARKERS["goal"], MARKERS["next step"])
    memories.remember(owner, soul, [memories.Fact(MARKERS["memory"])])
    machine = Machine(server, tmp_path, "")
    (machine.project / ".git").rename(tmp_path / ".git")
    for name in ("CLAUDE.md", "AGENTS.md", "MEMORY.md", ".gitignore"):
        machine.write(name, "Theirs\n")
    machine.run("git", "add", "--all")
    zipfile.ZipFile(io.BytesIO(site.get(f"/souls/juno/export/{platform}/").content)).extractall(
        machine.project
    )
    assert leaked(machine) == []
    assert missing(machine) == {"summary", "handoff", "reminder"}
    assert machine.read(".gitignore") == "Theirs\n"
