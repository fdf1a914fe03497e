import time
from datetime import timedelta
from email.utils import formatdate

import pytest
from django.utils import timezone
from pydantic import BaseModel

from inference import errors
from inference.llm import response, route_tests, routes, structured_output, workarounds
from inference.llm import stream as exchanges
from inference.models import Route
from serving.turns import llm_prepass as prepass
from tests import providers
from tests.language_models import HANG, completion, endless, failure, stream

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [response.describe_tool("recall", "Search.", {"type": "object"})]
LONG = "We met by the old mill on the hill. " * 800


class Note(BaseModel):
    summary: str


@pytest.fixture
def route(endpoint):
    return Route(name="batch", base_url=endpoint.url, model="m")


def list_failures(route):
    return [f"{title}: {text}" for title, works, text in route_tests.run(route, [route.name]) if not works]


@pytest.mark.parametrize("name", Route.Name.values)
@pytest.mark.parametrize("provider", [providers.gpt, providers.gemini, providers.deepseek])
def test_each_provider_passes_the_test_of_each_route(endpoint, route, provider, name, monkeypatch):
    monkeypatch.setattr(route_tests, "FAST_SECONDS", 60)
    endpoint.says(provider())
    results = list(route_tests.run(route, [name]))
    assert [result.works for result in results] == [True] * (3 if name == "conversation" else 4), results


def test_the_test_says_what_fails_and_what_to_set(endpoint, route):
    endpoint.says(providers.ollama(endpoint, 4096))
    [failed] = list_failures(route)
    assert ("holds 4,096" in failed, "OLLAMA_CONTEXT_LENGTH=32768" in failed) == (True, True)
    endpoint.says(providers.ollama(endpoint, 32768))
    assert list_failures(route) == []
    endpoint.says("Hello")
    assert [text.split(":")[0] for text in list_failures(route)] == [
        "Tools",
        "Structured answers",
        "Long text",
    ]
    endpoint.says(401)
    assert list_failures(route) == ["Answer: The provider refused the key."]


def test_the_test_holds_the_fast_route_to_a_turns_deadline(endpoint, route, monkeypatch):
    assert route_tests.FAST_SECONDS == prepass.DEADLINE_SECONDS
    monkeypatch.setattr(route_tests, "FAST_SECONDS", 0)
    endpoint.says(providers.capable)
    route.name = "fast"
    [failed] = list_failures(route)
    assert "Recall waits only" in failed


def test_reasoning_is_switched_off_only_for_tools_and_the_refusal_is_met_once(endpoint, route):
    endpoint.says(providers.gpt())
    route.reasoning_effort = "low"
    assert routes.converse(route, HELLO, tools=TOOLS).calls
    endpoint.requests.clear()
    assert routes.converse(route, HELLO, tools=TOOLS).calls
    assert routes.converse(route, HELLO).text == "Hello."
    assert [request["reasoning_effort"] for request in endpoint.requests] == ["none", "low"]


def test_reasoning_goes_back_unless_the_endpoint_refuses_it(endpoint, route):
    endpoint.says(providers.deepseek())
    said = routes.converse(route, HELLO).message()
    assert said["reasoning_content"] == "Let me think about it."
    endpoint.says(lambda body: failure(400, "no reasoning_content") if "think" in str(body) else "Fine.")
    assert routes.converse(route, [*HELLO, said, *HELLO]).text == "Fine."


@pytest.mark.parametrize("refusal", ["max_tokens is too large", "The maximum context length is 8192"])
def test_the_room_for_reasoning_is_given_up_where_it_does_not_fit(endpoint, route, refusal):
    endpoint.says(lambda body: failure(400, refusal) if body["max_tokens"] > 4096 else "Hi")
    assert routes.complete(route, "System", "Prompt", max_tokens=500) == "Hi"
    assert [request["max_tokens"] for request in endpoint.requests] == [
        500 + workarounds.REASONING_TOKENS,
        500,
    ]


def test_a_model_that_only_reasons_names_the_setting(endpoint, route):
    endpoint.says(completion("<think>Hm, and so", "length"))
    with pytest.raises(routes.RouteError, match="how long it may think"):
        routes.complete(route, "System", "Prompt")


@pytest.mark.parametrize("text", ["They greet me.\n</think>\n\nHi", "Hm.</think>Hi", "so be it </think>\nHi"])
def test_reasoning_that_ends_in_a_lone_tag_is_not_the_answer(endpoint, route, text):
    endpoint.says(stream(*text))
    assert routes.converse(route, HELLO).text == "Hi"


@pytest.mark.parametrize(
    "text",
    [
        "It ends with `</think>`.",
        "The tag </think> ends it.",
        "Use <think>a</think> here.",
        "So:\n```\n</think>\n```",
        '{"summary": "We spoke of tags (</think>)."}',
    ],
)
def test_an_answer_that_mentions_the_tag_is_whole(endpoint, route, text):
    endpoint.says(text)
    assert routes.converse(route, HELLO).text == text


@pytest.mark.parametrize("taken", ["json_schema", "json_object", None])
def test_a_schema_is_asked_for_and_then_whatever_the_endpoint_takes(endpoint, route, taken):
    def reply(body):
        kind = body.get("response_format", {}).get("type")
        return '{"summary": "Tea."}' if kind == taken else failure(400, "Bad request")

    endpoint.says(reply)
    assert structured_output.Ask(route)("summary", {}, Note).summary == "Tea."
    assert endpoint.requests[0]["response_format"]["json_schema"]["schema"]["required"] == ["summary"]


def test_an_object_is_found_among_other_braces():
    text = 'The form {x} is {"summary": "the note"}:\n```json\n{"summary": "a } b"}\n```\nDone {}. :-}'
    assert structured_output.parse(text, Note).summary == "a } b"


def test_a_prompt_that_ollama_cut_is_refused_and_then_not_sent_again(endpoint, route):
    endpoint.says(providers.ollama(endpoint, 4096))
    for _ in range(2):
        with pytest.raises(routes.TooLong, match=r"holds 4,096 .* OLLAMA_CONTEXT_LENGTH=32768"):
            routes.complete(route, "System", LONG)
    assert routes.complete(route, "System", LONG[:8000]) == "Hello."
    assert (len(endpoint.requests), endpoint.looked_up) == (2, ["/api/ps"])


@pytest.mark.parametrize(
    "prompt", [LONG, "我们在山上的老磨坊旁边见面了。" * 2000], ids=["English", "Chinese"]
)
def test_without_a_window_the_reported_tokens_show_the_cut(endpoint, route, prompt):
    endpoint.says(providers.ollama(endpoint, 4096, tells_window=False))
    with pytest.raises(routes.TooLong, match="read only 2,048"):
        routes.complete(route, "System", prompt)


def test_a_prompt_of_few_or_cached_tokens_is_not_taken_for_cut(endpoint, route):
    cached = completion("Hi", usage=(1200, 1))
    cached["usage"]["prompt_tokens_details"] = {"cached_tokens": 7000}
    endpoint.says(completion("Hi", usage=(1200, 1)), cached)
    assert [routes.complete(route, "System", prompt) for prompt in ("-" * 60_000, LONG)] == ["Hi", "Hi"]
    assert endpoint.looked_up == []


def test_a_busy_endpoint_is_tried_again(endpoint, route):
    endpoint.says(failure(429, "Busy", {"Retry-After": "0.01"}), failure(503, "Busy", {}), "Hi")
    assert routes.converse(route, HELLO).text == "Hi"


@pytest.mark.parametrize("as_date", [False, True])
def test_a_wait_past_the_deadline_is_left_to_the_caller(endpoint, route, as_date):
    endpoint.says(failure(429, "Busy", {"Retry-After": formatdate(time.time() + 100) if as_date else "100"}))
    route.timeout = 30
    with pytest.raises(routes.Unavailable, match="429") as raised:
        routes.complete(route, "System", "Prompt")
    assert len(endpoint.requests) == 1
    assert routes.schedule_retry(raised.value, 0) > timezone.now() + errors.RETRY_DELAYS[0] + timedelta(
        seconds=1
    )


def test_a_turn_does_not_wait_for_a_second_try(endpoint, route):
    endpoint.says(failure(503, "Busy", {}))
    with pytest.raises(routes.Unavailable, match="503"):
        structured_output.Ask(route, seconds=30)("summary", {}, Note)
    assert len(endpoint.requests) == 1


def test_a_model_that_hangs_is_waited_for_once(endpoint, route):
    endpoint.says(HANG)
    route.timeout = 1
    with pytest.raises(routes.OutOfTime, match="within 1 s"):
        routes.converse(route, HELLO, seconds=60)
    assert len(endpoint.requests) <= 1


@pytest.mark.parametrize(
    "reply", [endless("application/json"), endless("text/event-stream"), endless("text/plain", 400)]
)
def test_a_body_without_an_end_is_left_at_the_limit(endpoint, route, reply, monkeypatch):
    monkeypatch.setattr(exchanges, "MAX_BYTES", 2**20)
    endpoint.says(reply)
    with pytest.raises(routes.RouteError, match="past the length"):
        routes.converse(route, HELLO, seconds=20)
