from pathlib import Path

import numpy as np
import pytest
from django.apps import apps
from django.db import connection

from identity.actors import Actor
from identity.errors import Forbidden, NotFound
from memory.curation import findings
from memory.forgetting.erasure import erase_memory as erase
from memory.forgetting.traces import rewrite_file
from memory.memories import entities, links, memories
from memory.models import Embedding, Entity, Memory
from tests.memory.stories import raised, remember, tend

SECRET = 'My “friend” Quetzalbert hides it in the "attic"'


def traces(word):
    return [
        model.__name__
        for model in apps.get_models()
        if any(word in str(row).lower() for row in model._base_manager.values())
    ]


@pytest.fixture
def memory(api, owner, soul):
    """One that has been repeated, merged, linked, corrected and embedded, among others that stay."""
    remember(owner, soul, *(f"Note {n} is about Lisbon" for n in range(2)))
    body = {"text": SECRET, "source": "talk with quetzalbert"}
    folded = api.post("memories", body, Idempotency_Key="first").json()["id"]
    [kept] = remember(owner, soul, f"{SECRET} upstairs")
    tend(soul)
    findings.judge(owner, soul, findings.list_waiting(owner, soul).get(memory=folded).pk, "merge")
    api.post(f"memories/{kept.pk}/links", {"kind": "relates", "target": kept.pk - 2}, Idempotency_Key="link")
    api.post("entities", {"name": "Quetzalbert"}, Idempotency_Key="name")
    memories.correct(owner, soul, kept.pk, "It is hidden in Lisbon by Quetzalberta")
    Embedding.objects.create(
        owner=owner.user,
        soul=soul,
        memory=kept,
        passage=0,
        model="m",
        dimensions=2,
        version=1,
        vector=np.ones(2),
    )
    return kept


def test_nothing_of_an_erased_memory_is_left_in_any_table_or_index(api, owner, soul, memory):
    assert api.get("memories/search?q=Quetzalberta").json()["results"]
    assert set(traces("quetzalbert")) == {"Memory", "Correction", "Entity", "Alias", "Receipt"}
    erase(owner, soul, memory.pk)
    assert traces("quetzalbert") == []
    assert not Embedding.objects.exists()
    assert api.get("memories/search?q=Quetzalberta").json()["results"] == []
    assert (Memory.objects.count(), Entity.objects.get().name) == (2, "Lisbon")


def test_a_late_repeat_of_the_request_does_not_bring_it_back(api, owner, soul, memory):
    erase(owner, soul, memory.pk)
    repeat = api.post(
        "memories", {"text": SECRET, "source": "talk with quetzalbert"}, Idempotency_Key="first"
    )
    assert (repeat["Idempotent-Replayed"], repeat.json()["text"], Memory.objects.count()) == ("true", "", 2)


@pytest.mark.django_db(transaction=True)
def test_its_bytes_leave_the_database(owner, soul, request):
    if connection.vendor == "sqlite":
        # As on the builds of SQLite that do not have it on by default.
        connection.cursor().execute("PRAGMA secure_delete = OFF")
    memory = request.getfixturevalue("memory")
    database = Path(connection.settings_dict["NAME"])

    def stored():
        if connection.vendor != "sqlite":
            return bool(traces("quetzalbert"))
        return any(b"uetzalbert" in file.read_bytes() for file in database.parent.glob(f"{database.name}*"))

    assert stored()
    erase(owner, soul, memory.pk)
    assert rewrite_file()
    assert not stored()


def test_only_the_owner_erases(api, agent, owner, admin, outsider, soul):
    [memory] = remember(agent, soul, "a")
    for actor in (agent, Actor(owner.user, job="a job"), admin, outsider):
        with pytest.raises((Forbidden, NotFound)):
            erase(actor, soul, memory.pk)
    assert api.request("DELETE", f"memories/{memory.pk}").status_code == 405
    assert Memory.objects.exists()


def test_erasing_a_folded_memory_keeps_the_one_that_it_went_into(owner, soul):
    older, newer, finding = raised(owner, soul)
    findings.judge(owner, soul, finding.pk, "merge")
    erase(owner, soul, older.pk, chosen=[])
    assert (list(Memory.objects.all()), list(links.list_for_memory(newer))) == ([newer], [])
    assert entities.get_by_name(owner, soul, "Anna")


def test_a_folded_memory_that_is_back_in_use_is_not_erased_with_the_other(owner, soul):
    older, newer, finding = raised(owner, soul)
    findings.judge(owner, soul, finding.pk, "merge")
    remember(owner, soul, older.text)
    erase(owner, soul, newer.pk, chosen=[])
    assert list(Memory.objects.all()) == [older]
