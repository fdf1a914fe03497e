from serving.models import Reply, Step
from tests import providers
from tests.language_models import completion


def test_gemini_gets_its_signature_back_and_a_placeholder_after_a_break(chat, endpoint):
    gemini = providers.gemini()
    endpoint.says(gemini, 503, gemini)
    chat.say("What do I drink?")
    assert "signature-1" in str(endpoint.requests[1]["messages"])
    assert "Found:" in chat.again()
    assert not Reply.objects.get().without_tools


def test_deepseek_keeps_its_tools_in_later_turns_and_its_reasoning_is_not_stored(chat, endpoint):
    endpoint.says(providers.deepseek())
    for message in ("What do I drink?", "And what else?"):
        chat.say(message)
        assert endpoint.requests[-1]["messages"][-2]["reasoning_content"] == "Let me think about it."
    assert list(Reply.objects.values_list("state", "without_tools")) == [("done", False)] * 2
    assert "Let me think" not in str([*Step.objects.values(), *chat.said])


def test_gpt_keeps_its_tools(chat, endpoint):
    endpoint.says(providers.gpt())
    assert "Found:" in chat.say("What do I drink?")


def test_with_ollamas_default_window_the_soul_and_history_stay_whole_and_the_page_says_what_to_set(
    chat, endpoint
):
    def count(request):
        return completion(f"I see {len(request['messages'])} messages.")

    endpoint.says(providers.ollama(endpoint, 4096, count))
    chat.say("Hello.")
    page = chat.say("And again. " * 1000)
    assert chat.said[-1] == ("assistant", "I see 4 messages.")
    assert ("OLLAMA_CONTEXT_LENGTH=32768" in page, "could only talk" in page) == (True, True)
