"""With real commits, since an index trusts only what has been committed."""

import pickle

import pytest
from django.db import connection, transaction

from identity.souls import souls
from memory.forgetting import erasure
from memory.memories import memories
from memory.search import index, vector_store
from tests.conftest import FILES
from tests.memory.search.conftest import Shelf
from textlib import terms

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def read(monkeypatch):
    """The texts that have been indexed."""
    texts, of_text = [], terms.analyze_text
    monkeypatch.setattr(terms, "analyze_text", lambda text: texts.append(text) or of_text(text))
    return texts


def test_a_write_is_found_at_once_and_nothing_else_is_read_again(shelf, owner, soul, read):
    lisbon, _ = shelf.add("I live in Lisbon", "I like tea")
    assert shelf.find("Lisbon") == [lisbon.text]
    read.clear()
    shelf.add("I own a kayak")
    memories.correct(owner, soul, lisbon.pk, "I live in Porto")
    assert [shelf.find(word) for word in ("kayak", "Porto", "Lisbon")] == [
        ["I own a kayak"],
        ["I live in Porto"],
        [],
    ]
    assert read == ["I live in Porto", "I own a kayak"]


def test_a_write_that_is_rolled_back_hides_no_later_one(shelf):
    shelf.add("I like tea")
    with transaction.atomic():
        shelf.add("I own a kayak")
        assert shelf.find("kayak")
        transaction.set_rollback(True)
    shelf.add("I own a canoe")
    assert (shelf.find("kayak"), shelf.find("canoe")) == ([], ["I own a canoe"])


def test_a_corrected_memory_is_not_found_by_its_earlier_meaning(shelf, owner, soul, use_model):
    use_model()
    car, _ = shelf.add("car", "tea")
    shelf.embed()
    assert shelf.find("automobile")[0] == "car"
    memories.correct(owner, soul, car.pk, "doctor")
    assert "doctor" not in shelf.find("automobile")
    shelf.embed()
    assert (shelf.find("physician")[0], car.embeddings.count()) == ("doctor", 1)


def test_an_erased_memory_leaves_every_index(shelf, owner, soul, use_model):
    use_model()
    car, _ = shelf.add("car", "tea")
    shelf.embed()
    assert shelf.find("car")[0] == "car"
    erasure.erase_memory(owner, soul, car.pk)
    assert (shelf.find("car"), soul.embeddings.count()) == ([], 1)
    with index.current(soul) as held:
        assert not held.keywords.match("car").direct.any()


def test_vectors_that_do_not_fit_are_scored_from_the_database_alike(shelf, soul, use_model, monkeypatch):
    use_model()
    shelf.add(*(f"the car {'is red ' * n}" for n in range(9)))
    shelf.embed()
    held = shelf.search("automobile").hits
    monkeypatch.setattr(vector_store, "MAX_BYTES", 1000)
    monkeypatch.setattr(index, "_cache", index._IndexCache())
    stored = shelf.search("automobile").hits
    assert [hit.memory for hit in stored] == [hit.memory for hit in held]
    # pgvector scores the whole numbers, where a process has one byte of each.
    tolerance = 0.02 if connection.vendor == "postgresql" else 1e-5
    assert [hit.score for hit in stored] == pytest.approx([hit.score for hit in held], abs=tolerance)
    with index.current(soul) as current:
        assert current.nbytes < 9 * 384 * 4


def test_the_index_used_least_recently_makes_room(shelf, owner, read, monkeypatch):
    monkeypatch.setattr(index, "MAX_BYTES", 12_000)
    second, third = (Shelf(owner, souls.create(owner, name, FILES)) for name in ("Second", "Third"))
    for each in (shelf, second, third):
        each.add(each.soul.name)
    for each in (shelf, second, shelf, third, shelf, second):
        assert each.find(each.soul.name)
    assert read == ["Juno", "Second", "Third", "Second"]


@pytest.mark.slow
def test_a_small_soul_beside_a_large_one_gets_all_its_rows(shelf, outsider, use_model, monkeypatch):
    use_model(16)
    large = Shelf(outsider, souls.create(outsider, "Large", FILES))
    for start in range(0, 5000, 1000):
        large.add(*(f"car {n}" for n in range(start, start + 1000)))
    own = [memory.text for memory in shelf.add(*(f"a rusty old car, number {n}" for n in range(10)))]
    large.embed(), shelf.embed()
    for room in (vector_store.MAX_BYTES, 0):
        monkeypatch.setattr(vector_store, "MAX_BYTES", room)
        monkeypatch.setattr(index, "_cache", index._IndexCache())
        assert sorted(shelf.find("automobile")) == own


def test_more_results_take_no_more_queries(shelf, django_assert_max_num_queries):
    shelf.add(*(f"tea {n}" for n in range(60)))
    shelf.find("tea")
    with django_assert_max_num_queries(3) as for_one:
        shelf.find("tea", limit=1)
    with django_assert_max_num_queries(len(for_one)):
        assert len(shelf.find("tea", limit=50)) == 50


def test_an_erasure_makes_the_index_read_no_other_memory_again(shelf, owner, soul, read):
    car, _ = shelf.add("I own a zeppelin", "I like tea")
    assert shelf.find("zeppelin")
    erasure.erase_memory(owner, soul, car.pk)
    read.clear()
    assert (shelf.find("zeppelin"), shelf.find("tea"), any(read)) == ([], ["I like tea"], False)
    with index.current(soul) as held:
        assert b"zeppelin" not in pickle.dumps(held.keywords)
