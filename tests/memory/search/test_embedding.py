import os
import signal
import threading

import pytest

from identity import jobs
from identity.souls import souls
from inference.embeddings import embedder
from memory.memories import memories
from memory.search import embedding, get_status
from tests.conftest import FILES
from tests.language_models import HANG
from tests.memory.search.conftest import Shelf, bag_of_words
from tests.servers import eventually


@pytest.fixture
def queued(monkeypatch):
    """The souls for which embedding has been queued."""
    soul_ids = []
    monkeypatch.setattr(jobs, "enqueue", lambda task, owner_id, soul_id: soul_ids.append(soul_id))
    return soul_ids


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr(embedding, "CHUNKS_PER_BATCH", 1)
    monkeypatch.setattr(embedding, "RUN_SECONDS", 0)


def test_search_works_throughout_changes_of_the_embedder(shelf, owner, soul, use_model, one_at_a_time):
    shelf.add("my car", "my doctor", "my tea")
    for dimensions in (384, 768, 3072, 3072):
        use_model(dimensions)
        for left in (3, 2, 1):
            assert (get_status(owner, soul).unindexed, shelf.find("tea")[0]) == (left, "my tea")
            assert "embedding" in shelf.search("tea").notice
            embedding.run(soul.pk)
        assert (shelf.find("physician")[0], shelf.search("tea").notice) == ("my doctor", "")
        assert [len(row.vector) for row in soul.embeddings.all()] == [dimensions] * 3


def test_another_model_under_the_same_name_is_noticed_by_its_dimensions(shelf, soul, use_model, endpoint):
    use_model(384)
    shelf.add("my car", "my tea")
    shelf.embed()
    endpoint.says(bag_of_words(768))
    assert shelf.find("tea") == ["my tea"]
    shelf.embed()
    assert (shelf.find("automobile")[0], {row.dimensions for row in soul.embeddings.all()}) == (
        "my car",
        {768},
    )


def test_keywords_serve_while_the_embedder_fails_and_nothing_is_lost(
    shelf, api, use_model, endpoint, monkeypatch
):
    use_model()
    shelf.add("my car")
    endpoint.says(500)
    embedding.run(shelf.soul.pk)
    found, state = api.get("memories/search?q=car").json(), api.get("status").json()
    assert (len(found["results"]), "not available" in found["notice"]) == (1, True)
    assert (state["embedder"], state["unindexed"]) == ("failed", 1)

    endpoint.says(bag_of_words(384))
    monkeypatch.setattr(embedder, "RETRY_SECONDS", 0)
    embedder.get_embedder().ready(wait=True)
    shelf.embed()
    assert shelf.find("automobile") == ["my car"]


def test_keywords_serve_while_the_embedder_loads(shelf, settings, endpoint):
    endpoint.says(HANG)
    settings.SOULKEEP_EMBEDDER, settings.SOULKEEP_EMBEDDER_URL = "slow", endpoint.url
    shelf.add("my car")
    assert (shelf.find("car"), "loading" in shelf.search("car").notice) == (["my car"], True)


def test_a_correction_during_an_embedding_is_embedded_in_its_turn(shelf, owner, soul, use_model, monkeypatch):
    use_model()
    car, _ = shelf.add("car", "tea")
    embed = embedder.get_embedder().embed

    def correct_meanwhile(texts):
        memories.correct(owner, soul, car.pk, "doctor")
        return embed(texts)

    monkeypatch.setattr(embedder.get_embedder(), "embed", correct_meanwhile)
    shelf.embed()
    assert shelf.search("physician", explain=True).hits[0].why["meaning"] > 1


def test_a_large_soul_goes_to_the_back_of_the_queue(shelf, soul, use_model, one_at_a_time, queued):
    use_model()
    shelf.add("one", "two")
    queued.clear()
    for _ in range(3):
        embedding.run(soul.pk)
    assert (queued, soul.embeddings.count()) == ([soul.pk], 2)


def test_the_sweep_queues_only_souls_with_pending_memories(shelf, owner, outsider, use_model, queued):
    use_model()
    souls.create(owner, "Empty", FILES)
    other = Shelf(outsider, souls.create(outsider, "Other", FILES))
    for each in (shelf, other):
        each.add("one")
        each.embed()
    other.add("two")
    queued.clear()
    embedding.sweep()
    assert queued == [other.soul.pk]
    use_model()
    embedding.sweep()
    assert sorted(queued[1:]) == [shelf.soul.pk, other.soul.pk]


def test_a_second_message_leaves_a_soul_to_the_thread_that_has_it(shelf, soul, use_model, monkeypatch):
    use_model()
    shelf.add("car")
    embed, sent = embedder.get_embedder().embed, []

    def with_a_second_message(texts):
        sent.extend(texts)
        if len(sent) == 1:
            embedding.run(soul.pk)
        return embed(texts)

    monkeypatch.setattr(embedder.get_embedder(), "embed", with_a_second_message)
    embedding.run(soul.pk)
    assert sent == ["car"]


def test_a_worker_killed_in_the_middle_of_an_embedding_loses_and_doubles_nothing(installation, endpoint):
    texts, embedded = [f"note n{n}" for n in range(149)] + ["my car"], []
    stuck, answer = threading.Event(), bag_of_words(384)

    def hang_in_the_second_batch(request):
        notes = [text for text in request["input"] if text in texts]
        if notes and embedded and not stuck.is_set():
            stuck.set()
            return HANG
        embedded.extend(notes)
        return answer(request)

    endpoint.says(hang_in_the_second_batch)
    token = installation.init()["token"]
    installation.serve(SOULKEEP_EMBEDDER="scripted", SOULKEEP_EMBEDDER_URL=endpoint.url)
    installation.api(token, "POST", "memories", json=[{"text": text} for text in texts])
    eventually(stuck.is_set)
    [worker] = installation.workers()
    os.kill(worker, signal.SIGKILL)

    eventually(lambda: installation.api(token, "GET", "status").json()["unindexed"] == 0)
    found = installation.api(token, "GET", "memories/search?q=automobile&limit=200").json()["results"]
    assert embedded == texts
    assert (found[0]["text"], sorted(row["text"] for row in found)) == ("my car", sorted(texts))
