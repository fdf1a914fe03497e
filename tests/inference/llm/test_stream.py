import pytest

from inference.llm import response, routes
from inference.llm.response import Usage
from inference.models import Route
from tests.language_models import BREAK, HANG, calling, chunk, completion, failure, stream

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [response.describe_tool("recall", "Search.", {"type": "object"})]


@pytest.fixture
def route(endpoint):
    return Route(base_url=endpoint.url, model="m")


def piece(name=None, arguments=None, **marks):
    return chunk(tool_calls=[{**marks, "function": {"name": name, "arguments": arguments}}])


@pytest.mark.parametrize(
    "pieces",
    [
        [
            piece("recall", index=0, id="a"),
            piece("recall", '{"q"', index=1, id="b"),
            piece(None, '{"q": 1}', index=0),
            piece(None, ": 2}", index=1),
        ],
        [piece("recall", '{"q"', id="a"), piece("recall", '{"q": 2}', id="b"), piece(None, ": 1}", id="a")],
        [piece("rec"), piece("all", '{"q"'), piece(None, ": 1}"), piece("recall", '{"q":'), piece("", "2}")],
        [piece("recall", '{"q": 1}', index=0, id="a"), piece("recall", '{"q": 2}', index=0, id="a")],
        [
            piece("recall", '{"q"', index=0),
            piece("recall", ":1}", index=0),
            piece("recall", {"q": 2}, index=1),
        ],
    ],
    ids=["interleaved", "no indexes", "neither", "all the same", "name repeated"],
)
def test_split_calls_are_put_together_however_the_endpoint_marks_them(endpoint, route, pieces):
    endpoint.says(stream(*pieces))
    calls = routes.converse(route, HELLO, tools=TOOLS).calls
    assert [(call.name, call.parsed()) for call in calls] == [("recall", {"q": 1}), ("recall", {"q": 2})]
    assert len({call.id for call in calls} - {""}) == 2


def test_broken_arguments_are_named_and_do_not_go_back_to_the_endpoint(endpoint, route):
    endpoint.says(calling(("recall", '{"q": ')))
    answer = routes.converse(route, HELLO, tools=TOOLS)
    with pytest.raises(ValueError, match="not valid JSON"):
        answer.calls[0].parsed()
    assert answer.message()["tool_calls"][0]["function"]["arguments"] == "{}"


def test_text_arrives_whole_without_the_reasoning(endpoint, route):
    endpoint.says(stream("<think>Hm", ".</think> One\u2028", "two \ud83d", "\ude00\x00"))
    assert routes.converse(route, HELLO).text == "One\u2028two 😀\ufffd"


@pytest.mark.parametrize("streams", [True, False])
def test_usage_is_the_endpoints_or_else_is_marked_as_an_estimate(endpoint, route, streams):
    endpoint.streams = streams
    endpoint.says(completion("Hello there", usage=(12, 3)), "Hello there")
    assert routes.converse(route, HELLO).usage == Usage(12, 3)
    _, usage = routes.complete_with_usage(route, "System", "Prompt")
    assert usage.estimated
    assert usage.output_tokens == 3


@pytest.mark.parametrize(
    ("end", "reason"),
    [
        (BREAK, "broke"),
        pytest.param(HANG, "within 3 s", marks=pytest.mark.slow),
        ({"error": {"message": "x"}}, "an error"),
    ],
)
def test_what_came_before_a_failure_is_handed_over(endpoint, route, end, reason):
    endpoint.says(stream("So ", "far", end))
    seen = []
    with pytest.raises(routes.RouteError, match=reason):
        routes.converse(route, HELLO, seconds=3 if end is HANG else 30, watch=seen.append)
    assert seen[-1] == "So far"


def test_a_watcher_that_raises_hangs_up_on_a_silent_endpoint(endpoint, route):
    def watch(text):
        if text:
            raise KeyError

    endpoint.says(stream("So", HANG))
    with pytest.raises(KeyError):
        routes.converse(route, HELLO, watch=watch)
    assert endpoint.hung_up.wait(10)


def test_refusals_of_tools_of_counts_and_of_length_are_told_apart(endpoint, route):
    endpoint.says(failure(500, "tools param requires a flag"))
    with pytest.raises(routes.ToolsRefused):
        routes.converse(route, HELLO, tools=TOOLS)
    endpoint.says(failure(400, "the request exceeds the available context size"))
    with pytest.raises(routes.RouteError, match="context window"):
        routes.converse(route, HELLO, tools=TOOLS)
    endpoint.says(lambda body: failure(422, "stream_options?") if "stream_options" in body else "Hi")
    assert routes.converse(route, HELLO, tools=TOOLS).text == "Hi"
