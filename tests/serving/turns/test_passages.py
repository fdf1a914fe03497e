"""Turns over what was said in earlier sessions."""

from datetime import timedelta

import pytest
from django.utils import timezone

from memory.memories import links
from memory.models import Link, Memory
from serving.turns.passages import is_informative
from tests.memory.talk import say, talk
from textlib.length import count_utf16_units

JANUARY, MARCH, NOVEMBER = (f"2025-{month}-12T12:00:00Z" for month in ("01", "03", "11"))


class Agent:
    def __init__(self, api, embed):
        self.api, self.embed = api, embed

    def hear(self, text, occurred_at=None, **session):
        """In a session of its own. Returns the ids of the session and the message."""
        session_id = talk(self.api, close=False, **session)
        message = say(self.api, session_id, text, **({"occurred_at": occurred_at} if occurred_at else {}))
        return session_id, message["id"]

    def ask(self, message, session_id=None, reply="I could not say.", **session):
        self.embed()
        route = f"sessions/{session_id or talk(self.api, close=False, **session)}/turns"
        turn = self.api.post(route, {"message": message}).json()
        self.api.post(f"{route}/{turn['id']}/finish", {"reply": reply})
        self.memories, self.context = turn["memories"], turn["context"]
        return [memory["text"] for memory in self.memories]


@pytest.fixture(params=["keywords", "embedder"])
def juno(request, api, shelf):
    if request.param == "keywords":
        return Agent(api, lambda: None)
    request.getfixturevalue("real_model")
    return Agent(api, shelf.embed)


def test_a_passage_is_a_dated_quotation_with_its_speaker_project_and_place(juno, api):
    session, message = juno.hear("My manager is Petra", MARCH, project="acme")
    assert juno.ask("who is my manager?") == ["My manager is Petra"]
    [memory] = juno.memories
    assert [memory[name] for name in ("kind", "message", "speaker", "project")] == [
        "passage",
        message,
        "user",
        "acme",
    ]
    assert 'said by the user on 2025-03-12, in the project "acme":\n> My manager is Petra\n' in juno.context
    assert f"`GET {(around := f'sessions/{session}/messages?around={message}')}`" in juno.context
    assert "Petra" in api.get(around).text


def test_a_short_answer_comes_with_its_question(juno, api):
    talk(api, "", "Any allergies?", "yeah peanuts, pretty bad")
    assert juno.ask("what am I allergic to?") == ["Assistant: Any allergies?\nUser: yeah peanuts, pretty bad"]


def test_a_second_allergy_surfaces_though_it_is_misspelt(juno, api):
    talk(api, "", "Any allergies?", "yeah peanuts, pretty bad")
    talk(api, "im alergic to penicillin")
    surfaced = " ".join(juno.ask("Do I have any allergies?"))
    assert "peanuts" in surfaced
    assert "penicillin" in surfaced


@pytest.mark.parametrize(
    "message",
    [
        "why does my package manager hang?",
        "Which window manager do I use?",
        "my password manager is broken",
        "xyzzy quux",
    ],
)
def test_one_shared_word_is_not_enough(juno, message):
    juno.hear("My manager is Petra")
    assert juno.ask(message) == []


def test_other_languages_are_answered_and_left_alone(juno):
    juno.hear(sister := "Meine Schwester wohnt in Hamburg")
    juno.hear("Ich bin allergisch gegen Haselnüsse")
    assert juno.ask("Wo wohnt meine Schwester?") == [sister]
    assert juno.ask("Warum hängt mein Paketmanager?") == []
    assert juno.ask("Wie funktioniert ein Kühlschrank?") == []


def test_what_the_agent_still_has_does_not_surface_until_a_close(juno, api):
    session, _ = juno.hear("My manager is Petra")
    assert juno.ask("who is my manager?", session) == []
    api.post(f"sessions/{session}/close", {})
    assert juno.ask("who is my manager?", session) == ["My manager is Petra"]


def test_earlier_questions_and_empty_replies_do_not_crowd_out_the_answer(juno):
    juno.hear("My manager is Petra")
    for number in range(14):
        assert juno.ask(f"Who is my manager{'?' * number}") == ["My manager is Petra"]
    assert juno.ask("write a SQL query to find duplicate rows") == []
    assert juno.ask("How do I find duplicate rows with a SQL query?") == []


@pytest.mark.parametrize(
    ("text", "telling"),
    [
        ("how do I exit vim", False),
        ("Thanks! And her husband?", False),
        ("Please explain monads.", False),
        ("Wo wohne ich?", False),
        ("When I was ten we lived in Cork.", True),
        ("Did my first marathon today", True),
        ("I'm coeliac, what can I eat here?", True),
        ("What can I eat, given that I am coeliac?", True),
        ("Write a card for my sister Ines", True),
        ("Use tabs, not spaces", True),
    ],
)
def test_a_passage_is_worth_showing_if_it_does_more_than_ask(text, telling):
    assert is_informative(text) is telling


def test_the_assistants_words_surface_when_it_is_asked_for_them(juno, api):
    talk(api, "Which novel should I take on the flight?", "Try Piranesi, it is short.")
    [text] = juno.ask("What novel did you suggest for my flight?")
    assert "Piranesi" in text
    assert "said by the assistant" in juno.context


def test_repeats_and_the_assistants_echoes_do_not_crowd_out_a_fact(juno, api, shelf):
    [fact] = shelf.add("The owner's greyhound Biscuit takes thyroid tablets.")
    for number in range(6):
        talk(api, "I'm walking my greyhound Biscuit", f"Your greyhound Biscuit will enjoy walk {number}.")
    surfaced = juno.ask("Tell me about my greyhound Biscuit")
    assert fact.text in surfaced
    assert len(surfaced) <= 3


def test_a_fact_and_its_passage_take_one_place(juno, api):
    session, message = juno.hear("My manager is Petra")
    fact = {"text": "The owner's manager is Petra.", "quote": "My manager is Petra"}
    api.post(f"sessions/{session}/close", {"facts": [fact]})
    assert juno.ask("who is my manager?") == [fact["text"]]
    assert juno.memories[0]["message"] == message


def test_the_sessions_project_is_first(juno):
    said = {
        name: f"This project deploys from the {branch} branch"
        for name, branch in (("a", "release"), ("b", "main"))
    }
    for project, text in said.items():
        juno.hear(text, project=project)
    for project, text in said.items():
        assert juno.ask("Which branch do we deploy from?", project=project)[0] == text
        assert "may update" not in juno.context


def test_follow_ups_work_over_passages(juno, api):
    juno.hear(sister := "My sister Ines lives in Porto")
    juno.hear(husband := "Ines is married to Duarte, who builds boats")
    juno.hear("I drive a Skoda")
    session = talk(api, close=False)
    assert juno.ask("Where does my sister live?", session, "In Porto.")[0] == sister
    assert juno.ask("tell me more", session)[0] == sister
    assert juno.ask("and her husband?", session)[0] == husband


def test_marks_for_hidden_words_match_nothing(juno, api):
    juno.hear("The gate is green. Off the record, the key is under the pot.")
    assert juno.ask("What have I hidden?") == juno.ask("[erased] [hidden #0123abcd]") == []


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        ("I live in Cork", "I moved to Galway", "Where do I live?"),
        (
            "I take 50 mg of sertraline",
            "the doctor upped my sertraline to 100",
            "What is my sertraline dose?",
        ),
        ("I work at Deloitte", "I started at Revolut", "Where do I work?"),
        (
            "The grant report is due on 3 May",
            "They pushed the report to June",
            "When is the grant report due?",
        ),
    ],
)
def test_a_later_memory_on_the_subject_comes_first_and_is_said_to_be_later(juno, earlier, later, question):
    # Stored in the other order, as an import may do.
    juno.hear(later, NOVEMBER)
    juno.hear(earlier, JANUARY)
    juno.hear("I bought a new kettle", NOVEMBER)
    assert juno.ask(question) == [later, earlier]
    assert juno.context.count(f"This is later than memory {juno.memories[1]['id']}, and may update it.") == 1


def test_a_question_about_the_past_gets_the_best_match_first(juno):
    juno.hear(earlier := "My thesis deadline is 30 September", JANUARY)
    juno.hear(
        later := "The thesis can wait until December, since the deadline got an extension of weeks", MARCH
    )
    assert juno.ask("When is my thesis deadline?") == [later, earlier]
    assert juno.ask("When was my September thesis deadline?")[0] == earlier


def test_what_is_said_again_is_the_latest(juno):
    for city, date in (("Ghent", JANUARY), ("Porto", MARCH), ("Ghent", NOVEMBER)):
        _, message = juno.hear(f"I live in {city}", date)
    juno.ask("Where do I live?")
    assert juno.memories[0]["message"] == message


def test_once_a_judge_has_superseded_the_earlier_the_context_is_certain(juno, api, owner, soul, shelf):
    session, _ = juno.hear("I live in Cork", JANUARY)
    api.post(
        f"sessions/{session}/close",
        {"facts": [{"text": "The owner lives in Cork.", "quote": "I live in Cork"}]},
    )
    old, [new] = Memory.objects.get(kind="fact"), shelf.add("The owner moved to Galway.")
    links.add(owner, soul, new.pk, Link.Kind.SUPERSEDES, old.pk)
    assert juno.ask("Where do I live?") == [new.text]
    assert f"This supersedes memory {old.pk}, which is out of date." in juno.context


def test_tomorrow_is_counted_from_the_day_on_which_it_was_said(juno, shelf):
    juno.hear(plumber := "The plumber comes tomorrow", MARCH)
    assert juno.ask("What do I have on tomorrow?") == []
    juno.hear(vet := "The vet is tomorrow at nine")
    [dentist] = shelf.add("Dentist, 3 pm", occurred_at=timezone.now() + timedelta(days=1))
    for question in ("What do I have on tomorrow?", "any appointments tomorrow?", "Was habe ich morgen?"):
        assert set(juno.ask(question)) == {vet, dentist.text}
    assert juno.ask("What do I have on today?") == juno.ask("Will it rain tomorrow?") == []
    assert juno.ask("When is the plumber coming?") == [plumber]
    assert "it speaks of 2025-03-13." in juno.context


def test_long_labels_and_passages_still_fit_a_hook(api, shelf):
    juno = Agent(api, lambda: None)
    for number in range(5):
        talk(api, "", f"The kayak {number} is in the shed tomorrow. " + "😀\n" * 200, project="😀\n" * 200)
    session = talk(api, close=False)
    api.post(f"sessions/{session}/close", {"handoff": "h\n" * 8000, "summary": "s " * 8000})
    assert len(juno.ask("Did you say my kayak is in the shed?")) == 5
    assert count_utf16_units(juno.context) < 10_000
