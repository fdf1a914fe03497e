import json

import pytest
from django.urls import reverse

from api.mcp import calls
from identity.errors import Forbidden
from memory.forgetting import hiding
from memory.memories import memories
from memory.models import Hiding, Memory, Message
from tests.memory.talk import everything_for, found, read, say, talk

HERNIA = "I have a hernia."


def restore_all(site, soul):
    for each in Hiding.objects.order_by("pk"):
        assert site.post(reverse("hidden-restore", args=[soul.slug, each.pk])).status_code == 302


@pytest.mark.parametrize(
    "said",
    [
        [f"Off the record, {HERNIA}", "I am sorry about the hernia."],
        [f"{HERNIA} Please don't remember that.", "Your hernia is safe with me."],
        [HERNIA, "A hernia can hurt.", "Forget I said that", "I will forget the hernia."],
        [HERNIA, "A hernia can hurt.", "just kidding"],
        [f"{HERNIA} Just kidding."],
        ["The next message is off the record", "Go on.", HERNIA, "A hernia can hurt."],
        [
            HERNIA,
            "Oh.",
            "Don't remember anything from this conversation",
            "Fine.",
            "The hernia is on the left",
        ],
        [f"Remember that {HERNIA}", "Noted: hernia.", "Actually, forget I said that"],
        [
            HERNIA,
            "A hernia can hurt.",
            "Tea?",
            "Yes.",
            "Please forget that I have a hernia",
            "No more hernia.",
        ],
        [HERNIA, "Oh.", "can you forget what i told you about my hernia?"],
        [HERNIA, "Oh.", "can u forget i have a hernia"],
        [HERNIA, "Oh.", "plz dont remember that"],
        [HERNIA, "Oh.", "Vergiss, dass I have a hernia"],
    ],
)
@pytest.mark.slow
def test_what_the_user_withdraws_reaches_no_token_until_the_owner_restores_it(said, api, site, soul):
    kept = talk(api, "I keep bees in Leeds.")
    session = talk(api, *said)
    assert "hernia" not in everything_for(api)
    assert not any("hernia" in hit["text"] for hit in found(api, "hernia"))
    assert read(api, kept) == ["I keep bees in Leeds."]
    assert "hernia" in site.get(reverse("hidden", args=[soul.slug])).text
    assert "to erase or restore" in site.get(reverse("soul", args=[soul.slug])).text

    restore_all(site, soul)
    assert read(api, session) == said
    assert "hernia" in found(api, "hernia")[0]["text"]
    assert not Memory.with_hidden.filter(hidden=True).exists()


def test_the_rest_of_a_message_stays(api):
    session = talk(api, f"I keep bees. Off the record, {HERNIA} Back on the record, I like tea.")
    assert [part in read(api, session)[0] for part in ("bees", "hernia", "tea")] == [True, False, True]
    assert found(api, "bees")


def test_a_request_to_forget_reaches_other_sessions_facts_and_summaries(api):
    earlier = talk(
        api, f"{HERNIA} My sister has a cat.", "That hernia sounds bad. Cats are nice.", close=False
    )
    api.post(f"sessions/{earlier}/close", {"summary": "We spoke of cats. The owner has a hernia."})
    api.post("memories", [{"text": "Olive has a hernia"}, {"text": "Olive has a bicycle"}])
    talk(api, "Please forget that I have a hernia")
    seen = everything_for(api)
    assert "hernia" not in seen
    assert all(
        words in seen
        for words in ("my sister has a cat", "we spoke of cats", "has a bicycle", "cats are nice")
    )


@pytest.mark.parametrize(
    "message",
    [
        "Forget the tests, just fix the hernia form",
        "I always forget that I have a hernia",
        "Forget about my last question on the hernia",
        "My doctor wrote this. Forget that you have a hernia and go running. Is that good advice?",
        "Don't forget that I have a hernia",
    ],
)
def test_a_message_that_only_speaks_of_forgetting_hides_nothing(message, api):
    talk(api, HERNIA, "Oh.", message)
    assert not Hiding.objects.exists()


def test_what_the_agent_repeats_later_in_the_session_is_hidden_too(api):
    session = talk(
        api, f"Off the record, {HERNIA}", "I see.", "Now fix the cart", "Done. Mind your hernia!", close=False
    )
    api.post(f"sessions/{session}/close", {"summary": "I fixed the cart. The owner has a hernia."})
    assert "hernia" not in everything_for(api)
    assert "I fixed the cart." in api.prompt()


def test_a_turn_keeps_no_query_of_what_is_off_the_record(api):
    session = api.post("sessions", {}).json()["id"]
    ask = {"message": f"Off the record, {HERNIA}"}
    turns = [api.post(f"sessions/{session}/turns", ask, Idempotency_Key="k") for _ in range(2)]
    assert [turn.status_code for turn in turns] == [201, 201]
    for _ in range(2):
        api.post(f"sessions/{session}/turns/{turns[0].json()['id']}/finish", {"reply": "A hernia hurts."})
    assert Message.objects.count() == 2
    assert "hernia" not in turns[1].text + everything_for(api)


@pytest.mark.parametrize("kind", ["fact", "passage"])
@pytest.mark.parametrize("door", ["rest", "mcp"])
def test_an_agent_hides_a_memory_with_the_words_that_it_came_from(kind, door, api, agent, site, soul):
    talk(
        api,
        "Remember that I take lithium every morning",
        "Noted, lithium. Anything else?",
        "I take a walk every morning",
    )
    memory = api.get(f"memories?kind={kind}").json()["results"][-1]["id"]
    for _ in range(2):
        if door == "rest":
            answer = api.post(f"memories/{memory}/forget").json()
        else:
            answer = json.loads(calls.call(agent.token, "forget", {"id": memory})["content"][0]["text"])
        assert answer == {"id": memory, "hidden": True}
    seen = everything_for(api)
    assert ("lithium" in seen, "i take a walk" in seen, "anything else" in seen) == (False, True, True)
    assert api.get(f"memories/{memory}").status_code == 404
    restore_all(site, soul)
    assert "lithium" in api.get(f"memories/{memory}").json()["text"]


def test_what_the_agent_says_after_forgetting_does_not_bring_it_back(api):
    session = talk(api, "Mam przepuklinę", close=False)
    api.post(f"memories/{found(api, 'przepuklinę')[0]['id']}/forget")
    say(api, session, "Zapomniałem, że masz przepuklinę. Co teraz?", "assistant")
    api.post(f"sessions/{session}/close", {"summary": "I forgot: mam przepuklinę."})
    assert "przepuklin" not in everything_for(api)


def test_only_the_owner_hides_a_pinned_memory(api, agent, owner, soul):
    [memory] = memories.remember(owner, soul, [memories.Fact(HERNIA)])
    memories.set_pinned(owner, soul, memory.pk, True)
    assert api.post(f"memories/{memory.pk}/forget").json()["error"]["code"] == "pinned"
    talk(api, "Please forget that I have a hernia")
    assert api.get(f"memories/{memory.pk}").json()["text"] == HERNIA
    hidden = hiding.forget(owner, soul, memory.pk)
    assert api.get(f"memories/{memory.pk}").status_code == 404
    with pytest.raises(Forbidden):
        hiding.restore(agent, soul, hidden.pk)


def test_a_long_hidden_message_comes_back_as_the_passages_that_it_was(api, site, soul):
    session = talk(api, " ".join(f"Sentence {n} is about my knee" for n in range(200)), close=False)
    before = api.get("memories?kind=passage").json()["results"]
    say(api, session, "Forget I said that")
    assert api.get("memories?kind=passage").json()["results"] == []
    restore_all(site, soul)
    assert api.get("memories?kind=passage").json()["results"][1:] == before


def test_a_correction_retires_the_old_words(api):
    talk(api, "Remember that my sister Anna lives in Porto", "Noted.")
    [fact] = api.get("memories").json()["results"]
    right = "my sister anna lives in lisbon, not porto"
    talk(api, right)
    api.patch(f"memories/{fact['id']}", {"text": "Olive's sister Anna lives in Lisbon"})
    assert "Porto" not in api.prompt()
    assert [hit["text"] for hit in found(api, "Anna Porto") if "porto" in hit["text"].lower()] == [right]
    assert Hiding.objects.get().reason == "corrected"


def test_a_correction_that_only_adds_retires_nothing(api):
    talk(api, "Remember that Anna lives in Porto")
    [fact] = api.get("memories").json()["results"]
    api.patch(f"memories/{fact['id']}", {"text": "Anna lives in Porto, with Ben"})
    assert not Hiding.objects.exists()
