"""A database or broker that is full, busy or down. benchmarks/faults/ does the same to real servers."""

import errno
import json
import re
import socket
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import click
import psycopg
import pytest
from celery import Celery
from django.db import connection
from django.db.utils import DatabaseErrorWrapper
from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft4Validator

from api.mcp import calls
from identity import db_errors, jobs
from identity.accounts import tokens
from soulkeep.cli import database
from soulkeep.client import outbox
from soulkeep.client.bridge import Bridge
from soulkeep.client.connections import Connection
from soulkeep.client.http import Server, Unreachable
from soulkeep.db import sqlite_write_lock
from soulkeep.jobs import folder_broker


@pytest.fixture(scope="module")
def document():
    return SchemaGenerator().get_schema(public=True)


def of_sqlite(name):
    error = sqlite3.OperationalError(name)
    error.sqlite_errorname = name
    return error


def fail_with(error):
    """Raise a driver's error as Django passes it on."""
    driver = sqlite3 if isinstance(error, sqlite3.Error) else psycopg
    with DatabaseErrorWrapper(type("Connection", (), {"Database": driver})):
        raise error


@contextmanager
def failing(error, *verbs):
    def wrapper(execute, sql, *rest):
        return fail_with(error) if any(verb in sql for verb in verbs) else execute(sql, *rest)

    with connection.execute_wrapper(wrapper):
        yield


def full_disk():
    return failing(of_sqlite("SQLITE_FULL"), "INSERT INTO", 'UPDATE "')


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (of_sqlite("SQLITE_FULL"), "disk_full"),
        (of_sqlite("SQLITE_BUSY"), "database_busy"),
        (of_sqlite("SQLITE_ERROR"), None),
        (psycopg.errors.DiskFull(), "disk_full"),
        (psycopg.errors.DeadlockDetected(), "database_busy"),
        (psycopg.errors.AdminShutdown(), "database_unavailable"),
        (psycopg.OperationalError("connection refused"), "database_unavailable"),
        (psycopg.errors.ProgramLimitExceeded(), None),
        (psycopg.errors.UniqueViolation(), None),
        (OSError(errno.ENOSPC, "No space left on device"), "disk_full"),
        (OSError(errno.ENOENT, "No such file"), None),
        (MemoryError(), "out_of_memory"),
    ],
)
def test_an_outage_is_told_from_a_fault_even_behind_a_failed_clean_up(error, code):
    with pytest.raises(RuntimeError) as raised:
        try:
            fail_with(error)
        finally:
            raise RuntimeError("The clean-up failed too.")
    assert getattr(db_errors.find_outage(raised.value), "code", None) == code


def test_on_a_full_disk_a_write_names_the_cause_and_works_once_when_there_is_room(api):
    with full_disk():
        refused = api.post("goals", {"title": "Tidy up"}, Idempotency_Key="1")
    assert (refused.status_code, refused["Retry-After"]) == (507, "60")
    assert "disk is full" in refused.json()["error"]["message"]
    assert [api.post("goals", {"title": "Tidy up"}, Idempotency_Key="1").status_code for _ in "12"] == [
        201
    ] * 2
    assert len(api.get("goals").json()["results"]) == 1


def test_on_a_full_disk_an_agent_still_wakes_up(api):
    with full_disk():
        assert "I keep things in order." in api.prompt()


def test_a_page_names_a_full_disk_and_a_database_that_is_away(site, soul):
    site.raise_request_exception = False
    with full_disk():
        page = site.post(f"/souls/{soul.slug}/goals/", {"title": "Tidy up"})
    assert (page.status_code, "disk is full" in page.text) == (507, True)
    with failing(psycopg.OperationalError(), "SELECT"):
        page = site.get("/")
    assert (page.status_code, "database does not answer" in page.text) == (503, True)


def test_a_command_names_a_full_disk(monkeypatch, capsys):
    monkeypatch.setattr(database, "set_up", lambda: None)
    with pytest.raises(click.ClickException, match="disk is full"), database.opened(as_json=True):
        fail_with(psycopg.errors.DiskFull())
    assert json.loads(capsys.readouterr().out)["error"]["code"] == "disk_full"


def test_a_tool_call_that_meets_a_full_disk_stays_queued_until_there_is_room(
    api, secret, tmp_path, monkeypatch
):
    def send(server, method, path, request, headers, timeout):
        params, token = request["params"], tokens.authenticate(secret)
        result = {"tools": calls.list_tools(token)}
        if request["method"] == "tools/call":
            result = calls.call(token, params["name"], params["arguments"], headers["Idempotency-Key"])
        return 200, json.dumps({"result": result}).encode()

    monkeypatch.setattr(Server, "send", send)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
    link = Connection.load_or_build("claude-code", tmp_path, "project")
    with full_disk():
        told = Bridge(link.server, link).call("observe", {"text": "I hurry."})["content"][0]["text"]
        with pytest.raises(Unreachable, match="disk is full"):
            outbox.flush(link, 60)
    assert "disk is full" in told and "queued" in told
    assert outbox.flush(link, 60) == []
    assert [row["text"] for row in api.get("observations").json()["results"]] == ["I hurry."]


def test_a_write_tries_a_redis_that_is_down_only_once(db, monkeypatch, django_capture_on_commit_callbacks):
    tries = []

    def refuse(*arguments):
        tries.append(arguments)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(jobs, "current_app", Celery(broker="redis://127.0.0.1", set_as_current=False))
    with django_capture_on_commit_callbacks(execute=True):
        jobs.enqueue("memory.tasks.index.embed", 1, 1)
    assert len(tries) == 1


def test_a_message_that_finds_no_room_leaves_no_file(tmp_path, monkeypatch):
    def no_room(path, text):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(folder_broker.Channel, "_ensure_folder", lambda channel, queue: tmp_path)
    monkeypatch.setattr(Path, "write_text", no_room)
    with pytest.raises(OSError, match="No space"):
        folder_broker.Channel.__new__(folder_broker.Channel)._put("celery", {})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("route", "shape", "body"),
    [
        ("proposals", "NewProposal", {"path": "a.md", "reason": "Why.", **edit})
        for edit in (
            {},
            {"content": "A"},
            {"append": "A"},
            {"content": "A", "append": "A"},
            {"content": "A", "replace": "A"},
            {"content": "A", "with": "A"},
            {"content": "A", "path": "a.txt"},
            {"content": "A", "path": "/a.md"},
            {"content": "A", "reason": " "},
            {"content": "A", "observations": ["0"]},
        )
    ]
    + [("goals", "NewGoal", {"title": "a" * length}) for length in (500, 501)]
    + [("reminders", "NewReminder", {"text": text}) for text in ("a" * 500, "a" * 501, "\n")]
    + [("sessions", "NewSession", {"key": "a" * length}) for length in (0, 501)]
    + [
        ("relationship/portrait/drafts", "NewDraft", {"claims": claims})
        for claims in ([], [{}], [{"text": "A"}], [{"text": "A"}] * 21, [{"text": "A", "evidence": [1]}])
    ],
)
def test_the_schema_allows_what_the_api_accepts(api, document, route, shape, body):
    validator = Draft4Validator({"$ref": f"#/components/schemas/{shape}Request", **document})
    assert validator.is_valid(body) == (api.post(route, body).status_code < 300)


def test_a_writer_to_sqlite_waits_behind_the_one_that_is_polling_and_a_reader_does_not():
    sqlite = SimpleNamespace(vendor="sqlite", execute_wrappers=[])
    sqlite_write_lock.install_wrapper(sqlite)
    (with_lock,) = sqlite.execute_wrappers
    polling, free, order = threading.Event(), threading.Event(), []

    def poll(sql):
        polling.set()
        free.wait()
        order.append("first")

    with ThreadPoolExecutor() as threads:
        threads.submit(with_lock, poll, "BEGIN IMMEDIATE")
        polling.wait()
        threads.submit(with_lock, lambda sql: order.append("second"), "BEGIN IMMEDIATE")
        threads.submit(with_lock, lambda sql: order.append("reader"), "SELECT 1").result()
        free.set()
    assert order == ["reader", "first", "second"]


def test_a_clock_time_is_answered_as_the_schema_says(api, document):
    schema = document["components"]["schemas"]["Unprompted"]
    assert re.match(schema["properties"]["quiet_from"]["pattern"], api.get("unprompted").json()["quiet_from"])
