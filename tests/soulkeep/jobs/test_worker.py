import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import kombu
import pytest

from soulkeep.jobs import beat, worker
from tests.language_models import HANG
from tests.servers import eventually


def test_a_worker_that_cannot_be_started_is_tried_again(monkeypatch, caplog, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    monkeypatch.setattr(worker, "RESTART_SECONDS", 0.01)
    supervisor = worker.Supervisor()
    supervisor.start()
    try:
        assert eventually(lambda: caplog.text.count("could not be started") > 1, seconds=10)
    finally:
        supervisor.stop()


def test_the_schedule_runs_and_writes_nothing_in_the_working_directory(installation):
    """Under systemd and in Docker that is `/`."""
    installation.start("worker", SOULKEEP_LOG_LEVEL="info", SOULKEEP_EMBEDDER="off", CELERY_BROKER_URL="")
    assert eventually(lambda: "Sending due task" in installation.output)
    assert {path.name for path in installation.folder.iterdir()} == {"home", "serve.log"}


def test_a_worker_ends_with_its_schedule(monkeypatch, caplog):
    monkeypatch.setattr(beat.Scheduler, "tick", lambda scheduler: 1 / 0)
    monkeypatch.setattr("os._exit", sys.exit)
    with pytest.raises(SystemExit, match="1"):
        worker._schedule()
    assert "The schedule failed" in caplog.text


def test_the_folder_is_listed_once_for_a_whole_backlog_and_gives_it_in_order(monkeypatch, tmp_path):
    listings, glob = [], Path.glob
    monkeypatch.setenv("SOULKEEP_HOME", str(tmp_path))
    monkeypatch.setattr(Path, "glob", lambda *arguments: listings.append(arguments) or glob(*arguments))
    with kombu.Connection("folder://localhost") as link, link.SimpleQueue("backlog", no_ack=True) as queue:
        for number in range(50):
            queue.put(number)
        assert [queue.get_nowait().payload for _ in range(50)] == list(range(50))
    assert len(listings) == 1


ADD_ROUTE = """
import django, soulkeep.celery, sys
django.setup()
from inference.models import Route
Route.objects.create(name="batch", base_url=sys.argv[1], model="scripted", timeout=600)
"""


@pytest.mark.parametrize("broker", ["folder", "redis"])
def test_sessions_that_wait_for_a_hanging_model_delay_no_other_owner_and_outlive_their_worker(
    installation, endpoint, broker, request
):
    def close_session(token, text):
        session = f"sessions/{installation.api(token, 'POST', 'sessions').json()['id']}"
        installation.api(token, "POST", f"{session}/messages", json={"role": "user", "text": text})
        assert installation.api(token, "POST", f"{session}/close").ok
        return session

    def count_read(token, sessions):
        return sum(not installation.api(token, "GET", session).json()["pending"] for session in sessions)

    def count_hanging():
        return sum("quagga" in str(asked) for asked in endpoint.requests)

    answer = '{"facts": [], "summary": "They talked."}'
    endpoint.says(lambda asked: HANG if "quagga" in str(asked) else answer)
    installation.env["CELERY_BROKER_URL"] = request.getfixturevalue("redis_url") if broker == "redis" else ""
    busy, other = installation.init()["token"], installation.init("Vesta", owner="otto")["token"]
    subprocess.run([sys.executable, "-c", ADD_ROUTE, endpoint.url], env=installation.env, check=True)
    installation.serve(SOULKEEP_LOG_LEVEL="info")

    # More than Celery takes from a broker before it has acknowledged any.
    stuck = [close_session(busy, f"I saw quagga number {number} today.") for number in range(40)]
    eventually(lambda: count_hanging() == 2)
    session = close_session(other, "I live in Lisbon.")
    assert eventually(lambda: count_read(other, [session]))
    assert eventually(lambda: re.search(r"sessions\.sweep\S+ succeeded", installation.output))
    assert re.search(r"index\.embed\S+ succeeded", installation.output)
    assert (count_hanging(), count_read(busy, stuck)) == (2, 0)

    endpoint.says(answer)
    os.kill(*installation.workers(), signal.SIGKILL)
    # The two that were being read are held until the route's timeout.
    assert eventually(lambda: time.sleep(1) or count_read(busy, stuck) == 38, seconds=120)
