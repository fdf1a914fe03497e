"""Work that must not grow with the store, counted in rows and queries."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.files import files
from identity.models import Observation
from identity.souls import recurring_observations, similar_texts, souls
from memory.forgetting import erasure, hiding, text_fields
from memory.forgetting.similar_sentences import Statements
from memory.memories import memories
from memory.models import Memory
from serving import health, observation_replies
from serving.health import content_checks, english
from tests.conftest import FILES
from tests.memory.talk import read, talk
from tests.serving.health.test_checkup import TRAIT, remember


def fill(owner, soul, count):
    remember(owner, soul, *(f"Box {number} of {count} holds tea." for number in range(count)))


def record_calls(monkeypatch, holder, name, note=lambda first, *rest: first):
    calls, real = [], getattr(holder, name)
    monkeypatch.setattr(holder, name, lambda *given: calls.append(note(*given)) or real(*given))
    return calls


def count_queries(work):
    with CaptureQueriesContext(connection) as queries:
        work()
    return len(queries)


def test_a_check_reads_only_the_memories_that_changed_and_those_that_it_lists(
    owner, agent, soul, monkeypatch
):
    remember(agent, soul, TRAIT)
    checked, counts = record_calls(monkeypatch, english, "may_be_self_knowledge"), []
    for count in (3, 300):
        fill(owner, soul, count)
        health.examine(owner, soul)
        remember(agent, soul, f"New at {count}.")
        checked.clear()
        counts.append(count_queries(lambda: health.examine(owner, soul)))
        assert checked == [f"New at {count}.", TRAIT]
    assert counts[0] == counts[1]


def test_a_check_follows_every_change_to_a_memory_that_it_has_read(owner, agent, soul):
    def found():
        return [finding.memory for finding in health.examine(owner, soul)]

    [memory] = remember(agent, soul, "Tea is at four.")
    assert found() == []
    memories.correct(agent, soul, memory.pk, TRAIT)
    assert found() == [memory.pk]
    hiding.forget(owner, soul, memory.pk)
    assert found() == []
    hiding.restore(owner, soul, soul.hidings.latest("pk").pk)
    assert found() == [memory.pk]
    erasure.erase_memory(owner, soul, memory.pk)
    assert found() == []


def test_a_new_name_makes_a_check_read_everything_again(owner, agent, soul):
    remember(agent, soul, "Wren tends to over-explain in her answers.")
    assert health.examine(owner, soul) == []
    soul.name = "Wren"
    assert health.count_findings(health.examine(owner, soul)) == 1


def test_findings_about_memories_past_the_list_are_counted(owner, agent, soul):
    stored = remember(agent, soul, *(f"{TRAIT} Case {number}." for number in range(60)))
    for _ in range(2):
        found = health.examine(owner, soul)
        assert [finding.memory for finding in found] == [memory.pk for memory in stored[:9:-1]]
        assert health.count_findings(found) == 60


def test_files_are_read_again_only_after_one_changes_even_through_another_soul(owner, soul, monkeypatch):
    other = souls.create(owner, "Wren", FILES)
    assert health.examine(owner, soul) == []
    read_files = record_calls(monkeypatch, content_checks, "check_file")
    assert (health.examine(owner, soul), read_files) == ([], [])
    files.write(owner, other, "shared/core/house.md", "[[nowhere]]", None)
    assert [finding.code for finding in health.examine(owner, soul)] == ["dangling_link"]


def test_an_observation_is_compared_with_no_more_as_they_grow(agent, soul, monkeypatch):
    compared, counts = record_calls(monkeypatch, similar_texts, "group_texts", len), []
    for count in (recurring_observations.MAX_COMPARED, 10 * recurring_observations.MAX_COMPARED):
        Observation.objects.bulk_create(
            Observation(owner_id=soul.owner_id, soul=soul, text="I hum.") for _ in range(count)
        )
        counts.append(count_queries(lambda: observation_replies.observe(agent, soul, "I skim.")))
    assert (compared, counts[0]) == ([recurring_observations.MAX_COMPARED] * 2, counts[1])


@pytest.mark.django_db(transaction=True)
def test_an_erasure_searches_the_store_before_it_takes_the_write_lock(owner, soul, monkeypatch):
    fill(owner, soul, 30)
    [memory] = remember(owner, soul, "I take lithium every morning.")
    searched = record_calls(
        monkeypatch, Statements, "find", lambda _, text, *least: (text[:3], connection.in_atomic_block)
    )
    erasure.erase_memory(owner, soul, memory.pk)
    assert (searched.count(("Box", False)), searched.count(("Box", True))) == (30, 0)


def test_an_erasure_also_finds_what_was_written_during_its_search(api, owner, soul, monkeypatch):
    [memory] = remember(owner, soul, "I take lithium every morning.")
    real, sessions = text_fields.Scan, []

    def scan_then_write(*given):
        scan = real(*given)
        remember(owner, soul, "Olive takes lithium every morning")
        sessions.append(talk(api, "Well, I take lithium every morning."))
        return scan

    monkeypatch.setattr(text_fields, "Scan", scan_then_write)
    erasure.erase_memory(owner, soul, memory.pk)
    assert read(api, sessions[0]) == ["[erased]"]
    assert not Memory.with_hidden.filter(text__contains="lithium").exists()
