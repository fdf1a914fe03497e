"""`/mcp` on the real server, with the official client."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
import requests
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from api.mcp import calls, tools

GENERATIONS = {"legacy": "2025-11-25", "auto": "2026-07-28"}


@pytest.fixture(scope="module")
def server(module_installation):
    installed = module_installation
    installed.token = installed.init()["token"]
    installed.other_token = installed.init("Kite", owner="otto")["token"]
    return installed.serve(SOULKEEP_ALLOWED_HOSTS=".lan.example.org")


@asynccontextmanager
async def over_http(server, token, mode="auto"):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


def over_stdio(server, token, mode):
    program, *arguments = server.command
    env = server.env | {"SOULKEEP_URL": server.url, "SOULKEEP_TOKEN": token}
    return Client(StdioServerParameters(command=program, args=[*arguments, "mcp"], env=env), mode=mode)


def post(server, token, name="bootstrap", arguments=None, **headers):
    """A call with no handshake and no protocol headers."""
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    request["params"] = {"name": name, "arguments": arguments or {}}
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    return requests.post(f"{server.url}/mcp", json=request, headers=headers, timeout=60)


@pytest.mark.parametrize("mode", GENERATIONS)
@pytest.mark.parametrize("connect", [over_http, over_stdio])
def test_an_agent_wakes_remembers_and_proposes_but_cannot_change_itself(server, connect, mode):
    fact = f"Olive keeps bees 🐝 and likes {connect.__name__} {mode}."
    identity = server.api(server.token, "GET", "files/self/identity.md").json()

    async def converse():
        async with connect(server, server.token, mode) as client:
            assert (client.protocol_version, client.instructions) == (GENERATIONS[mode], calls.INSTRUCTIONS)
            listed = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert set(tools.ALL) - set(listed) == {tool.name for tool in tools.background.TOOLS}
            assert listed["bootstrap"].meta["anthropic/maxResultSizeChars"] == 500_000
            assert listed["recall"].annotations.read_only_hint

            assert identity["content"] in (await client.call_tool("bootstrap")).content[0].text
            await client.call_tool("remember", {"text": fact})
            assert fact in (await client.call_tool("recall", {"query": "bees"})).content[0].text

            change = {"path": "Self/Identity.md", "append": fact}
            refused = await client.call_tool("write_file", change)
            assert refused.is_error
            assert "`propose`" in refused.content[0].text
            proposed = await client.call_tool("propose", change | {"reason": "Why"})
            proposal = json.loads(proposed.content[0].text)
            for door in ("approve", "delete_file", "rename_file", "restore", "import", "toggle_self_space"):
                assert (await client.call_tool(door, {"id": proposal["id"]})).is_error
            assert (
                await client.call_tool("propose", change | {"reason": "R", "status": "approved"})
            ).is_error
            return proposal["id"]

    proposal = asyncio.run(converse())
    assert server.api(server.token, "GET", f"proposals/{proposal}").json()["status"] == "pending"
    assert server.api(server.token, "GET", "files/self/identity.md").json() == identity


def test_clients_at_once_each_see_their_own_soul(server):
    async def names(token):
        async with over_http(server, token) as client:
            results = await asyncio.gather(*(client.call_tool("bootstrap") for _ in range(20)))
            return {result.content[0].text.split("Soul: ")[1].split()[0] for result in results}

    async def both():
        return await asyncio.gather(names(server.token), names(server.other_token))

    assert asyncio.run(both()) == [{"Juno"}, {"Kite"}]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "box.lan.example.org"}, 200),
        ({"Host": "example.com"}, 421),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "http://localhost.example.com"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_the_sites_own_hosts_and_origins_are_answered(server, headers, status):
    assert post(server, server.token, **headers).status_code == status


@pytest.mark.parametrize("token", ["", "soul_unknown"])
def test_a_call_without_a_known_token_is_refused_as_in_rest(server, token):
    answer = post(server, token)
    assert (answer.status_code, answer.json()["error"]["code"]) == (401, "unauthenticated")


def test_a_request_may_be_as_large_as_in_rest_and_no_larger(server):
    within = post(server, server.token, "remember", {"text": "a" * 6 * 2**20})
    assert "16 KiB" in within.json()["result"]["content"][0]["text"]
    over = post(server, server.token, "remember", {"text": "a" * 8 * 2**20})
    assert (over.status_code, over.json()["error"]["code"]) == (413, "too_large")


def test_a_repeat_under_one_key_acts_once(server):
    answers = [
        post(server, server.other_token, "observe", {"text": "Once"}, Idempotency_Key="k") for _ in "ab"
    ]
    assert answers[0].json() == answers[1].json()
    assert len(server.api(server.other_token, "GET", "observations").json()["results"]) == 1


def test_the_first_call_is_answered_and_the_rate_limit_is_rests(installation):
    token = installation.init()["token"]
    installation.serve(SOULKEEP_RATE_LIMIT="2", SOULKEEP_ALLOWED_HOSTS="*")
    assert not post(installation, token).json()["result"]["isError"]
    assert post(installation, token, Origin="https://example.com").status_code == 403
    # Enough to pass the limit even if a new minute begins among them.
    limited = [answer for _ in range(5) if (answer := post(installation, token)).status_code != 200]
    assert {(answer.status_code, answer.headers["Retry-After"].isdecimal()) for answer in limited} == {
        (429, True)
    }
