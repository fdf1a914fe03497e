import pytest

from inference.llm import routes
from inference.models import Route
from tests.conftest import signed_in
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


def test_an_admin_saves_and_tests_a_route_whose_key_can_never_be_read(admin, moderator, endpoint):
    assert signed_in(moderator).get("/admin/inference/route/add/").status_code == 403
    browser = signed_in(admin)
    fields = {"name": "batch", "base_url": endpoint.url, "model": "m", "timeout": 30, "_test": "yes"}
    endpoint.says("Hello")
    assert (
        "m answered in"
        in browser.post("/admin/inference/route/add/", {**fields, "key": "sk-1234"}, follow=True).text
    )

    address = f"/admin/inference/route/{Route.objects.get().pk}/change/"
    assert "sk-1234" not in browser.get(address).text + str(Route.objects.values().get())
    assert (
        "Enter the key again" in browser.post(address, {**fields, "base_url": f"{endpoint.url}/other"}).text
    )
    browser.post(address, {**fields, "model": "n"})
    assert {(request["model"], request["key"]) for request in endpoint.requests} == {
        ("m", "Bearer sk-1234"),
        ("n", "Bearer sk-1234"),
    }
