"""The index as it is saved, and as a new process loads it."""

import pytest

from identity import jobs
from memory.forgetting import erasure
from memory.memories import memories
from memory.models import IndexSegment
from memory.search import embedding, index, segments
from tests.memory.talk import found, talk
from textlib import terms

pytestmark = pytest.mark.django_db(transaction=True)

THINGS = ["my car", "green tea", "a zeppelin", "the doctor", "black tea", "old boots", "a kayak"]


@pytest.fixture
def stored(shelf, soul, use_model, monkeypatch):
    """In two segments and a rest."""
    monkeypatch.setattr(segments, "MEMORIES_PER_SEGMENT", 3)
    use_model()
    stored = shelf.add(*THINGS, source="list")
    shelf.embed()
    assert soul.index_segments.count() == 2
    return stored


@pytest.fixture
def restart(monkeypatch):
    return lambda: monkeypatch.setattr(index, "_cache", index._IndexCache())


def saved_terms():
    return " ".join(IndexSegment.objects.values_list("terms", flat=True))


def test_a_new_process_reads_only_the_memories_in_no_segment_and_ranks_alike(
    shelf, stored, restart, monkeypatch
):
    read, of_text = [], terms.analyze_text
    monkeypatch.setattr(terms, "analyze_text", lambda text: read.append(text) or of_text(text))
    loaded = shelf.search("tea automobile").hits
    assert "a kayak" in read and "my car" not in read
    IndexSegment.objects.all().delete()
    restart()
    built = shelf.search("tea automobile").hits
    assert [hit.memory for hit in loaded] == [hit.memory for hit in built]
    assert [hit.score for hit in loaded] == pytest.approx([hit.score for hit in built], abs=1e-5)


@pytest.mark.parametrize("way", ["erase", "forget", "correct"])
def test_words_that_are_taken_out_leave_the_saved_index_at_once(
    way, api, shelf, owner, soul, stored, restart
):
    assert "zeppelin" in saved_terms() and shelf.find("zeppelin")
    if way == "erase":
        erasure.erase_memory(owner, soul, stored[2].pk)
    elif way == "forget":
        api.post(f"memories/{stored[2].pk}/forget", {})
    else:
        memories.correct(owner, soul, stored[2].pk, "a balloon")
    for _ in ("before the worker's turn", "after it"):
        assert "zeppelin" not in saved_terms()
        restart()
        assert [shelf.find(query)[:1] for query in ("zeppelin", "automobile", "physician", "kayak")] == [
            [],
            ["my car"],
            ["the doctor"],
            ["a kayak"],
        ]
        embedding.run(soul.pk)
    assert soul.index_segments.count() == 2


def test_an_erased_session_leaves_the_saved_index(api, owner, soul, stored, restart):
    session = talk(api, "I keep axolotls", "How many?", "Two axolotls")
    embedding.run(soul.pk)
    assert "axolotl" in saved_terms()
    erasure.erase_session(owner, soul, int(session))
    restart()
    assert ("axolotl" in saved_terms(), found(api, "axolotls")) == (False, [])


def test_a_memory_that_changes_while_its_segment_is_made_stops_it(shelf, owner, soul, stored, monkeypatch):
    IndexSegment.objects.all().delete()
    read = segments.vector_store.read

    def erase_meanwhile(rows):
        monkeypatch.setattr(segments.vector_store, "read", read)
        erasure.erase_memory(owner, soul, stored[2].pk)
        return read(rows)

    monkeypatch.setattr(segments.vector_store, "read", erase_meanwhile)
    embedding.run(soul.pk)
    assert "doctor" in saved_terms() and "zeppelin" not in saved_terms()


def test_another_embedder_gets_none_of_the_saved_vectors(shelf, soul, stored, use_model, restart):
    use_model()
    assert "await embedding" in shelf.search("tea").notice
    shelf.embed()
    restart()
    assert (shelf.find("automobile")[0], soul.index_segments.count()) == ("my car", 2)


def test_the_sweep_queues_a_soul_that_lacks_a_segment(soul, stored, monkeypatch):
    queued = []
    monkeypatch.setattr(jobs, "enqueue", lambda task, owner_id, soul_id: queued.append(soul_id))
    for _ in ("with its segments", "without"):
        monkeypatch.setattr(embedding, "_saved_through", {})
        embedding.sweep()
        IndexSegment.objects.all().delete()
    assert queued == [soul.pk]


def test_segments_keep_up_while_later_memories_await_embedding(shelf, soul, stored, monkeypatch):
    monkeypatch.setattr(embedding, "CHUNKS_PER_BATCH", 2)
    monkeypatch.setattr(embedding, "RUN_SECONDS", 0)
    shelf.add(*(f"note {number}" for number in range(8)))
    embedding.run(soul.pk)
    assert (soul.index_segments.count(), embedding.get_status(shelf.owner, soul).unindexed) == (3, 6)
