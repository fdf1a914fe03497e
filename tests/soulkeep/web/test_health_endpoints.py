import socket

import pytest
from django.core.cache import cache, caches
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from prometheus_client.parser import text_string_to_metric_families

from identity.proposals import proposals
from inference.embeddings import embedder
from memory.memories import memories
from memory.models import EmbeddingCursor
from soulkeep.jobs import liveness
from tests.transfer.importers.test_pages import upload


def scrape(client):
    text = client.get("/metrics", headers={"Authorization": "Bearer scraper"}).text
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples}


@pytest.fixture(autouse=True)
def _no_worker_yet(settings):
    settings.SOULKEEP_METRICS_TOKEN = "scraper"
    caches["pulse"].clear()


def test_readiness_tells_of_the_worker_and_fails_after_another_release_has_migrated(db, client):
    assert client.get("/readyz").json() == {"status": "ok", "broker": "ok", "worker": "silent"}
    liveness.record()
    assert client.get("/readyz").json()["worker"] == "ok"
    MigrationRecorder(connection).record_applied("identity", "9999_later")
    answer = client.get("/readyz")
    assert (answer.status_code, answer.json()["error"]["code"]) == (503, "other_release")


def test_without_its_database_a_process_is_not_ready_and_still_has_metrics(db, client):
    def down(*statement):
        raise OperationalError

    with connection.execute_wrapper(down):
        assert [client.get(path).status_code for path in ("/healthz", "/readyz")] == [503, 503]
        assert scrape(client)["soulkeep_database_up"] == 0


def test_without_redis_a_process_is_ready_and_takes_uploads(site, client, settings):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        redis = {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": f"redis://127.0.0.1:{not_listening.getsockname()[1]}",
        }
        optional = redis | {"BACKEND": "soulkeep.caches.OptionalRedis"}
        settings.CACHES = {"default": optional, "pulse": redis}
        assert client.get("/readyz").json() == {"status": "ok", "broker": "down", "worker": "silent"}
        cache.set("drift", 1)
        assert cache.get("drift", "again") == "again"
        assert "Nothing is imported yet" in site.get(upload(site, {"SOUL.md": "One"})["Location"]).text


def test_a_probe_may_name_the_server_by_any_address_but_not_by_any_name(db, client):
    def status(path, host):
        return client.get(path, headers={"Host": host}).status_code

    assert [status("/readyz", host) for host in ("10.1.2.3:8000", "[fd00::1]", "a.example")] == [
        200,
        200,
        400,
    ]
    assert status("/sign-in/", "10.1.2.3:8000") == 400


def test_metrics_need_their_own_token_and_are_absent_without_one(client, api, site, settings):
    assert [caller.get("/metrics").status_code for caller in (client, api.client, site)] == [401] * 3
    settings.SOULKEEP_METRICS_TOKEN = ""
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_metrics_count_what_is_pending(client, agent, soul, monkeypatch):
    monkeypatch.setattr(embedder.get_embedder(), "state", "ready")
    first, *_ = memories.remember(agent, soul, [memories.Fact(text) for text in ("Tea.", "Rain.", "Snow.")])
    proposals.propose(agent, soul, "instructions.md", "New", 1, "Why")
    found = scrape(client)
    assert (found["soulkeep_pending_proposals"], found["soulkeep_pending_jobs embedding"]) == (1, 3)
    reached = {
        "model": embedder.get_embedder().name,
        "dimensions": 3,
        "version": first.version,
        "after": first.pk,
    }
    EmbeddingCursor.objects.create(owner=soul.owner, soul=soul, **reached)
    assert scrape(client)["soulkeep_pending_jobs embedding"] == 2
