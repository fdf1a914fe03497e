"""Two web processes and two workers that share PostgreSQL, Redis, their settings and their uploads."""

import io
import os
import random
import re
import secrets
import time
import zipfile
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from celery.beat import ScheduleEntry

from soulkeep.celery import app
from soulkeep.jobs import beat
from tests.conftest import PASSWORD
from tests.servers import Installation, eventually, own_database

pytestmark = pytest.mark.slow

RATE = 150


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    redis = os.getenv("TEST_REDIS_URL") or pytest.skip("needs Redis: set TEST_REDIS_URL")
    shared = {
        # A database of its own, where the workers of other tests take no jobs.
        "CELERY_BROKER_URL": urlsplit(redis)._replace(path="/9").geturl(),
        "SOULKEEP_SECRET_KEY": secrets.token_urlsafe(50),
        "SOULKEEP_RATE_LIMIT": str(RATE),
        "SOULKEEP_METRICS_TOKEN": "scraper",
        "SOULKEEP_LOG_LEVEL": "info",
    }
    with own_database() as database_url:
        nodes = [Installation(tmp_path_factory.mktemp("node"), database_url) for _ in range(4)]
        uploads = tmp_path_factory.mktemp("uploads")
        for node in nodes:
            node.home.mkdir(mode=0o700)
            (node.home / "uploads").symlink_to(uploads)
        try:
            for node, command in zip(
                nodes, [["serve", "--port=0", "--no-worker"]] * 2 + [["worker"]] * 2, strict=True
            ):
                node.start(*command, **shared)
            yield SimpleNamespace(web=[node.serving() for node in nodes[:2]], workers=nodes[2:])
        finally:
            for node in nodes:
                node.stop()


@pytest.fixture(scope="module")
def browser(cluster):
    """Signed in through the first process, by a link that the second printed."""
    first, second = cluster.web
    made = second.run("init", "Juno", "--owner", "olive", "--preset", "research")
    session = requests.Session()
    link = first.url + re.search(r"/welcome/\S+", made.stderr)[0]
    session.get(link)
    submit(session, link, password1=PASSWORD, password2=PASSWORD)
    return session


def submit(session, url, files=None, **fields):
    return session.post(url, {"csrfmiddlewaretoken": session.cookies["soulkeep_csrf"], **fields}, files=files)


@pytest.fixture(scope="module")
def token(cluster, browser):
    return cluster.web[0].run("token", "create", "juno").stdout.strip()


@pytest.mark.postgres
def test_an_upload_to_one_process_is_imported_once_by_the_other(cluster, browser):
    first, second = cluster.web
    assert first.workers() == second.workers() == []
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("SOUL.md", "# Wren\n\nI am a café sparrow.")
        archive.writestr("large.bin", random.randbytes(9 * 2**20))
    preview = submit(browser, f"{first.url}/import/", files={"upload": ("wren.zip", content.getvalue())})
    assert "café sparrow" in preview.text
    assert "Wren is ready" in submit(browser, preview.url.replace(first.url, second.url), name="Wren").text
    assert "already imported" in submit(browser, preview.url, name="Wren").text


@pytest.mark.postgres
def test_what_one_process_writes_the_other_serves_at_once_and_never_twice(cluster, token):
    for number, (writer, reader) in enumerate([cluster.web, cluster.web[::-1]]):
        reader.api(token, "GET", "bootstrap"), reader.api(token, "GET", "memories/search?q=shelf")
        goal = {"json": {"title": f"Goal {number}"}, "headers": {"Idempotency-Key": str(number)}}
        assert (
            writer.api(token, "POST", "goals", **goal).json()
            == reader.api(token, "POST", "goals", **goal).json()
        )
        assert reader.api(token, "GET", "bootstrap").text.count(f"Goal {number}") == 1
        writer.api(token, "POST", "memories", json={"text": f"The tea is on shelf {number}."})
        assert f"shelf {number}" in reader.api(token, "GET", "memories/search?q=shelf").text


@pytest.mark.postgres
def test_a_tokens_requests_are_counted_together(cluster, browser):
    first, second = cluster.web
    token = first.run("token", "create", "juno").stdout.strip()

    def refused_within_one_minute():
        minute = time.time() // 60
        answers = [(first, second)[number % 2].api(token, "GET", "goals") for number in range(RATE + 1)]
        return time.time() // 60 == minute and answers[-1].status_code

    assert eventually(refused_within_one_minute) == 429


@pytest.mark.postgres
def test_either_worker_alone_finishes_the_work_and_every_process_knows(cluster, token):
    first, second = cluster.web
    eventually(lambda: all("beat: Starting" in worker.output for worker in cluster.workers))
    cluster.workers[0].process.kill()
    session = first.api(token, "POST", "sessions", json={}).json()["id"]
    message = {"role": "user", "text": "Remember that my sister Anna lives in Lisbon."}
    second.api(token, "POST", f"sessions/{session}/messages", json=message)
    first.api(token, "POST", f"sessions/{session}/close", json={})
    assert eventually(lambda: time.sleep(0.5) or "Lisbon" in second.api(token, "GET", "memories").text)
    for web in cluster.web:
        assert requests.get(f"{web.url}/readyz").json() == {"status": "ok", "broker": "ok", "worker": "ok"}
        metrics = requests.get(f"{web.url}/metrics", headers={"Authorization": "Bearer scraper"}).text
        assert float(re.search(r"^soulkeep_worker_last_seen\w+ (.+)", metrics, re.MULTILINE)[1]) > 0
    assert [node.output for node in (*cluster.web, *cluster.workers) if "Traceback" in node.output] == []


def test_several_beats_send_a_job_that_is_due_once(settings, redis_url, monkeypatch):
    settings.CACHES = {"default": {"BACKEND": "soulkeep.caches.OptionalRedis", "LOCATION": redis_url}}
    sent = []
    monkeypatch.setattr(beat.Scheduler, "apply_async", lambda self, entry, **options: sent.append(entry.name))
    names = [secrets.token_hex(), secrets.token_hex()]
    for scheduler in (beat.Scheduler(app, lazy=True), beat.Scheduler(app, lazy=True)):
        for name in names:
            scheduler.apply_entry(ScheduleEntry(name, name, schedule=60, app=app))
    assert sent == names
