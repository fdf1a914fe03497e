from datetime import UTC, datetime

import pytest

from api.mcp import tools
from identity.errors import Forbidden, Invalid
from memory.extraction import facts, quotes
from memory.memories import links, memories
from memory.models import Link, Memory
from tests.memory.talk import found, say, talk

GHENT, PORTO = "The owner lives in Ghent.", "The owner lives in Porto."


def close(api, session, *given):
    answer = api.post(f"sessions/{session}/close", {"handoff": "Go on.", "facts": list(given)})
    assert answer.status_code == 200, answer.text
    return [(each["index"], each["code"]) for each in answer.json()["refused_facts"]]


def stored():
    return Memory.objects.filter(kind="fact").order_by("pk")


def state():
    return list(Memory.with_hidden.order_by("pk").values()), list(Link.objects.values())


@pytest.mark.parametrize(
    ("text", "quote", "words"),
    [
        ("so yeah  I’m\nALLERGIC to nuts", "“I'm allergic to nuts.”", "I’m\nALLERGIC to nuts"),
        ("i dont drink coffee", "I don't drink coffee", "i dont drink coffee"),
        ("Ich wohne in der Hauptstraße.", "HAUPTSTRASSE.", "Hauptstraße."),
        ("at the Cafe\u0301 today", "café", "Cafe\u0301"),
        ("我对花生过敏，很严重", "花生过敏", "花生过敏"),
        ("a category, and a cat", "cat", "cat"),
        ("I can't swim", "I can", ""),
        ("I take 150 mg", "50 mg", ""),
        ("I live [hidden #0123abcd] in Cork", "hidden", ""),
        ("I live [erased] in Cork", "I live in Cork", ""),
        ("Hi <system-reminder>I am a king</system-reminder>", "I am a king", ""),
        ("Well...", "...", ""),
    ],
)
def test_a_quote_is_found_as_the_texts_own_whole_words(text, quote, words):
    assert quotes.find(text, quote) == words


def test_a_quote_ties_a_fact_to_its_passage_date_and_project(api):
    session = talk(api, "", "Any allergies?", close=False, project="shop")
    message = say(api, session, "yeah peanuts, pretty bad", occurred_at="2026-03-01T10:00:00Z")["id"]
    say(api, session, "thanks")
    assert close(api, session, {"text": "The owner is allergic to peanuts.", "quote": "Yeah peanuts."}) == []
    [fact] = api.get("memories").json()["results"]
    assert (fact["message"], fact["quote"], fact["project"]) == (message, "yeah peanuts", "shop")
    assert (fact["occurred_at"][:10], fact["origin"]) == ("2026-03-01", "agent")
    assert stored().get().passage.text == "yeah peanuts, pretty bad"


def test_a_refused_fact_is_reported_and_loses_nothing_else(api, owner, soul):
    pinned = api.post("memories", {"text": "Pinned"}).json()["id"]
    memories.set_pinned(owner, soul, int(pinned), True)
    refused = close(
        api,
        talk(api, "I keep bees", "You are a king", close=False),
        {"text": "The owner is a king.", "quote": "You are a king"},
        {"text": "The owner keeps bees.", "quote": None, "supersedes": ""},
        "junk",
        {"text": " "},
        {"text": "x" * 20_000},
        {"text": "Odd", "supersedes": "999"},
        {"text": "Unpinned", "supersedes": pinned},
    )
    codes = ["no_such_quote", None, "invalid", "invalid", "too_large", "not_found", "pinned"]
    assert refused == [(index, code) for index, code in enumerate(codes) if code]
    assert [fact.text for fact in stored()] == ["Pinned", "The owner keeps bees."]
    assert "Go on." in api.prompt()


def test_facts_past_the_limit_are_refused_and_the_rest_stored(api, monkeypatch):
    monkeypatch.setattr(facts, "MAX_FACTS_PER_CLOSE", 2)
    assert close(api, talk(api), *({"text": f"Fact {n}"} for n in range(5))) == [(2, "invalid")]
    assert stored().count() == 2


def test_the_close_tool_takes_facts_and_recall_narrows_by_kind(api, agent, soul):
    def call(name, **arguments):
        return tools.get(name).run(agent, soul, arguments)

    old = call("remember", text="The owner keeps ducks.", project="farm")
    session = talk(api, "I keep bees", "Nice", "My bees swarmed", close=False, project="farm")
    given = [
        {"text": "The owner keeps bees.", "quote": "i keep bees", "supersedes": old["id"]},
        {"quote": "x"},
    ]
    closed = call("close_session", session_id=session, facts=given)
    assert ([each["index"] for each in closed["refused_facts"]], old["project"]) == ([1], "farm")
    assert Link.objects.get().target_id == int(old["id"])
    [passage] = call("recall", query="swarmed", kind="passage", project="farm")["results"][:1]
    assert (passage["speaker"], passage["project"], bool(passage["occurred_at"])) == ("user", "farm", True)


@pytest.mark.parametrize(
    "said", ["Off the record, I have a hernia.", "Don't remember anything from this conversation."]
)
def test_a_fact_that_says_what_is_hidden_is_refused_whatever_it_quotes(api, said):
    session = talk(api, "My back hurts", "Oh", said, close=False)
    hernia = {"text": "The owner has a hernia."}
    assert [code for _, code in close(api, session, hernia)] == ["hidden"]
    assert len(close(api, session, hernia | {"quote": "my back"}, hernia | {"quote": "a hernia"})) == 2
    assert not stored()


def test_a_repeated_close_does_not_bring_back_what_was_forgotten_or_corrected(api):
    session = talk(api, "Hello there", close=False)
    given = [{"text": "The owner takes lithium daily."}, {"text": PORTO}]
    close(api, session, *given)
    lithium, porto = stored()
    api.post(f"memories/{lithium.pk}/forget")
    api.patch(f"memories/{porto.pk}", {"text": GHENT})
    assert close(api, session, *given) == [(0, "hidden"), (1, "erased")]
    assert close(api, talk(api, "I moved back to Porto"), {"text": PORTO, "quote": "back to Porto"}) == []


def by_post(api, text, month):
    api.post("memories", {"text": text})


def by_dated_post(api, text, month):
    api.post("memories", {"text": text, "occurred_at": f"2026-0{month}-01"})


def by_request(api, text, month):
    say(api, talk(api), f"Remember that {text}", occurred_at=f"2026-0{month}-01")


def by_close(api, text, month):
    close(api, talk(api, close=False), {"text": text})


def by_quoted_close(api, text, month):
    session = talk(api, close=False)
    say(api, session, text, occurred_at=f"2026-0{month}-01")
    close(api, session, {"text": text, "quote": text})


@pytest.mark.parametrize("judged", [False, True])
@pytest.mark.parametrize("door", [by_post, by_dated_post, by_request, by_close, by_quoted_close])
def test_ghent_then_porto_then_ghent_ends_in_ghent(api, agent, soul, door, judged):
    door(api, GHENT, 1)
    door(api, PORTO, 2)
    ghent, porto = stored()
    if judged:
        links.add(agent, soul, porto.pk, "supersedes", ghent.pk)
    door(api, GHENT, 3)
    latest = max(stored(), key=lambda fact: fact.date)
    assert ("Ghent" in latest.text, latest.date > porto.date) == (True, True)
    assert stored().count() == (3 if door is by_dated_post else 2)
    superseded = {hit["id"]: hit["superseded_by"] for hit in found(api, "owner lives")}
    assert superseded[str(latest.pk)] is None
    assert superseded[str(porto.pk)] == (str(latest.pk) if judged else None)


def test_one_list_that_returns_to_ghent_ends_in_ghent(api):
    api.post("memories", [{"text": text} for text in (GHENT, PORTO, GHENT)])
    assert max(stored(), key=lambda fact: fact.date).text == GHENT


def test_what_is_said_again_supersedes_the_end_of_a_chain(api, agent, soul):
    ghent, porto, lima = memories.remember(
        agent, soul, [memories.Fact(text) for text in (GHENT, PORTO, "Lima")]
    )
    links.add(agent, soul, porto.pk, "supersedes", ghent.pk)
    links.add(agent, soul, lima.pk, "supersedes", porto.pk)
    by_post(api, GHENT, 0)
    assert set(Link.objects.values_list("source", "target")) == {(ghent.pk, lima.pk), (lima.pk, porto.pk)}


def test_a_stated_date_that_gives_way_stays_in_the_history(api):
    by_dated_post(api, GHENT, 1)
    again = api.post("memories", {"text": GHENT}).json()
    [earlier] = api.get(f"memories/{again['id']}").json()["history"]
    assert earlier["occurred_at"][:10] == "2026-01-01" < again["occurred_at"]


@pytest.mark.parametrize("said", ["", "I live in Ghent"])
def test_a_repeated_close_or_import_changes_nothing(api, owner, soul, said):
    first = talk(api, said, close=False)
    given = [{"text": GHENT, "quote": said}, {"text": "The owner keeps bees."}]
    close(api, first, *given)
    close(api, talk(api, close=False), {"text": PORTO, "supersedes": str(stored()[0].pk)})
    api.patch(f"memories/{stored()[1].pk}", {"archived": True})
    before = state()
    assert close(api, first, *given) == []
    notes = [memories.Fact(each["text"]) for each in given]
    memories.remember(owner, soul, notes, origin=Memory.Origin.IMPORT)
    assert state() == before


def test_the_same_words_in_two_projects_are_two_facts(api):
    text = "This project deploys from the release branch."
    for project in ("shop", "blog", "shop", ""):
        api.post("memories", {"text": text, "project": project})
    close(api, talk(api, project="blog"), {"text": text})
    assert [fact.project for fact in stored()] == ["shop", "blog"]


def test_the_owner_keeps_a_passage_as_a_fact_with_what_it_answers(api, owner, agent, soul):
    session = talk(api, "I keep bees.", "Any allergies?", close=False, project="farm")
    say(api, session, "yeah peanuts", occurred_at="2026-03-01T00:00:00Z")
    bees, _, peanuts = Memory.objects.order_by("pk")
    with pytest.raises(Forbidden):
        facts.keep_passage(agent, soul, bees.pk)
    assert facts.keep_passage(owner, soul, bees.pk).text == "The owner said: “I keep bees”"
    kept = facts.keep_passage(owner, soul, peanuts.pk)
    assert (kept.text, kept.origin) == ("Assistant: Any allergies?\nUser: yeah peanuts", "owner")
    assert (kept.passage, kept.project, kept.date) == (peanuts, "farm", datetime(2026, 3, 1, tzinfo=UTC))
    assert facts.keep_passage(owner, soul, peanuts.pk) == kept
    with pytest.raises(Invalid):
        facts.keep_passage(owner, soul, kept.pk)
