"""Name resolution and the transport are both mocked, so nothing here opens a connection."""

import io
import json
import socket
import threading
from datetime import timedelta
from types import SimpleNamespace

import pytest
import urllib3
from django.test import Client
from django.utils import timezone
from oauth2_provider import cimd
from oauth2_provider.models import Application

from tests.api.oauth.apps import App, get_error, present, register

PUBLIC_ADDRESS = "93.184.215.14"
CLAUDE = {
    "client_id": "https://claude.ai/oauth/client-metadata",
    "client_name": "Claude",
    "client_uri": "https://claude.ai",
    "redirect_uris": ["https://claude.ai/api/mcp/auth_callback"],
    "grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:jwt-bearer"],
    "response_types": ["code"],
    "token_endpoint_auth_method": "none",
}
CHATGPT = {
    "client_id": "https://chatgpt.com/oauth/sample/client.json",
    "client_name": "ChatGPT",
    "redirect_uris": ["https://chatgpt.com/connector_platform_oauth_redirect"],
    "grant_types": ["authorization_code", "refresh_token"],
    "response_types": ["code"],
    "token_endpoint_auth_method": "private_key_jwt",
    "token_endpoint_auth_signing_alg": "RS256",
    "jwks_uri": "https://chatgpt.com/oauth/jwks.json",
}
CHATGPT_WITH_CHOICES = CHATGPT | {"token_endpoint_auth_methods_supported": ["none", "private_key_jwt"]}


class Network:
    def __init__(self):
        self.addresses, self.lookups, self.requests = [PUBLIC_ADDRESS], [], []
        self.document, self.status, self.before_answer = CLAUDE, 200, lambda: None

    def resolve(self, host, port, proto):
        self.lookups.append(host)
        return [(None, None, proto, "", (address, port)) for address in self.addresses]

    def open_pool(self, host, server_hostname, **options):
        def urlopen(method, path, redirect, **more):
            self.requests.append((host, server_hostname, redirect))
            self.before_answer()
            headers = {"Content-Type": "application/json", "Location": "https://other.example.org/"}
            body = io.BytesIO(json.dumps(self.document).encode())
            return urllib3.HTTPResponse(body, headers, self.status, preload_content=False)

        return SimpleNamespace(urlopen=urlopen, close=lambda: None)


@pytest.fixture(autouse=True)
def network(monkeypatch):
    network = Network()
    resolver = SimpleNamespace(getaddrinfo=network.resolve, gaierror=socket.gaierror, IPPROTO_TCP=6)
    monkeypatch.setattr(cimd, "socket", resolver)
    monkeypatch.setattr(urllib3, "HTTPSConnectionPool", network.open_pool)
    return network


@pytest.fixture
def claude(site, soul):
    return App(site, CLAUDE["client_id"], CLAUDE["redirect_uris"][0])


def is_refused(app):
    return app.ask().status_code == 400 and not Application.objects.exists()


@pytest.mark.parametrize("document", [CLAUDE, CHATGPT, CHATGPT_WITH_CHOICES])
@pytest.mark.parametrize("is_published", [True, False])
def test_the_hosted_apps_metadata_is_accepted_published_or_registered(
    site, soul, network, document, is_published
):
    network.document, host = document, document["client_id"].split("/")[2]
    client_id = document["client_id"] if is_published else register(**document).json()["client_id"]
    app = App(site, client_id, document["redirect_uris"][0])
    assert (f"comes from <strong>{host}</strong>" in app.ask().text) == is_published
    token = present(app.refresh(app.connect()).json()["access_token"])
    assert token.name == f"{document['client_name']} ({host})"
    # One lookup, and one request to the address that it gave, verified under the host's name.
    assert (network.lookups, network.requests) == (
        ([host], [(PUBLIC_ADDRESS, host, False)]) if is_published else ([], [])
    )


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.0.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_a_host_with_any_private_address_is_not_contacted(claude, network, address):
    network.addresses.append(address)
    assert is_refused(claude)
    assert (network.lookups, network.requests) == (["claude.ai"], [])


@pytest.mark.parametrize("url", ["http://app.example.org/a", "https://me@app.example.org/a", "file:///a"])
def test_only_a_plain_https_address_is_looked_up(site, network, url):
    assert is_refused(App(site, url))
    assert network.lookups == []


def test_a_redirect_is_not_followed(claude, network):
    network.status = 302
    assert is_refused(claude)
    assert network.requests == [(PUBLIC_ADDRESS, "claude.ai", False)]


@pytest.mark.parametrize(
    "changes",
    [
        {"logo_uri": "x" * 16_384},
        {"client_id": "https://other.example.org/client.json"},
        {"client_secret": "published"},
        {"redirect_uris": [*CLAUDE["redirect_uris"], "http://other.example.org/"]},
    ],
)
def test_a_document_that_is_too_large_or_not_valid_is_refused(claude, network, changes):
    network.document = CLAUDE | changes
    assert is_refused(claude)


def test_an_answer_that_does_not_end_is_abandoned(claude, network, settings, caplog):
    settings.OAUTH2_PROVIDER = settings.OAUTH2_PROVIDER | {"CIMD_FETCH_TIMEOUT_SECONDS": 0.5}
    released = threading.Event()
    network.before_answer = released.wait
    try:
        assert is_refused(claude)
    finally:
        released.set()
        # The mocks must outlive the abandoned thread.
        for thread in threading.enumerate():
            if thread.name == "oauth-fetch":
                thread.join()
    assert "did not arrive in time" in caplog.text


def test_only_a_signed_in_person_causes_a_fetch(claude, network):
    assert App(Client(), claude.client_id).ask(prompt="none")["Location"].startswith("/sign-in/")
    assert get_error(claude.exchange("code")) == "invalid_client"
    assert network.lookups == []
    issued = claude.connect()
    Application.objects.update(cimd_expires_at=timezone.now() - timedelta(days=1))
    assert (claude.refresh(issued).status_code, len(network.lookups)) == (200, 1)
    network.document = CLAUDE | {"redirect_uris": ["https://claude.ai/moved"]}
    assert claude.ask().status_code == 400
