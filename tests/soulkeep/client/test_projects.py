"""Handoffs are kept by repository."""

import json

import pytest

from soulkeep.client import projects
from tests.machines import CLAUDE


def git(machine, *arguments):
    machine.run("git", "-c", "user.name=A", "-c", "user.email=a@example.org", *map(str, arguments))


def enter(machine, name, *, repository=True, remote=""):
    machine.project = machine.home / name
    machine.project.mkdir(parents=True)
    if repository:
        git(machine, "init", "--quiet")
        git(machine, "commit", "--allow-empty", "-m", "First")
    if remote:
        git(machine, "remote", "add", "origin", remote)
    return machine.project


def start(machine, session):
    if not (machine.project / CLAUDE).exists():
        machine.connect("claude-code")
    return machine.hook(CLAUDE, "SessionStart", session_id=session)


def hand_off(machine, session, text):
    start(machine, session)
    number = machine.api("POST", "sessions", key=f"claude-code:{session}")["id"]
    machine.api("PATCH", f"sessions/{number}", handoff=text)


def hand_off_by_name(machine, project, text, key=""):
    number = machine.api("POST", "sessions", project=project, key=key)["id"]
    machine.api("PATCH", f"sessions/{number}", handoff=text)


@pytest.mark.parametrize(
    "url",
    [
        "git@example.org:acme/api.git",
        "example.org:/acme/api",
        "ssh://git@ssh.example.org:443/acme/api.git",
        "https://Example.org/Acme/API/",
        "https://ana:s3cret@example.org:8443/acme/api.git",
        "https://ana@corp:s3/cr@t@example.org/acme/api",
        "https://example.org/acme/api.git?token=s3cret",
        "https://example.org/scm/acme/api.git",
    ],
)
def test_every_spelling_of_a_remote_gives_one_name_without_credentials(url):
    assert projects.parse_remote_name(url) == "example.org/acme/api"


@pytest.mark.parametrize(
    "url", ["ext::fetch --password s3cret", "https://ana:s3#cret@example.org/api", "../api"]
)
def test_an_address_that_is_not_understood_is_not_shown(url):
    assert projects.parse_remote_name(url) == ""


@pytest.mark.parametrize(
    ("repository", "remote"), [(False, ""), (True, ""), (True, "git@example.org:{}/api")]
)
def test_namesakes_keep_their_own_handoffs(machine, repository, remote):
    work = enter(machine, "work/api", repository=repository, remote=remote.format("work"))
    hand_off(machine, "a", "Ship the invoices.")
    enter(machine, "hobby/api", repository=repository, remote=remote.format("hobby"))
    assert "Ship the invoices." not in start(machine, "b")
    hand_off(machine, "b", "Feed the bees.")
    machine.project = work
    briefing = start(machine, "c")
    assert "Ship the invoices." in briefing
    assert "Feed the bees." not in briefing
    assert "work/api" in briefing


def test_clones_and_worktrees_are_one_project(machine, monkeypatch):
    monkeypatch.setenv("HOME", str(machine.home))
    main = enter(machine, "work/api")
    git(machine, "worktree", "add", machine.home / "fix")
    git(machine, "clone", main, machine.home / "copy")
    (main / "src").mkdir()
    folders = [main, main / "src", machine.home / "fix", machine.home / "copy"]
    assert {projects.get_name(folder) for folder in folders} == {"~/work/api"}
    git(machine, "remote", "add", "upstream", "git@example.org:acme/api.git")
    assert {projects.get_name(folder) for folder in folders} == {"example.org/acme/api"}


def test_a_repository_of_dotfiles_does_not_join_the_projects_in_a_home_folder(machine, monkeypatch):
    monkeypatch.setenv("HOME", str(machine.home))
    git(machine, "init", "--quiet", machine.home)
    assert projects.get_name(enter(machine, "work/api", repository=False)) == "~/work/api"


def test_a_handoff_follows_a_project_that_is_moved_and_then_gets_a_remote(machine):
    enter(machine, "api")
    hand_off(machine, "a", "Ship the invoices.")
    machine.project = machine.project.rename(machine.home / "billing")
    assert "Ship the invoices." in start(machine, "b")
    git(machine, "remote", "add", "origin", "https://example.org/acme/money")
    assert "Ship the invoices." in start(machine, "c")


@pytest.mark.parametrize("remote", ["", "git@example.org:acme/api", "git@example.org:acme/backend"])
def test_a_handoff_kept_under_the_folders_name_carries_over(machine, remote):
    hand_off_by_name(machine, "api", "Ship the invoices.")
    enter(machine, "work/api", remote=remote)
    assert "Ship the invoices." in start(machine, "a")


def test_an_old_handoff_goes_to_the_namesake_whose_connection_opened_its_session(machine):
    hand_off_by_name(machine, "api", "Ship the invoices.", key="claude-code:old")
    enter(machine, "work/api")
    machine.connect("claude-code")
    [folder] = machine.home.glob(".config/soulkeep/*")
    (folder / "sessions").mkdir()
    (folder / "sessions/old.json").write_text(
        json.dumps({"name": {"key": "claude-code:old", "project": "api"}})
    )
    assert "Ship the invoices." in start(machine, "a")
    enter(machine, "hobby/api")
    assert "Ship the invoices." not in start(machine, "b")


def test_a_short_name_finds_a_handoff_only_while_one_project_has_that_name(machine):
    hand_off_by_name(machine, "~/work/api", "Ship the invoices.")
    assert "Ship the invoices." in machine.api("GET", "bootstrap?project=api")["prompt"]
    hand_off_by_name(machine, "~/hobby/api", "Feed the bees.")
    assert "Last handoff" not in machine.api("GET", "bootstrap?project=api")["prompt"]
    assert len(machine.api("GET", "sessions?project=api")["results"]) == 2
