"""Facts and passages in one ranking."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from api.rest.search import Hit, describe_hit
from memory.memories import links
from memory.search import embedding, find_similar, index
from tests.memory.talk import found, say, talk


def texts(api, query, **filters):
    return [row["text"] for row in found(api, query, **filters)]


def say_on(api, when, text):
    say(api, talk(api, close=False), text, occurred_at=when.isoformat())


def close_with(api, said, **fact):
    session = talk(api, said, close=False)
    assert api.post(f"sessions/{session}/close", {"facts": [fact]}).json()["refused_facts"] == []


def test_a_kind_narrows_a_search(api):
    api.post("memories", {"text": "Olive drinks tea"})
    talk(api, "The tea was cold")
    assert [texts(api, "tea", kind=kind) for kind in ("fact", "passage")] == [
        ["Olive drinks tea"],
        ["The tea was cold"],
    ]
    assert len(texts(api, "tea", kind="")) == api.get("status").json()["memories"] == 2
    assert api.get("memories/search?q=tea&kind=rumour").status_code == 400


def test_the_current_projects_memories_rank_first_and_the_others_are_still_found(api):
    talk(api, "This project deploys from the release branch", project="shop")
    talk(api, "We deploy it from main, with no other branch in between", project="blog")
    for project, other in (("shop", "blog"), ("blog", "shop")):
        hits = found(api, "which branch does this project deploy from?", project=project)
        assert [row["project"] for row in hits] == [project, other]


def test_the_users_words_rank_above_the_assistants_unless_it_is_asked_about(api):
    talk(api, "I need a good novel for the flight", "A novel for the flight: I recommend Piranesi.")
    assert found(api, "novel for the flight")[0]["speaker"] == "user"
    assert found(api, "what novel did you recommend?")[0]["speaker"] == "assistant"


def test_a_short_answer_is_found_by_its_question(api):
    talk(api, "Book us a table", "Any allergies?", "yeah peanuts, pretty bad")
    answer = "Assistant: Any allergies?\nUser: yeah peanuts, pretty bad"
    assert answer in texts(api, "allergies")[:2]
    assert answer in texts(api, "what am I allergic to?")[:2]


def test_a_pasted_letter_is_found_by_the_words_that_handed_it_over(api):
    session = talk(api, "Got this from my tenant", close=False)
    say(api, session, "Dear Sir, the boiler has failed again and I shall withhold the rent.")
    assert any("boiler" in text for text in texts(api, "tenant"))


def test_a_long_message_takes_one_place(api):
    talk(api, "The ferry was late again this year. " * 40)
    assert len(found(api, "ferry")) == 1


def test_a_fact_takes_the_place_of_the_passage_that_it_came_from(api):
    close_with(
        api, "my sister anna lives in lisbon", text="Anna lives in Lisbon", quote="anna lives in lisbon"
    )
    [hit] = found(api, "anna lisbon", explain=True)
    [passage] = found(api, "anna lisbon", kind="passage")
    assert (hit["kind"], hit["message"]) == ("fact", passage["message"])
    assert sum(hit["why"].values()) == pytest.approx(hit["score"], rel=1e-4)


def test_a_passage_keeps_its_place_for_what_its_fact_left_out(api):
    close_with(
        api, "anna lives in lisbon and breeds canaries", text="Anna lives in Lisbon", quote="anna lives"
    )
    assert [row["kind"] for row in found(api, "does anna have canaries?")] == ["passage"]


def test_the_words_of_a_superseded_fact_rank_below_its_successor(api, shelf, owner, soul):
    close_with(api, "my flat in ghent is tiny", text="Olive lives there", quote="my flat in ghent")
    old = soul.memories.get(kind="fact")
    [new] = shelf.add("Olive moved to Porto")
    links.add(owner, soul, new.pk, "supersedes", old.pk)
    hits = found(api, "flat in ghent")
    assert [(row["kind"], row["superseded_by"]) for row in hits] == [("fact", None), ("passage", str(new.pk))]


def test_hidden_words_are_found_neither_as_text_nor_as_context(api):
    talk(api, "Is lithium safe?", "Mostly.")
    [passage] = [row for row in found(api, "lithium") if row["speaker"] == "user"]
    api.post(f"memories/{passage['id']}/forget", {})
    assert (found(api, "lithium"), found(api, "hidden")) == ([], [])


def test_curation_is_given_no_passage_as_like_a_fact(api, shelf, soul):
    talk(api, "Olive likes green tea")
    [fact] = shelf.add("Olive likes green tea")
    assert find_similar(soul, [fact], limit=5) == {fact.pk: []}


def test_nothing_is_found_when_nothing_bears(api, shelf, real_model):
    shelf.add("My manager is Petra", "The car needs new tyres", "Olive is allergic to peanuts")
    talk(api, "hi", "Hello! How can I help?", "lol ok thanks")
    shelf.embed()
    assert (texts(api, "xyzzy quux"), texts(api, "quantum chromodynamics")) == ([], [])
    assert texts(api, "who is the boss?")[0] == "My manager is Petra"


def test_tomorrow_is_the_day_after_it_was_said(api, shelf, soul, real_model):
    now, tomorrow = timezone.now(), soul.owner.today + timedelta(days=1)
    say_on(api, now - timedelta(days=200), "The plumber comes tomorrow")
    say_on(api, now - timedelta(days=20), f"Dentist on {tomorrow:%d %B}")
    say_on(api, now, "The soup needs salt")
    shelf.embed()
    plans = texts(api, "What do I have on tomorrow?")
    assert (plans[0][:7], "The plumber comes tomorrow" in plans) == ("Dentist", False)
    assert "The plumber comes tomorrow" in texts(api, "Is the plumber coming tomorrow?")


def test_the_rest_of_a_long_answer_awaits_no_vector_and_is_found_by_keyword(
    api, shelf, soul, use_model, monkeypatch
):
    use_model()
    talk(api, "Tell me of owls", "Owls hunt at night. " * 150 + "Some eat voles.")
    shelf.embed()
    assert (soul.embeddings.count(), shelf.search("voles").notice) == (2, "")
    assert any(text.endswith("voles.") for text in texts(api, "voles"))
    soul.memories.filter(speaker="assistant").earliest("pk").delete()
    monkeypatch.setattr(index, "_cache", index._IndexCache())
    assert shelf.search("voles").notice == ""


def test_a_short_answer_is_embedded_after_its_question():
    assert embedding.list_chunks("yeah peanuts", "user", "Booked. Any allergies?", False) == [
        "Any allergies? yeah peanuts"
    ]


@pytest.mark.parametrize("zone", [ZoneInfo("UTC"), ZoneInfo("Asia/Kolkata")])
def test_a_hit_is_written_as_its_schema_says(api, shelf, owner, soul, zone):
    talk(api, "More tea", project="shop")
    old, new = shelf.add("Green tea", "Black tea")
    links.add(owner, soul, new.pk, "supersedes", old.pk)
    hits = shelf.search("tea", explain=True).hits
    with timezone.override(zone):
        assert len(hits) == 3 and [describe_hit(hit, zone) for hit in hits] == Hit(hits, many=True).data


@pytest.mark.parametrize(
    ("earlier", "later", "query"),
    [
        ("I live in Cork", "I moved to Galway", "Where do I live?"),
        ("My dose of sertraline is 50 mg", "The doctor raised my sertraline to 100 mg", "my sertraline dose"),
    ],
)
def test_a_later_memory_on_the_subject_comes_ahead_of_the_earlier(
    api, shelf, real_model, earlier, later, query
):
    now = timezone.now()
    say_on(api, now - timedelta(days=300), earlier)
    say_on(api, now - timedelta(days=30), later)
    say_on(api, now, "The soup needs salt")
    shelf.embed()
    hits = found(api, query, explain=True)
    assert [row["text"] for row in hits[:2]] == [later, earlier]
    assert sum(hits[0]["why"].values()) == pytest.approx(hits[0]["score"], rel=1e-4)
    assert texts(api, query, limit=1) == [later]
