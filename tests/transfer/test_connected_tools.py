"""The Tools page's line and list of tools, and the tool that a session came from."""

import html
import re
import shlex
import sys

import pytest
from django.utils import timezone

from chat import conversations
from identity.accounts import tokens
from identity.actors import Actor
from identity.models import Token
from memory.sessions import sessions
from soulkeep.cli.connections import connect
from tests.api.oauth.apps import App, present, register
from tests.conftest import Api
from transfer import connect_lines, connected_tools, platforms

PAGE = "/souls/juno/connect/"
HERE = {"Host": "localhost:8000"}
CODEX, CLAUDE = {"X_Soulkeep_Tool": "codex"}, {"X_Soulkeep_Tool": "claude-code"}


def read_lines(response):
    """What `connect` makes of each line on the page."""
    lines = re.findall(r'<code id="line[\w-]*">(.*)</code>', response.text)
    commands = [shlex.split(html.unescape(line)) for line in lines]
    return [connect.make_context("connect", words[words.index("connect") + 1 :]).params for words in commands]


def list_uses(owner, soul):
    found = connected_tools.list_connected(owner, soul)
    return [(tool.title, bool(tool.fetched), tool.sent and tool.sent.what) for tool in found]


@pytest.mark.parametrize("slug", platforms.SLUGS)
def test_the_line_has_capture_on_wherever_the_tool_can_capture(site, soul, slug):
    choices = [True, False] if platforms.get(slug).has_prompt_hook else [None]
    local = site.get(PAGE, {"platform": slug}, headers=HERE)
    assert [(line["platform"], line["soul"], line["prompt_hook"]) for line in read_lines(local)] == [
        (slug, "juno", choice) for choice in choices
    ]
    remote = site.post(f"{PAGE}?platform={slug}", follow=True)
    assert [line["prompt_hook"] for line in read_lines(remote)] == choices
    assert {tokens.find(line["token"]).soul for line in read_lines(remote)} == {soul}
    for page in (local, remote):
        assert ('id="capture" checked' in page.text) == (True in choices)


def test_a_switch_that_is_off_stays_off_when_a_token_is_made(site, soul):
    assert 'id="capture" checked' not in site.post(PAGE, {"capture": ["off"]}, follow=True).text
    assert 'id="capture" checked' in site.post(PAGE, {"capture": ["off", "on"]}, follow=True).text


def test_tools_that_share_a_token_are_listed_apart_with_what_each_did(owner, soul, api, site):
    assert 'id="connected"' not in site.get(PAGE).text
    api.get("bootstrap", **CODEX)
    api.get("bootstrap", **CLAUDE)
    session = api.post("sessions", **CLAUDE).json()["id"]
    api.post(f"sessions/{session}/messages", {"role": "user", "text": "Hello"}, **CLAUDE)
    assert list_uses(owner, soul) == [("Claude Code", True, "a message"), ("Codex", True, None)]
    api.post(f"sessions/{session}/close", {"handoff": "Carry on."}, **CLAUDE)
    assert list_uses(owner, soul)[0] == ("Claude Code", True, "a handoff")
    assert "A handoff, <time" in site.get(PAGE).text
    tokens.revoke(owner, soul.tokens.get())
    assert list_uses(owner, soul) == []


def test_a_refused_write_is_not_shown_as_sent(owner, soul):
    reader, session = Api(tokens.issue(owner, soul, "R", read_only=True)), sessions.start(owner, soul)[0]
    refused = reader.post(f"sessions/{session.pk}/messages", {"role": "user", "text": "Hi"}, **CODEX)
    assert (refused.status_code, list_uses(owner, soul)) == (403, [])


def test_a_check_is_no_fetch_but_still_shows_that_the_token_was_used(owner, soul, api):
    api.post("sync", {"platform": "codex", "mode": "project"}, X_Soulkeep_Check="1", **CODEX)
    assert list_uses(owner, soul) == []
    assert soul.tokens.get().last_used_at


def test_a_fetch_from_before_tools_were_named_is_listed(owner, soul, secret):
    Token.objects.update(last_fetched_at=timezone.now())
    assert list_uses(owner, soul) == [("", True, None)]


@pytest.mark.parametrize("name", ["<script>", "x" * 5000, "base", "../codex", "chat", "\0"], ids=range(6))
def test_a_name_that_is_no_tool_is_not_stored(owner, soul, api, name):
    api.get("bootstrap", X_Soulkeep_Tool=name)
    assert api.post("sessions", X_Soulkeep_Tool=name).json()["tool"] == ""
    assert list(soul.tokens.get().uses) == [""]


@pytest.mark.parametrize(
    ("key", "header", "tool", "title"),
    [
        ("", CODEX, "codex", "Codex"),
        ("claude-code:1", {}, "claude-code", "Claude Code"),
        (f"{conversations.KEY_PREFIX}1", {}, "chat", "the chat"),
        ("mine:1", {}, "", ""),
        ("codex", {}, "", ""),
    ],
)
def test_a_session_says_which_tool_it_came_from(api, site, key, header, tool, title):
    session = api.post("sessions", {"key": key}, **header).json()["id"]
    assert api.get(f"sessions/{session}", **CLAUDE).json()["tool"] == tool
    for page in ("", f"{session}/"):
        shown = re.findall(
            r" from (Codex|Claude Code|the chat)", site.get(f"/souls/juno/sessions/{page}").text
        )
        assert shown == ([title] if title else [])


def test_a_token_can_ask_what_it_may_do(api):
    assert api.get("token").json() == {"name": "laptop", "soul": "juno", "read_only": False}


@pytest.mark.parametrize(
    "sent", [{"HTTP_HOST": "testserver"}, {"HTTP_HOST": "localhost", "REMOTE_ADDR": "172.17.0.1"}]
)
def test_a_browser_elsewhere_is_offered_a_token_and_shown_none_of_the_servers_paths(site, soul, sent):
    page = site.get(PAGE, **sent)
    assert read_lines(page) == []
    assert "pipx install" in page.text and "Get a line with an access token" in page.text
    assert sys.prefix not in page.text and "SOULKEEP_HOME" not in page.text


def test_a_line_sets_only_a_chosen_data_folder_and_never_the_databases_address(site, soul, monkeypatch):
    monkeypatch.delenv("SOULKEEP_HOME", raising=False)
    assert connect_lines.build_for_this_machine("status").startswith(sys.prefix)
    monkeypatch.setenv("SOULKEEP_HOME", "chosen")
    assert connect_lines.build_for_this_machine("status").startswith("SOULKEEP_HOME=/")
    monkeypatch.setenv("DATABASE_URL", "postgres://soulkeep:hunter2@db/soulkeep")
    page = site.get(PAGE, headers=HERE).text
    assert ("<code>DATABASE_URL</code>" in page, "hunter2" in page) == (True, False)


def poll(site, slug):
    return site.get(f"{PAGE}status/", {"platform": slug}, headers={"HX-Request": "true"})


def test_the_page_waits_for_the_chosen_tool_and_no_other(site, api):
    api.get("bootstrap", **CLAUDE)
    assert poll(site, "codex").status_code == 204
    api.get("bootstrap", **CODEX)
    assert "Codex is connected" in poll(site, "codex").text


def test_the_page_knows_a_hosted_app_by_where_its_grant_went(site, soul):
    callback = "https://claude.ai/api/mcp/auth_callback"
    app = App(site, register(redirect_uris=[callback]).json()["client_id"], callback)
    tokens.record_fetch(Actor.agent(present(app.connect()["access_token"])))
    assert "Claude app is connected" in poll(site, "claude-ai").text
    assert poll(site, "chatgpt").status_code == 204
