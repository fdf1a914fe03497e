"""Two web processes on one database, as behind a proxy that sends each request to either."""

import asyncio
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.api.test_mcp import over_http
from tests.conftest import PASSWORD
from tests.language_models import HANG, stream
from tests.servers import MigratedInstallation, eventually, own_database

pytestmark = pytest.mark.slow

# More than a process has threads.
READERS = 20


class Browser:
    """Cookies ignore the port, so one sign-in serves both processes."""

    def __init__(self):
        self.http = requests.Session()

    def get(self, address, **headers):
        return requests.get(address, cookies=self.http.cookies, headers=headers, timeout=60)

    def post(self, address, /, **fields):
        fields["csrfmiddlewaretoken"] = next(c.value for c in self.http.cookies if "csrf" in c.name)
        answer = self.http.post(address, fields, timeout=60)
        assert answer.status_code == 200, answer.text
        return answer


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with own_database(migrated=True) as database_url:
        one, two = (MigratedInstallation(tmp_path_factory.mktemp("web"), database_url) for _ in range(2))
        one.env["SOULKEEP_EMBEDDER"] = "off"
        two.env, two.home = one.env, one.home
        try:
            browser = Browser()
            browser.http.get(one.serve().first_admin_link, timeout=60)
            browser.post(one.first_admin_link, username="olive", password1=PASSWORD, password2=PASSWORD)
            yield one, two.serve("--no-worker"), browser
        finally:
            two.stop()
            one.stop()


def texts(server, token, session):
    return [row["text"] for row in server.api(token, "GET", f"sessions/{session}/messages").json()["results"]]


def test_one_turn_runs_across_processes_and_what_it_was_told_surfaces_in_the_other(pair):
    one, two, _ = pair
    token, told = one.init("Kite")["token"], "My daughter Wren is allergic to sesame."
    servers, gate = [one, two] * 3, threading.Barrier(6)
    ids = [server.api(token, "POST", "sessions", json={}).json()["id"] for server in servers]
    # Each process has its index of the soul before there is anything in it.
    for server in (one, two):
        assert server.api(token, "GET", "memories/search?q=Wren").json()["results"] == []

    def race(server, session):
        gate.wait()
        return server.api(token, "POST", f"sessions/{session}/turns", json={"message": told})

    with ThreadPoolExecutor(6) as pool:
        answers = dict(zip(ids, pool.map(race, servers, ids), strict=True))
    assert sorted(answer.status_code for answer in answers.values()) == [201, *[409] * 5]
    assert [texts(two, token, session) for session in ids] == [[told]] * 6
    [first] = [session for session in ids if answers[session].ok]
    assert all(0 < int(each.headers["Retry-After"]) <= 5 for each in answers.values() if not each.ok)

    async def ask():
        async with over_http(two, token) as client:
            return await client.call_tool("start_turn", {"message": "Does Wren have any allergies?"})

    refused = asyncio.run(ask())
    assert (refused.is_error, "Busy" in refused.content[0].text) == (True, True)
    route = f"sessions/{first}/turns/{answers[first].json()['id']}/finish"
    assert one.api(token, "POST", route, json={"reply": "Noted."}).ok
    one.api(token, "POST", f"sessions/{first}/close", json={})
    eventually(lambda: not one.api(token, "GET", f"sessions/{first}").json()["pending"])

    turn = json.loads(asyncio.run(ask()).content[0].text)
    assert ["sesame" in memory["text"] for memory in turn["memories"]] == [True]
    assert texts(one, token, turn["session_id"]) == ["Does Wren have any allergies?"]


def test_a_reply_that_one_process_writes_is_read_and_stopped_through_the_other(pair, endpoint):
    one, two, browser = pair
    token = one.init("Juno")["token"]
    route = {
        "uses": "conversation",
        "untested": "yes",
        "address": endpoint.url,
        "model": "scripted",
        "timeout": 120,
    }
    browser.post(f"{two.url}/models/", **route)
    endpoint.says(stream("Once upon", HANG), "The end.")
    chat = browser.post(f"{one.url}/souls/juno/chat/new/", message="A story?").url.removeprefix(one.url)
    eventually(lambda: "Once upon" in browser.get(two.url + chat).text)

    news = re.search(r'hx-get="(\S+/news/\S+)"', browser.get(one.url + chat).text)[1].replace("&amp;", "&")
    with ThreadPoolExecutor(READERS) as pool:
        waiting = pool.map(lambda _: browser.get(one.url + news).status_code, range(READERS))
        assert list(waiting) == [204] * READERS
    session = two.api(token, "POST", "sessions", json={}).json()["id"]
    assert two.api(token, "POST", f"sessions/{session}/turns", json={"message": "hi"}).status_code == 409

    assert "You stopped it." in browser.post(f"{two.url}{chat}stop/").text
    assert endpoint.hung_up.wait(20)
    browser.post(f"{two.url}{chat}retry/")
    eventually(lambda: "End conversation" in browser.get(one.url + chat).text)
    assert texts(one, token, chat.split("/")[-2]) == ["A story?", "Once upon", "The end."]
    assert "Traceback" not in one.output + two.output
