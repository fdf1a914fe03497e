"""The official MCP client signs in to a real server, while a person consents in Chromium."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue

import httpx2
import pytest
import requests
from mcp import Client
from mcp.client.auth.oauth2 import AuthorizationCodeResult, OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata
from playwright.sync_api import expect

from tests.api.oauth.apps import App, read_query
from tests.browsers import become_first_admin, inspect
from tests.conftest import PASSWORD

WAIT_SECONDS = 300
PUBLIC_URL = "https://soul.example.org"


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


@pytest.fixture
def callback():
    """The app's own server. `answers` gets the query of each redirect."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/callback?"):
                server.answers.put(read_query(self.path))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<h1>Back in the app</h1>")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.url = Queue(), f"http://127.0.0.1:{server.server_port}/callback"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


async def converse(address, callback, storage, pages):
    async def open_page(url):
        pages.put(url)

    async def read_answer():
        return AuthorizationCodeResult(**await asyncio.to_thread(callback.answers.get, timeout=WAIT_SECONDS))

    metadata = OAuthClientMetadata(client_name="Notes", redirect_uris=[callback.url])
    auth = OAuthClientProvider(address, metadata, storage, open_page, read_answer)
    async with (
        httpx2.AsyncClient(auth=auth, timeout=WAIT_SECONDS, trust_env=False) as http,
        Client(streamable_http_client(address, http_client=http)) as client,
    ):
        assert "does not record the conversation" in client.instructions
        assert [each.name for each in (await client.list_prompts()).prompts] == [
            "load_soul",
            "save_conversation",
        ]
        assert "`bootstrap`" in (await client.get_prompt("load_soul")).messages[0].content.text
        assert "Kite" in (await client.call_tool("bootstrap")).content[0].text
        await client.call_tool("remember", {"text": "Olive keeps bees."})

        first = storage.tokens
        auth.context.token_expiry_time = 1
        assert "keeps bees" in (await client.call_tool("recall", {"query": "bees"})).content[0].text
        assert storage.tokens.refresh_token != first.refresh_token
        return auth.context.oauth_metadata


def test_the_official_client_signs_in_calls_refreshes_and_revokes(installation, page, callback):
    bearer = installation.init()["token"]
    installation.init("Kite")
    installation.serve()
    become_first_admin(page, installation)
    page.context.clear_cookies()
    address, storage, pages = f"{installation.url}/mcp", Storage(), Queue()

    # Playwright's event loop has this thread.
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, converse(address, callback, storage, pages))
        running.add_done_callback(lambda _: pages.put(None))
        page.goto(pages.get(timeout=WAIT_SECONDS) or running.result())
        page.get_by_label("Username").fill("olive")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", name="Connect “Notes”?")).to_be_visible()
        expect(page.locator("#consent")).to_contain_text(callback.url)
        inspect(page, "oauth-consent")
        page.get_by_label("Soul", exact=True).select_option("Kite")
        page.get_by_label("Read and write").check()
        page.get_by_role("button", name="Allow").click()
        expect(page.get_by_role("heading", name="Back in the app")).to_be_visible()
        server = running.result()

    for name, path in {"connect": "connect/?platform=chatgpt", "tokens": "tokens/"}.items():
        page.goto(f"{installation.url}/souls/kite/{path}")
        expect(page.locator("#main")).to_contain_text("Notes (127.0.0.1)")
        inspect(page, f"oauth-{name}")

    def call(token):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        return requests.post(address, json=request, headers={"Authorization": f"Bearer {token}"}, timeout=60)

    assert call(storage.tokens.access_token).status_code == 200
    client = storage.client.client_id, storage.client.client_secret
    requests.post(
        server.revocation_endpoint, {"token": storage.tokens.refresh_token}, auth=client, timeout=60
    )
    refused = call(storage.tokens.access_token)
    assert (refused.status_code, call(bearer).status_code) == (401, 200)
    assert refused.headers["WWW-Authenticate"].startswith(
        f'Bearer resource_metadata="{installation.url}/.well-known/oauth-protected-resource/mcp"'
    )
    page.reload()
    expect(page.get_by_role("listitem").filter(has_text="Notes")).to_contain_text("revoked")


def test_a_public_server_gives_each_apps_steps_and_explains_a_refusal(installation, page, callback):
    installation.init()
    installation.serve()
    become_first_admin(page, installation)
    installation.stop()
    installation.serve(SOULKEEP_PUBLIC_URL=PUBLIC_URL, SOULKEEP_ALLOWED_HOSTS="127.0.0.1")
    local = installation.url
    for app, words in {"claude-ai": "Add custom connector", "chatgpt": "Developer mode"}.items():
        page.goto(f"{local}/souls/juno/connect/?platform={app}")
        expect(page.locator("#app")).to_contain_text(words)
        expect(page.locator("#address")).to_have_text(f"{PUBLIC_URL}/mcp")
        inspect(page, f"oauth-steps-{app}")

    client = {"client_name": "Notes", "redirect_uris": [callback.url], "token_endpoint_auth_method": "none"}
    client_id = requests.post(f"{local}/api/oauth/register", json=client, timeout=60).json()["client_id"]
    page.goto(local + App(None, client_id, callback.url).build_url(resource="https://soul.example.org/api"))
    expect(page.locator("#problem")).to_contain_text(f"another address than {PUBLIC_URL}/mcp")
    inspect(page, "oauth-refused")
    page.get_by_role("link", name="Return to the app").click()
    assert callback.answers.get(timeout=WAIT_SECONDS)["error"] == "invalid_target"
