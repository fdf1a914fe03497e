"""The proxy here is a second scripted endpoint, which answers whatever it is sent."""

import threading
import uuid

import pytest
from django.utils import timezone

from identity import webhooks
from identity.models import Webhook
from identity.webhooks import sending
from inference.clients import is_loopback
from inference.embeddings.embedder import Embedder
from inference.llm import routes
from tests.inference.embeddings.test_embedder import vectors
from tests.language_models import Endpoint


@pytest.fixture
def proxy(monkeypatch):
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.says("From the proxy.")
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            for spelling in (name, name.upper()):
                monkeypatch.setenv(spelling, server.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield server
        server.shutdown()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "LocalHost", "127.1"])
def test_nothing_for_loopback_goes_to_the_proxy(host, proxy, endpoint, admin):
    endpoint.url = endpoint.url.replace("127.0.0.1", host)
    endpoint.says("Direct.", vectors, {})
    assert routes.complete(endpoint.route("fast"), "Answer.", "Private.") == "Direct."
    assert Embedder("remote", endpoint.url).ready(wait=True)
    webhooks.set_address(admin, f"http://127.0.0.1:{endpoint.server_port}/hook")
    sending.send(Webhook.objects.get(), uuid.uuid4(), "test", timezone.now(), {})
    assert (len(endpoint.requests), proxy.requests) == (3, [])


def test_a_model_on_another_machine_is_reached_through_the_proxy(proxy, endpoint, db):
    endpoint.url = "http://models.invalid/v1"
    assert routes.complete(endpoint.route("fast"), "Answer.", "Hello.") == "From the proxy."


def test_every_spelling_of_loopback_is_known():
    names = ["localhost.", "ollama.localhost", "ip6-localhost"]
    numbers = ["127.8.9.10", "2130706433", "0x7f.1", "0.0.0.0", "[::1]", "[0:0::1]", "[::ffff:127.0.0.1]"]
    others = ["localhost.example.org", "127.0.0.1.example.org", "notlocalhost", "192.0.2.1", "[2001:db8::1]"]
    assert [
        host for host in names + numbers + others if is_loopback(f"http://{host}:1/v1")
    ] == names + numbers
