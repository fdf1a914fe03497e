import pytest

from inference.llm import routes
from inference.models import Route
from tests.language_models import HANG, completion

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (HANG, "within 1 s"),
        (429, "limiting requests"),
        (401, "refused the key"),
        (500, "status 500"),
        ({"hello": "world"}, "OpenAI-compatible"),
        (completion(None, refusal="No."), "refused"),
        (completion("And so", "length"), "past the length"),
        ("<think>Hm.</think> ", "no usable text"),
    ],
    ids=range(8),
)
def test_a_failure_is_one_sentence_that_holds_no_key(endpoint, reply, reason):
    endpoint.says(reply)
    with pytest.raises(routes.RouteError, match=reason) as failure:
        routes.complete(endpoint.route("fast", timeout=1 if reply is HANG else 30), "System", "Prompt")
    assert "secret" not in str(failure.value)
    assert len(endpoint.requests) == 1


def test_a_route_without_a_key_does_not_send_the_environments(endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-from-the-shell")
    endpoint.says("Hello")
    assert routes.complete(Route(base_url=endpoint.url, model="m"), "System", "Prompt") == "Hello"
    assert endpoint.requests[0]["key"] == "Bearer none"


def test_a_key_sealed_under_another_secret_asks_to_be_entered_again(endpoint, settings):
    route = endpoint.route("fast")
    settings.SECRET_KEY = "another"
    with pytest.raises(routes.RouteError, match="enter it again"):
        routes.complete(route, "System", "Prompt")
