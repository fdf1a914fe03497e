import socket

import pytest
from django.contrib.admin.models import LogEntry
from django.test import Client

from identity.errors import Forbidden
from inference import encryption
from inference.llm import providers as presets
from inference.llm import route_tests
from inference.models import Route
from soulkeep.model_setup import routes
from soulkeep.model_setup.forms import SetupForm
from tests import providers
from tests.conftest import signed_in
from tests.language_models import WebPage, failure

ALL = ["conversation", "batch", "fast"]
KEY = "sk-1234567890"


@pytest.fixture
def browser(admin):
    return signed_in(admin)


@pytest.fixture
def save(browser, endpoint, monkeypatch):
    monkeypatch.setattr(route_tests, "FAST_SECONDS", 60)
    endpoint.says(providers.capable)

    def save(**changes):
        fields = {"address": endpoint.url, "model": "m", "timeout": 30, "uses": ALL}
        return browser.post("/models/", fields | changes, follow=True)

    return save


def list_models(endpoint, *names):
    endpoint.pages["/v1/models"] = {"data": [{"id": name} for name in names]}


def read_fault(answer):
    assert (answer.status_code, Route.objects.count()) == (400, 0)
    [(field, [message])] = answer.context["form"].errors.items()
    return f"{field}: {message}"


def test_only_an_admin_sees_or_changes_the_models(owner, moderator, endpoint):
    route = endpoint.route("batch")
    fields = {"address": endpoint.url, "model": "other", "timeout": 30, "uses": ALL}
    assert Client().get("/models/")["Location"].startswith("/sign-in/")
    for actor in (owner, moderator):
        browser = signed_in(actor)
        answers = [
            browser.get("/models/"),
            *(browser.post("/models/", it) for it in (fields, {"remove": "batch"})),
        ]
        assert [answer.status_code for answer in answers] == [403] * 3
        with pytest.raises(Forbidden):
            routes.save(actor, ALL, route)
    assert (Route.objects.get().model, endpoint.requests) == ("scripted", [])


def test_one_form_sets_all_three_uses_and_tests_each_thing_once(save, browser, endpoint):
    answer = save(address=f" {endpoint.url}/chat/completions/ ")
    assert "passed every test" in answer.text
    titles = [title for title, _, _ in answer.context["results"]]
    assert titles == ["Answer", "Tools", "Structured answers", "Speed", "Long text"]
    assert set(Route.objects.values_list("name", "base_url")) == {(name, endpoint.url) for name in ALL}
    assert LogEntry.objects.count() == 3
    assert not browser.get("/models/").context["results"]


def test_a_model_that_answers_but_fails_a_test_is_saved_with_a_warning(save, endpoint):
    endpoint.says(providers.ollama(endpoint, 4096))
    page = save().text
    assert ("did not pass every test" in page, "OLLAMA_CONTEXT_LENGTH" in page) == (True, True)
    assert Route.objects.count() == 3


def test_one_use_gets_another_model_which_the_main_form_then_leaves_alone(save, browser, endpoint):
    save(key=KEY)
    assert browser.get("/models/?use=fast").context["form"].initial["uses"] == ["fast"]
    save(model="small", uses=["fast"])
    assert dict(Route.objects.values_list("name", "model")) == {
        "conversation": "m",
        "batch": "m",
        "fast": "small",
    }
    assert {request["key"] for request in endpoint.requests} == {f"Bearer {KEY}"}
    initial = browser.get("/models/").context["form"].initial
    assert (initial["model"], initial["uses"]) == ("m", ["conversation", "batch"])
    browser.post("/models/", {"remove": "fast"})
    assert not Route.objects.filter(name="fast").exists()


@pytest.mark.parametrize("provider", presets.list_all(), ids=lambda provider: provider.id)
def test_a_preset_fills_in_an_address_that_the_form_takes_unchanged(browser, provider):
    form = browser.get(f"/models/?provider={provider.id}").context["form"]
    assert form.initial == {"address": provider.address, "uses": ALL}
    assert presets.get_for_address(provider.address) == provider
    checked = SetupForm({"address": provider.address, "timeout": 1, "uses": ALL}, has_key=False)
    assert checked.is_valid() == bool(provider.address)
    assert checked.cleaned_data.get("address", "") == provider.address


def test_a_saved_key_is_never_shown_and_goes_to_no_other_address(save, browser, endpoint):
    pages = [save(key=KEY), browser.get("/models/"), browser.get("/models/?use=fast")]
    sealed = Route.objects.first().sealed_key
    assert (encryption.decrypt(sealed), KEY in str(Route.objects.values())) == (KEY, False)
    endpoint.says(404)
    list_models(endpoint, "one", f"Bearer {KEY}")
    pages.append(save(model="n"))
    assert [secret for secret in (KEY, sealed) if any(secret in page.text for page in pages)] == []

    endpoint.requests.clear()
    endpoint.says(401)
    assert "none is saved for this address" in save(address=f"{endpoint.url}/other").text
    save(address=f"{endpoint.url}/other", untested="yes")
    assert [request["key"] for request in endpoint.requests] == ["Bearer none"]
    assert set(Route.objects.values_list("sealed_key", flat=True)) == {""}


def test_a_saved_key_can_be_removed(save):
    save(key=KEY, untested="yes")
    save(forget_key="on", untested="yes")
    assert set(Route.objects.values_list("sealed_key", flat=True)) == {""}


def test_saving_without_a_test_sends_nothing_and_needs_a_name(save, endpoint):
    assert read_fault(save(model="", untested="yes")) == "model: Type the model’s name."
    assert "without a test" in save(untested="yes").text
    assert (Route.objects.count(), endpoint.requests, endpoint.looked_up) == (3, [], [])


@pytest.mark.parametrize("model", ["m", ""])
def test_an_address_where_nothing_answers_is_named(save, model):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        answer = save(address=f"http://127.0.0.1:{unused.getsockname()[1]}/v1", model=model)
    assert read_fault(answer).startswith("address: Nothing answers")


@pytest.mark.parametrize(
    "reply",
    [
        failure(404, "404 page not found"),
        failure(404, "Invalid URL (POST /v2/chat/completions)"),
        failure(405, "Method Not Allowed"),
        {"error": "Unexpected endpoint or method. (POST /chat/completions)"},
        {"hello": "world"},
        *(WebPage(status) for status in (200, 403, 404, 501)),
    ],
    ids=range(9),
)
def test_an_address_that_is_no_such_api_is_named(save, endpoint, reply):
    endpoint.says(reply)
    assert read_fault(save()).startswith("address: A server answers, but")


def test_an_address_without_its_version_gets_a_hint(save, endpoint):
    endpoint.says(404)
    for model in ("m", ""):
        assert "Most end in /v1" in read_fault(save(address=endpoint.url.removesuffix("/v1"), model=model))


@pytest.mark.parametrize("reply", [401, 403, failure(400, "API key not valid. Please pass a valid API key.")])
def test_a_wrong_key_is_named(save, endpoint, reply):
    endpoint.says(reply)
    assert read_fault(save(key=KEY)).startswith("key: The provider refused this key")


@pytest.mark.parametrize(
    "reply",
    [
        failure(404, "The model `lama3` does not exist or you do not have access to it."),
        failure(404, 'model "lama3" not found, try pulling it first'),
        failure(404, "models/lama3 is not found for API version v1beta"),
        failure(404, "model: lama3"),
        failure(400, "Model Not Exist"),
        failure(400, "lama3 is not a valid model ID"),
        failure(403, "Project p does not have access to model lama3"),
    ],
    ids=range(7),
)
def test_a_wrong_model_name_is_named_even_if_the_server_lists_none(save, endpoint, reply):
    endpoint.says(reply)
    assert read_fault(save(model="lama3")).startswith("model: The provider has no model named “lama3”")


@pytest.mark.parametrize("reply", [400, 404])
def test_a_wrong_name_gets_the_servers_names_closest_first_and_keeps_the_typed_key(save, endpoint, reply):
    endpoint.says(reply)
    list_models(endpoint, "gemma", "models/llama3", "<b>", "a\nb")
    answer = save(model="lama3", key=KEY)
    assert read_fault(answer).startswith("model: The provider has no model named")
    assert answer.context["fault"].names == ["llama3", "<b>", "gemma"]
    assert ("<b>" in answer.text, KEY in answer.text) == (False, True)
    assert "no-store" in answer["Cache-Control"]


def test_an_empty_name_lists_the_models_without_asking_one(save, endpoint):
    list_models(endpoint, "b", "a")
    assert (save(model="").context["fault"].names, endpoint.requests) == (["a", "b"], [])
    endpoint.pages["/v1/models"] = {"data": None}
    assert "lists no model" in read_fault(save(model=""))


def test_a_busy_provider_is_blamed_on_no_field(save, endpoint):
    endpoint.says(429)
    assert read_fault(save()).startswith("__all__: The provider is limiting requests")


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1:1",
        "ftp://x",
        "http://u:p@x",
        "http://[",
        "http://x:99999",
        "http://x:y",
        "http://a..b",
        "http://:1",
    ],
)
def test_a_malformed_address_is_refused_by_the_form(address):
    assert list(SetupForm({"address": address, "timeout": 1, "uses": ALL}, has_key=False).errors) == [
        "address"
    ]
