from datetime import UTC, date, datetime

import pytest

from memory.memories import entities, links, memories
from memory.models import Memory
from memory.search import Filters, find_similar, periods

CHORES = [f"Chore {n} is to water plant {n}" for n in range(20)]


def day(month, number):
    return datetime(2023, month, number, 12, tzinfo=UTC)


def test_a_memory_is_found_by_its_meaning(shelf, real_model):
    shelf.add("Olive is allergic to peanuts", "The car needs new tyres", "Olive's sister lives in Porto")
    shelf.embed()
    found = shelf.search("which food makes her ill?", explain=True)
    best = found.hits[0]
    assert (best.memory.text, "keywords" in best.why, found.notice) == (
        "Olive is allergic to peanuts",
        False,
        "",
    )
    assert best.why["meaning"] > found.hits[1].why["meaning"]


def test_an_exact_match_comes_before_a_conversation_full_of_near_ones(shelf, real_model):
    shelf.add(*(f"Was the red bicycle number {n} sold?" for n in range(12)), source="shop")
    shelf.add("the red bicycle lock")
    shelf.embed()
    assert shelf.find("the red bicycle lock")[0] == "the red bicycle lock"


def test_the_answer_to_a_matching_question_is_lifted_but_only_within_its_source(shelf):
    shelf.add("Ann: Where did you go on holiday?", source="monday")
    shelf.add("Ben: Pass the salt.", source="tuesday")
    shelf.add("Ben: To Crete.", source="monday")
    shelf.add("Ben: It rains.", source="tuesday")
    assert set(shelf.find("Ben holiday")[:2]) == {"Ann: Where did you go on holiday?", "Ben: To Crete."}


def test_a_memory_that_opens_with_the_person_asked_about_comes_first(shelf):
    shelf.add("Ann paints, says Ben", "Ben paints, says Ann")
    assert [shelf.find(f"what does {name} paint?")[0][:3] for name in ("ann", "Ben")] == ["Ann", "Ben"]


def test_a_date_in_the_query_favours_memories_of_that_time(shelf):
    for month in (3, 5, 8):
        shelf.add(f"Dinner at table {month}00", occurred_at=day(month, 10))
    assert shelf.find("dinner in May")[0] == "Dinner at table 500"
    assert shelf.find("What happened on 9 March, 2023?") == ["Dinner at table 300"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("on May 3rd, 2021", [("2021-05-03", "2021-05-03")]),
        ("the 3rd of Sept", [("2023-09-03", "2023-09-03")]),
        ("2024-02", [("2024-02-01", "2024-02-29")]),
        ("2022年5月4日", [("2022-05-04", "2022-05-04")]),
        ("in 2020", [("2020-01-01", "2020-12-31")]),
        ("last week", [("2023-12-25", "2023-12-31")]),
        ("last month", [("2023-12-01", "2023-12-31")]),
        ("the last week of June 2022", [("2022-06-01", "2022-06-30")]),
        ("may I march on 31 February 2023, 2023-99-99 or port 120234", []),
    ],
)
def test_periods_are_read_from_a_query(query, expected):
    found = periods.find_in_query(query, date(2024, 1, 3), range(2023, 2024))
    assert [(str(first), str(last)) for first, last in found] == expected


def test_dates_at_the_ends_of_the_calendar_break_nothing(shelf):
    shelf.add("The first feast", occurred_at=datetime(2, 1, 1, tzinfo=UTC))
    shelf.add("The final feast", occurred_at=datetime(9998, 12, 31, tzinfo=UTC))
    assert len(shelf.find("feast in January")) == 2


def test_an_entity_is_found_under_its_other_names(shelf, owner, soul):
    shelf.add("Lunch with Robert Smith went well", "Lunch with Robert Jones went well")
    entities.add_alias(owner, soul, entities.add(owner, soul, "Robert Smith").pk, "Bobby")
    [hit] = shelf.search("bobby", explain=True).hits
    assert (hit.memory.text, "entities" in hit.why) == ("Lunch with Robert Smith went well", True)


def test_a_superseded_memory_ranks_below_its_successors_which_are_brought_in(shelf, owner, soul):
    first, second, third = shelf.add("I live in Lisbon", "Moved to Porto", "Settled near Faro")
    links.add(owner, soul, second.pk, "supersedes", first.pk)
    links.add(owner, soul, third.pk, "supersedes", second.pk)
    hits = shelf.search("live in Lisbon", explain=True).hits
    assert [(hit.memory, hit.superseded_by) for hit in hits] == [
        (third, None),
        (second, third.pk),
        (first, second.pk),
    ]
    assert hits[0].score > hits[1].score > hits[2].score
    assert [sum(hit.why.values()) for hit in hits] == pytest.approx([hit.score for hit in hits], rel=1e-4)
    assert shelf.find("live in Lisbon", limit=1) == [third.text]


def test_a_successor_outside_the_filter_stays_out_and_its_predecessor_is_still_marked(shelf, owner, soul):
    [old], [new] = shelf.add("I live in Lisbon", source="old"), shelf.add("Moved to Porto", source="new")
    links.add(owner, soul, new.pk, "supersedes", old.pk)
    [hit] = shelf.search("Lisbon", filters=Filters(source="old")).hits
    assert (hit.memory, hit.superseded_by, hit.score > 0) == (old, new.pk, True)


def test_archived_memories_are_found_lower_down_however_many_they_are(shelf, owner, soul):
    in_use, *others = shelf.add(*CHORES)
    for memory in others:
        memories.set_archived(owner, soul, memory.pk, True)
    assert shelf.find("water", limit=2)[0] == in_use.text
    assert shelf.find("water", limit=2, filters=Filters(archived=False)) == [in_use.text]
    assert set(shelf.find("water", limit=50, filters=Filters(archived=True))) == set(CHORES[1:])


def test_importance_breaks_a_tie_and_no_more(shelf):
    important, _ = shelf.add("green tea", "black tea")
    Memory.objects.filter(pk=important.pk).update(importance=1)
    assert (shelf.find("tea")[0], shelf.find("black tea")[0]) == ("green tea", "black tea")


def test_the_tail_of_a_long_memory_is_found_by_keyword_and_by_meaning(shelf, real_model):
    long = (
        "The committee noted the minutes and adjourned. " * 330
        + "\n\n"
        + "My dog Biscuit barks at night. " * 20
    )
    shelf.add(long + "Code zq81.", *CHORES)
    shelf.embed()
    assert [shelf.find(query)[0][:13] for query in ("zq81", "a noisy puppy")] == ["The committee"] * 2


def test_a_memory_that_awaits_embedding_competes_fairly(shelf, real_model):
    shelf.add("The gym locker is by the door", "The door code is 1234", *CHORES)
    shelf.embed()
    shelf.add("My locker code is 7781")
    found = shelf.search("what is my locker code?")
    assert (found.hits[0].memory.text, found.notice[:7]) == ("My locker code is 7781", "1 of 23")


@pytest.mark.parametrize("embedder", ["off", "on"])
def test_like_memories_are_paired_and_unknown_scripts_do_not_all_look_alike(shelf, soul, embedder, request):
    tea, twin, _, hike, _ = stored = shelf.add(
        "Olive likes green tea", "Olive really likes green tea", "Taxes are due", "周末爬山", "给猫喂药"
    )
    if embedder == "on":
        request.getfixturevalue("real_model")
        shelf.embed()
    nearest = find_similar(soul, stored, limit=1)
    [(other, likeness)] = nearest[tea.pk]
    assert (other, 0.7 < likeness <= 1, nearest[hike.pk]) == (twin.pk, True, [])
