import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from memory.memories import access_counts, importance, memories
from memory.models import Memory
from tests.memory.stories import fresh, remember, spend_days, tend
from tests.servers import eventually


@pytest.fixture(autouse=True)
def _no_accesses_from_other_tests(db):
    access_counts.flush()


def standing(api, memory):
    return api.get(f"memories/{memory.pk}/importance").json()


def test_importance_halves_in_sixty_days_and_stops_at_the_floor():
    assert [importance.decay(0.8, days) for days in (0, 60, 10_000)] == [0.8, 0.4, importance.FLOOR]


def test_time_away_ages_nothing(api, agent, soul):
    [memory] = remember(agent, soul, "a")
    Memory.objects.update(created_at=timezone.now() - timedelta(days=3000))
    tend(soul)
    assert (standing(api, memory)["importance"], fresh(memory).archived_at) == (0.5, None)


def test_an_unused_memory_is_archived_after_months_of_use_unless_pinned(owner, soul):
    unused, cited, pinned = remember(owner, soul, "unused", "cited", "pinned")
    memories.set_pinned(owner, soul, pinned.pk, True)
    importance.cite(soul, [cited.pk])
    spend_days(owner, 199)
    tend(soul)
    assert not Memory.objects.exclude(archived_at=None)
    spend_days(owner, 1)
    tend(soul)
    assert list(Memory.objects.exclude(archived_at=None)) == [unused]


def test_the_days_that_a_memory_was_pinned_do_not_count_against_it(api, owner, soul):
    [memory] = remember(owner, soul, "a")
    memories.set_pinned(owner, soul, memory.pk, True)
    spend_days(owner, 500)
    importance.cite(soul, [memory.pk])
    memories.set_pinned(owner, soul, memory.pk, False)
    assert standing(api, memory)["importance"] == pytest.approx(0.625)


def test_a_citation_adds_to_what_is_left(api, owner, soul):
    [memory] = remember(owner, soul, "a")
    spend_days(owner, 60)
    assert standing(api, memory)["importance"] == 0.25
    cited = api.post(f"memories/{memory.pk}/cite").json()
    assert (cited["importance"], cited["citations"]) == (pytest.approx(0.4375), 1)


@pytest.mark.parametrize("way", ["citation", "repetition", "by hand"])
def test_a_faded_memory_returns_and_does_not_fade_again_at_once(api, owner, soul, way):
    [memory] = remember(owner, soul, "a")
    spend_days(owner, 300)
    tend(soul)
    assert fresh(memory).archived_at
    {
        "citation": lambda: api.post(f"memories/{memory.pk}/cite"),
        "repetition": lambda: api.post("memories", {"text": "a"}),
        "by hand": lambda: api.patch(f"memories/{memory.pk}", {"archived": False}),
    }[way]()
    spend_days(owner, 100)
    tend(soul)
    assert fresh(memory).archived_at is None


def test_accesses_ask_nothing_of_the_database_until_they_are_flushed(
    api, owner, soul, django_assert_num_queries
):
    once, twice, archived = remember(owner, soul, "a", "b", "c")
    memories.set_archived(owner, soul, archived.pk, True)
    api.get(f"memories/{twice.pk}")
    with django_assert_num_queries(0):
        access_counts.record(soul, [once.pk, twice.pk, archived.pk])
    access_counts.flush()
    access_counts.flush()
    assert [fresh(memory).accesses for memory in (once, twice)] == [1, 2]
    assert fresh(twice).importance > fresh(once).importance > 0.5
    assert fresh(archived).archived_at
    assert "accesses" not in [thread.name for thread in threading.enumerate()]


def test_a_server_counts_accesses_by_itself(installation):
    token = installation.init()["token"]
    installation.serve()
    memory = installation.api(token, "POST", "memories", json={"text": "We keep bees"}).json()["id"]
    installation.api(token, "GET", "memories/search?q=bees")
    eventually(lambda: installation.api(token, "GET", f"memories/{memory}/importance").json()["accesses"])
