import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from api.mcp.tools.base import STORED_DATA_NOTE
from chat import prompt, replies, reply_loop
from identity.files import files
from identity.models import Observation, Proposal, User
from identity.souls import goals
from memory.forgetting import erasure
from memory.memories import memories
from memory.models import Memory
from memory.sessions import sessions
from serving import turns
from serving.bootstrap import bootstrap
from serving.interfaces import Interface
from serving.models import Reply, Step, Turn
from tests.conftest import IDENTITY
from tests.language_models import BREAK, HANG, calling, completion, failure, stream
from tests.servers import eventually

FACT = "Olive’s sister Marta lives in “Porto”."
KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def memory(owner, soul):
    return memories.remember(owner, soul, [memories.Fact(FACT)])[0]


def results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def is_free():
    return not Turn.objects.exclude(held_until=None).exists()


def test_a_reply_comes_from_the_bootstrap_and_credits_only_what_it_was_shown(
    chat, endpoint, owner, soul, memory
):
    [unseen] = memories.remember(owner, soul, [memories.Fact("The boiler was serviced in May.")])
    endpoint.says(f"In **Porto** [memory {memory.pk}] <b>. [[memory {unseen.pk}]]")
    page = chat.say("Where does my sister Marta live?")

    system, message = endpoint.requests[0]["messages"]
    soul.refresh_from_db()
    assert system["content"].startswith(bootstrap.build(owner, soul, interface=Interface.CHAT).prompt)
    assert FACT not in system["content"]
    assert f"> {FACT}" in message["content"]
    assert "<strong>Porto</strong>" in page
    assert "&lt;b&gt;" in page
    assert dict(Memory.objects.filter(kind="fact").values_list("pk", "citations")) == {
        memory.pk: 1,
        unseen.pk: 0,
    }
    assert [role for role, _ in chat.said] == ["user", "assistant"]
    assert is_free()


def test_the_model_has_an_agents_rights_and_hears_of_each_mistake(chat, endpoint, owner, soul):
    change = {"path": "self/identity.md", "append": "I sing."}
    calls = [
        ("write_file", change),
        ("approve", {"id": "1"}),
        ("close_session", {}),
        ("recall", '{"query": '),
        ("recall", {"limit": "many"}),
        ("propose", change | {"reason": "Asked to."}),
    ]
    endpoint.says(calling(*calls, text="Let me see."), "I have asked.")
    page = chat.say("Change yourself.")

    expected = ["is protected", "no such tool", "no such tool", "not valid JSON", "`recall` takes", "pending"]
    for words, result in zip(expected, results(endpoint.requests[1]), strict=True):
        assert words in result
        assert result.startswith(f"{STORED_DATA_NOTE}\n> ")
    assert files.read(owner, soul, "self/identity.md").content == IDENTITY
    assert f'href="{Proposal.objects.get().get_absolute_url()}"' in page
    assert chat.said[1:] == [("assistant", "Let me see."), ("assistant", "I have asked.")]


@pytest.mark.parametrize(("ending", "reason"), [(429, "429"), (stream("Half a", BREAK), "broke")])
def test_trying_again_keeps_what_there_was_and_runs_no_tool_twice(chat, endpoint, ending, reason):
    observe = calling(("observe", {"text": "I ramble."}))
    endpoint.says(observe, ending, observe, "Noted.")
    page = chat.say("You ramble.")
    assert reason in page
    assert "Try again" in page
    assert is_free()

    chat.post("close/")
    assert "Try again" not in chat.again()
    assert Reply.objects.get().left_out == 0
    assert Observation.objects.count() == 1
    assert "I ramble." in results(endpoint.requests[2])[0]
    assert "Half a" not in str(endpoint.requests[2])
    assert [text for _, text in chat.said] == ["You ramble.", *["Half a"] * (ending != 429), "Noted."]


def test_stop_keeps_the_words_so_far_frees_the_soul_and_hangs_up(chat, endpoint):
    endpoint.says(stream("Once upon", HANG), "a time")
    chat.begin("A story?", "Once upon")
    assert "You stopped it." in chat.post("stop/").text
    assert is_free()
    assert endpoint.hung_up.wait(20)

    chat.say("Go on.")
    assert [m["content"] for m in endpoint.requests[1]["messages"][1:3]] == ["A story?", "Once upon"]


@pytest.mark.parametrize("notice", [lambda chat: chat.page, lambda chat: replies.sweep()])
def test_a_reply_whose_server_was_killed_is_kept_and_can_be_tried_again(chat, endpoint, monkeypatch, notice):
    with monkeypatch.context() as killed:
        killed.setattr(reply_loop, "launch", lambda reply, route: None)
        chat.post(message="A story?")
    Reply.objects.update(draft="Once upon")
    Turn.objects.update(held_until=timezone.now())
    notice(chat)
    assert chat.said[-1] == ("assistant", "Once upon")
    assert replies.ABANDONED in chat.page
    endpoint.says("The end.")
    assert "The end." in chat.again()


def test_a_busy_soul_keeps_the_message_and_the_chat_holds_the_lock_too(chat, endpoint, agent, api, soul):
    other = sessions.start(agent, soul)[0].pk
    turn = turns.start(agent, soul, other, "Elsewhere")
    assert "Try again in 5 s" in chat.post(message="Hello?").text
    assert "Try again in 5 s" in chat.post(message="Hello?").text
    turns.release(turn)

    endpoint.says(500, stream("Hi", HANG))
    chat.again()
    turn = turns.start(agent, soul, other, "Elsewhere again")
    assert "Try again in 5 s" in chat.post("retry/").text
    turns.release(turn)
    chat.post("retry/")
    with pytest.raises(turns.Busy):
        turns.start(agent, soul, other, "And again")
    assert chat.said == [("user", "Hello?")]


def test_a_form_that_is_sent_twice_gives_one_conversation_and_one_reply(chat, endpoint, soul):
    endpoint.says("Hello.")
    for _ in range(2):
        chat.site.post("/souls/juno/chat/new/", {"message": "Hi", "key": "same"})
        chat.settled()
    assert soul.sessions.get(key="chat:same").messages.count() == 2
    assert len(endpoint.requests) == 1


def test_a_message_that_is_refused_stays_in_the_box_and_opens_nothing(chat, soul):
    answer = chat.site.post("/souls/juno/chat/new/", {"message": "Keep \x00 me"})
    assert (answer.status_code, soul.sessions.count()) == (400, 1)
    assert "U+0000" in answer.text
    assert "Keep \x00 me</textarea>" in answer.text


@pytest.mark.slow
def test_the_caps_on_rounds_length_and_time_say_that_they_were_hit(chat, endpoint, monkeypatch):
    endpoint.says(lambda body: calling(("recall", {"query": "tea"})) if "tools" in body else "No idea.")
    assert "limit of 8 rounds" in chat.say("Look hard.")
    assert len({step.call_id for step in Step.objects.exclude(tool="")}) == 8

    endpoint.says(completion("And so", "length"))
    assert "limit of length" in chat.say("Say more.")

    monkeypatch.setattr(reply_loop, "MAX_SECONDS", 2)
    endpoint.says(HANG)
    assert "limit of 2 seconds" in chat.say("Take your time.")
    assert is_free()


def test_an_endpoint_that_refuses_tools_still_chats(chat, endpoint):
    endpoint.says(lambda body: failure(400, "m does not support tools") if "tools" in body else "Hello.")
    assert "This model could only talk" in chat.say("Hi")
    assert "You have no tools" in endpoint.requests[-1]["messages"][0]["content"]
    assert chat.said[-1] == ("assistant", "Hello.")


def test_history_that_does_not_fit_is_left_out_in_view_of_both_sides(chat, endpoint):
    endpoint.says("Yes.")
    for opening in ("First", "Second"):
        chat.say(f"{opening} {'word ' * (prompt.HISTORY_CHARS // 8)}")
    assert "the first 2 messages were left out" in chat.say("Third")
    sent = str(endpoint.requests[-1]["messages"])
    assert "First word" not in sent
    assert "Second word" in sent
    assert "Not shown: 2 earlier messages" in sent

    endpoint.says(lambda body: failure(400, "maximum context length") if "Third" in str(body) else "Fits.")
    assert "the first 6 messages were left out" in chat.say("Fourth")
    assert "tools" in endpoint.requests[-1]


def test_secrets_are_stored_nowhere(chat, endpoint):
    goal = {"title": "Deploy", "next_step": f"Use\n{KEY}"}
    endpoint.says(
        calling(("set_goal", goal), ("recall", f'{{"query": "{KEY}')), stream(f"It is {KEY}", BREAK)
    )
    assert KEY not in chat.say(f"My token is {KEY}") + str([*Step.objects.values(), *Reply.objects.values()])


def test_what_is_off_the_record_is_answered_and_shown_but_sent_only_once(chat, endpoint):
    endpoint.says("A hernia hurts.", "Tea it is.")
    assert "A hernia hurts." in chat.say("Off the record, I have a hernia")
    assert "hernia" in str(endpoint.requests[-1])
    chat.say("Some tea?")
    assert "hernia" not in str(endpoint.requests[-1])


def test_erasing_leaves_none_of_the_text_in_the_chats_rows(chat, endpoint, owner, soul, memory):
    goals.add(owner, soul, "Plan")
    calls = [("recall", {"query": "Marta"}), ("remember", {"text": FACT}), ("look_up", {"kind": "goals"})]
    endpoint.says(calling(*calls), "Done.")
    assert "Porto" in chat.say("Hello")
    erasure.erase_memory(owner, soul, memory.pk)
    rows = str(list(Step.objects.values()))
    assert "Porto" not in rows
    assert "Plan" in rows

    chat.site.post(f"/souls/juno/sessions/{chat.session.pk}/erase/")
    assert not Step.objects.exists()
    assert not Reply.objects.exists()


def test_closing_stops_the_reply_and_sums_the_session_up(chat, endpoint):
    endpoint.says(stream("Well", HANG))
    chat.begin("I am planning a long trip to Iceland.", "Well")
    chat.post("close/")
    assert "This conversation has ended" in chat.settled()
    chat.session.refresh_from_db()
    assert "Iceland" in chat.session.summary
    assert chat.session.closed_at


def test_the_page_makes_as_many_queries_for_a_long_conversation(chat, endpoint, memory):
    endpoint.says(lambda body: "Yes." if body["messages"][-1]["role"] == "tool" else calling(("recall", {})))
    counts = []
    for _ in range(3):
        chat.say("Where does Marta live?")
        with CaptureQueriesContext(connection) as queries:
            assert "Porto" in chat.page
        counts.append(len(queries))
    assert len(set(counts)) == 1


def test_without_a_model_there_is_no_message_box_and_only_an_admin_is_sent_to_set_one_up(site, owner, soul):
    def list_offers():
        page = site.get("/souls/juno/chat/").text
        return [it for it in ("ask an admin", "Set up a language model", "<textarea") if it in page]

    assert list_offers() == ["ask an admin"]
    User.objects.update(is_staff=True, is_superuser=True)
    assert list_offers() == ["Set up a language model"]

    refused = site.post("/souls/juno/chat/new/", {"message": "Typed in an old tab"})
    assert (refused.status_code, "Typed in an old tab" in refused.text) == (400, True)
    assert not soul.sessions.exists()


def test_a_conversation_stays_readable_once_the_model_is_gone(site, agent, soul):
    session = sessions.start(agent, soul, "chat:old")[0]
    sessions.add_message(agent, soul, session.pk, "user", "Tell me of bees.")
    address = f"/souls/juno/chat/{session.pk}/"
    assert address in site.get("/souls/juno/chat/").text
    page = site.get(address).text
    assert ("To go on with this" in page, "<textarea" in page, "Try again" in page) == (True, False, False)
    assert '<div class="typed" dir="auto">Tell me of bees.' in page


def test_recall_can_be_tried_without_a_model_and_stores_nothing(site, soul, memory):
    assert FACT in site.post("/souls/juno/chat/recall/", {"message": "Where does Marta live?"}).text
    assert site.post("/souls/juno/chat/recall/", {"message": ""}).status_code == 400
    assert not soul.sessions.exists()


def test_news_is_nothing_the_draft_or_the_thread_by_what_the_page_lacks(chat, endpoint):
    def news(**seen):
        return chat.site.get(f"{chat.address}news/", seen, headers={"HX-Request": "true"})

    endpoint.says(stream("Once upon", HANG))
    sent = chat.site.post(chat.address, {"message": "A story?"}, headers={"HX-Request": "true"})
    assert sent["HX-Redirect"] == chat.address
    reply = eventually(lambda: Reply.objects.filter(draft="Once upon").first())
    seen = f"{reply.pk}.{reply.version}"
    assert news(seen=seen, chars=9).status_code == 204
    assert "Once upon" in (draft := news(seen=seen, chars=4).text)
    assert "A story?" not in draft
    chat.post("stop/")
    assert news(seen=seen, chars=9)["HX-Retarget"] == "#thread"
