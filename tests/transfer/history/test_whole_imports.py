"""From a file to an answer, with the real command, server and worker."""

import asyncio
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import timedelta

from tests.api.test_mcp import over_http
from tests.servers import as_superuser, eventually
from tests.soulkeep.jobs.test_worker import ADD_ROUTE
from tests.transfer.history.exports import BEES, BREAD, MARCH, conversation, zip_export
from tests.transfer.history.uploads import create_soul_and_sign_in, preview_upload, submit, wait_for

CONVERSATIONS, MESSAGES = 150, 4
LONG_EXPORT = zip_export(
    *(
        conversation(f"talk{number}", *(f"Hive {number} has {turn} frames." for turn in range(MESSAGES)))
        for number in range(CONVERSATIONS)
    )
)


def ask(installation, sql):
    url = installation.env["DATABASE_URL"]
    if url:
        database = as_superuser(dbname=url.rpartition("/")[2])
    else:
        database = sqlite3.connect(installation.home / "soulkeep.sqlite3", timeout=30)
    with closing(database), database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else []


def kill_while_storing(installation, pid):
    eventually(lambda: ask(installation, "SELECT 1 FROM memory_historyimport WHERE message_count > 0"))
    os.kill(pid, signal.SIGKILL)
    assert ask(installation, "SELECT count(*) FROM memory_session")[0][0] < CONVERSATIONS


def assert_stored_once(installation):
    imports = ask(installation, "SELECT state, conversation_count, message_count FROM memory_historyimport")
    assert imports == [("done", CONVERSATIONS, CONVERSATIONS * MESSAGES)]
    for table in ("memory_message", "memory_memory"):
        counts = ask(installation, f"SELECT count(*), count(DISTINCT text) FROM {table}")
        assert counts == [(CONVERSATIONS * MESSAGES,) * 2]
    assert eventually(lambda: not list(installation.home.glob("uploads/*")))


def test_recall_answers_a_question_about_an_imported_conversation_with_its_date(installation):
    token = installation.init()["token"]
    export = zip_export(
        conversation("bees", *BEES), conversation("bread", *BREAD, start=MARCH + timedelta(400))
    )
    (installation.folder / "export.zip").write_bytes(export)
    assert installation.run("import", "export.zip", "--into", "juno").returncode == 0
    installation.serve("--no-worker", SOULKEEP_EMBEDDER="off")

    async def recall(question):
        async with over_http(installation, token) as client:
            return json.loads((await client.call_tool("recall", {"query": question})).content[0].text)

    best = asyncio.run(recall("How old is the queen of the eastern hive?"))["results"][0]
    assert best["text"].endswith(BEES[1]) and best["occurred_at"].startswith("2023-03-14")


def test_a_killed_command_that_is_run_again_at_once_finishes_the_same_import(installation):
    installation.init()
    (installation.folder / "export.zip").write_bytes(LONG_EXPORT)
    command = ("import", "export.zip", "--into", "juno")
    kill_while_storing(installation, installation.start(*command).process.pid)
    again = installation.run(*command)
    assert "An unfinished import came first" in again.stderr and again.returncode == 0
    assert_stored_once(installation)


def test_an_upload_goes_on_after_its_worker_is_killed(installation):
    with create_soul_and_sign_in(installation.serve(SOULKEEP_EMBEDDER="off")) as browser:
        address = preview_upload(browser, installation, LONG_EXPORT)
        submit(browser, address, start="")
        kill_while_storing(installation, *installation.workers())
        # Rather than wait a minute for the lease to end.
        ask(installation, "UPDATE memory_historyimport SET held_until = '2020-01-01 00:00:00'")
        wait_for(browser, address, f"It added {CONVERSATIONS} conversations")
    assert_stored_once(installation)


def test_the_model_reads_only_what_was_imported_with_use_model(installation, endpoint):
    said = "I keep three hives in Lisbon."
    fact = {"message": 1, "text": "Keeps three hives in Lisbon.", "quote": said}
    endpoint.says(json.dumps({"facts": [fact], "summary": "They talked about hives."}))
    token = installation.init()["token"]
    subprocess.run([sys.executable, "-c", ADD_ROUTE, endpoint.url], env=installation.env, check=True)
    for name, texts, options in [("bread", BREAD, []), ("bees", [said, "Lovely."], ["--use-model"])]:
        (installation.folder / "export.zip").write_bytes(zip_export(conversation(name, *texts)))
        assert installation.run("import", "export.zip", "--into", "juno", *options).returncode == 0
    installation.serve(SOULKEEP_EMBEDDER="off")

    def get(route):
        return installation.api(token, "GET", route).json()["results"]

    eventually(lambda: not any(session["pending"] for session in get("sessions")) or time.sleep(1), 120)
    summaries = {session["title"]: session["summary"] for session in get("sessions")}
    assert summaries == {"Bees": "They talked about hives.", "Bread": ""}
    [found] = get("memories?kind=fact")
    assert (found["text"], found["occurred_at"][:10]) == (fact["text"], "2023-03-14")
    assert "sourdough" not in str(endpoint.requests)
