import html
import re

import pytest
from django.test import Client
from oauth2_provider.models import Grant

from identity.souls import souls
from tests.api.oauth.apps import CALLBACK, RESOURCE, App, present, read_query, register
from tests.conftest import signed_in


def test_discovery_leads_from_the_resource_to_every_endpoint(db):
    for path, resource in {"": RESOURCE, "/mcp": RESOURCE, "/mcp/": f"{RESOURCE}/"}.items():
        found = Client().get(f"/.well-known/oauth-protected-resource{path}").json()
        assert (found["resource"], found["authorization_servers"]) == (resource, ["http://testserver"])
    server = Client().get("/.well-known/oauth-authorization-server").json()
    assert server["issuer"] == "http://testserver"
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert server["client_id_metadata_document_supported"]
    assert server["authorization_response_iss_parameter_supported"]
    assert "none" in server["token_endpoint_auth_methods_supported"]
    endpoints = {name.removesuffix("_endpoint") for name in server if name.endswith("_endpoint")}
    assert endpoints == {"authorization", "token", "revocation", "registration"}


def test_the_page_names_the_app_and_its_redirect_and_keeps_the_name_as_text(site, soul):
    page = App(site, register(client_name="<b>Claude\u202e\n</b>" + "x" * 300).json()["client_id"]).ask()
    assert "&lt;b&gt;Claude &lt;/b&gt;" in page.text
    assert "<strong>app.example.org</strong>" in page.text
    assert CALLBACK in page.text
    assert "form-action 'self' https:;" in page["Content-Security-Policy"]
    assert "form-action 'self';" in site.get("/account/")["Content-Security-Policy"]


def test_the_answer_carries_the_state_and_the_issuer_whether_allowed_or_not(app):
    denied = app.browser.post(app.build_url(), {"deny": "", "soul": "juno", "access": "read-write"})
    common = {"state": "a state&=", "iss": "http://testserver"}
    assert read_query(denied["Location"]) == common | {"error": "access_denied"}
    assert not Grant.objects.exists()
    allowed = app.allow()["Location"]
    assert allowed.startswith(f"{CALLBACK}?")
    assert read_query(allowed).items() > common.items()


def test_consent_needs_the_owners_own_form_every_time(app, owner, api):
    app.connect()
    assert app.ask(approval_prompt="auto", prompt="none").status_code == 200
    forged = Client(enforce_csrf_checks=True)
    forged.cookies = signed_in(owner).cookies
    assert App(forged, app.client_id).allow().status_code == 403
    assert App(api.client, app.client_id).allow()["Location"].startswith("/sign-in/")
    assert not Grant.objects.exists()


def test_only_ones_own_soul_can_be_picked_and_the_app_cannot_pick(app, owner, outsider, admin):
    for stranger in (outsider, admin):
        assert App(signed_in(stranger), app.client_id).allow().status_code == 400
    assert app.allow(access="").status_code == 400
    souls.create(owner, "Kite", {})
    issued = app.connect(access="read-only", claims='{"soul": "kite", "read_only": false}', scope="write")
    token = present(issued["access_token"])
    assert (token.soul.slug, token.read_only) == ("juno", True)


@pytest.mark.parametrize(
    "changes",
    [
        *({"redirect_uri": f"{CALLBACK}{more}"} for more in ("/x", "?x=1", "#x", "\0")),
        {"redirect_uri": "https://other.example.org/callback"},
        {"redirect_uri": "https://app.example.org:port/callback"},
        {"redirect_uri": [CALLBACK, "https://other.example.org/"]},
        {"client_id": "unknown"},
        {"client_id": None},
    ],
)
def test_a_wrong_client_or_redirect_gets_an_error_page_that_leads_nowhere(app, changes):
    for response in (app.ask(**changes), app.allow(**changes)):
        assert (response.status_code, "example.org" in response.text) == (400, False)
    assert not Grant.objects.exists()


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"resource": "https://other.example.org/mcp"}, "invalid_target"),
        ({"resource": [RESOURCE, "http://testserver/api/v1"]}, "invalid_target"),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "é" * 200}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
    ],
)
def test_a_wrong_audience_or_challenge_is_refused_with_a_link_back(app, changes, error):
    for response in (app.ask(**changes), app.allow(**changes)):
        assert response.status_code == 400
        back = html.unescape(re.search(r'href="([^"]*)" id="back"', response.text)[1])
        assert back.startswith(CALLBACK)
        assert (read_query(back)["error"], read_query(back)["state"]) == (error, "a state&=")
    assert not Grant.objects.exists()


@pytest.mark.parametrize(
    ("registered", "used"),
    [
        ("http://localhost/callback", "http://localhost:50123/callback"),
        ("http://127.0.0.1:1234/callback", "http://127.0.0.1:50123/callback"),
        ("cursor://anysphere.cursor-mcp/oauth/callback",) * 2,
    ],
)
def test_a_program_on_the_device_can_connect_and_is_named_as_one(site, soul, registered, used):
    app = App(site, register(redirect_uris=[registered]).json()["client_id"], used)
    assert "a program on this device" in app.ask().text
    assert present(app.connect()["access_token"]).soul == soul


@pytest.mark.parametrize("platform", ["claude-ai", "chatgpt"])
def test_the_connect_page_gives_the_address_or_says_that_there_is_none(site, soul, settings, platform):
    private = ("", "http://soul.example.org", "https://localhost", "https://10.0.0.2", "https://nas.local")
    for address in (*private, "https://soul.example.org"):
        settings.SOULKEEP_PUBLIC_URL = address
        page = site.get(f"/souls/juno/connect/?platform={platform}").text
        assert ("no public HTTPS address" in page) == (address in private)
        assert (f'id="address">{address}/mcp<' in page) == (address not in private)
        assert "bootstrap tool" in page
