import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.errors import Conflict, Forbidden
from memory.extraction import names
from memory.memories import entities, memories
from memory.models import Entity
from tests.memory.stories import remember


def mentioned(memory):
    return [entity.name for entity in entities.list_for_memory(memory)]


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("I met Anna Smith in New York on Monday.", ["Anna Smith", "New York"]),
        ("Anna lives near Ben, Carla and Dr. Okafor", ["Anna", "Ben", "Carla", "Okafor"]),
        ("Coffee is best black. Don't add milk! Running helps", []),
        ("Family's the best. Recently adopted a dog. Emily likes it", ["Emily"]),
        ("Visited Lisbon. The Louvre was shut", ["Lisbon", "Louvre"]),
        ("Maya's cat adores O'Brien and Jean-Luc", ["Maya", "O'Brien", "Jean-Luc"]),
        ("Sam: Hey Jo! Thanks, that helped", ["Sam", "Jo"]),
        ("Вчера я видел Ивана в Москве", ["Ивана", "Москве"]),
        ("NASA is hiring. 我在Google工作", ["NASA", "Google"]),
        ("PLEASE STOP SENDING LONG WEEKLY STATUS REPORTS", []),
    ],
)
def test_names_are_found_by_their_capitals(text, sure):
    assert [name.text for name in names.find(text) if name.sure] == sure


def test_a_word_that_opens_a_sentence_becomes_an_entity_once_it_proves_a_name(agent, soul):
    first, coffee = remember(agent, soul, "Pixel is a cat", "Coffee is best black")
    assert not entities.list_entities(agent, soul)
    assert entities.find_named_in(soul, "pixel") == []
    remember(agent, soul, "The vet saw Pixel")
    assert (mentioned(first), mentioned(coffee)) == (["Pixel"], [])


def test_a_known_name_is_found_in_any_case_and_as_a_whole_word(agent, soul, django_assert_num_queries):
    found = remember(agent, soul, "We saw Zoë", "told ZOE", "zoetrope")
    assert [mentioned(memory) for memory in found] == [["Zoë"], ["Zoë"], []]
    with django_assert_num_queries(1):
        assert len(entities.find_named_in(soul, "where is zoe's bike?")) == 1


@pytest.mark.parametrize(
    ("alias", "text"),
    [
        ("小明", "周末和小明去爬山"),
        ("민수", "민수는 서울에 산다"),
        ("Миша", "звонил миша"),
        ("मीरा", "मीरा आई"),
    ],
)
def test_an_alias_in_any_script_finds_earlier_and_later_mentions(api, agent, soul, alias, text):
    remember(agent, soul, text, "We saw Mike")
    entity = api.get("entities?q=mik").json()["results"][0]["id"]
    assert api.post(f"entities/{entity}/aliases", {"name": alias}).json()["memories"] == 2
    remember(agent, soul, f"{text}!")
    assert len(api.get(f"entities/{entity}/memories").json()["results"]) == 3
    assert entities.find_named_in(soul, text) == [int(entity)]


def test_an_alias_that_names_another_entity_joins_them_until_it_is_split_off(owner, soul):
    found = remember(owner, soul, "We saw Robert", "We saw Bob", "We call Robert, or Bob")
    robert = entities.add_alias(owner, soul, entities.get_by_name(owner, soul, "robert").pk, "bob")
    assert [mentioned(memory) for memory in found] == [["Robert"]] * 3
    entities.split_off(owner, soul, robert.pk, robert.aliases.get(key="bob").pk)
    assert [mentioned(memory) for memory in found] == [["Robert"], ["Bob"], ["Bob", "Robert"]]


def test_a_correction_moves_the_mentions(agent, soul):
    [memory] = remember(agent, soul, "We live in Lisbon")
    memories.correct(agent, soul, memory.pk, "We live in Porto")
    assert mentioned(memory) == [entity.name for entity in Entity.objects.all()] == ["Porto"]


def test_only_the_owner_renames_and_the_old_name_still_counts(owner, agent, soul):
    remember(agent, soul, "We saw Bob")
    bob = entities.get_by_name(owner, soul, "Bob")
    with pytest.raises(Forbidden):
        entities.rename(agent, soul, bob.pk, "Robert")
    entities.rename(owner, soul, bob.pk, "Robert")
    assert mentioned(*remember(agent, soul, "bob again")) == ["Robert"]


def test_a_dismissed_entity_stays_away_until_the_owner_brings_it_back(owner, agent, soul):
    [first] = remember(agent, soul, "We had Fun")
    fun = entities.get_by_name(owner, soul, "Fun")
    entities.set_dismissed(owner, soul, fun.pk, True)
    memories.correct(agent, soul, first.pk, "We had none")
    [later] = remember(agent, soul, "It was such Fun")
    assert mentioned(later) == entities.find_named_in(soul, "fun") == []
    with pytest.raises(Conflict):
        entities.add(agent, soul, "fun")
    entities.set_dismissed(owner, soul, fun.pk, False)
    assert mentioned(later) == ["Fun"]


@pytest.mark.parametrize("name", ["", "?!", "a\x00b", "x" * 201, "明" * 150])
def test_a_name_that_cannot_be_looked_for_is_refused(api, name):
    assert api.post("entities", {"name": name}).status_code == 400


def test_a_write_of_many_memories_takes_no_more_queries_than_one(agent, soul):
    remember(agent, soul, "first")
    counts = []
    # Past about 35 rows, SQLite's limit on variables splits an INSERT.
    for size in (1, 30):
        with CaptureQueriesContext(connection) as queries:
            remember(agent, soul, *(f"We met Guest{size}x{n} in Town{size}" for n in range(size)))
        counts.append(len(queries))
    assert counts[0] == counts[1]
