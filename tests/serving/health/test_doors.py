"""Findings and hints as they reach an agent, an owner and a terminal."""

import json

import pytest
from django.urls import reverse

from identity.accounts import tokens
from identity.files import files
from memory.forgetting import erasure
from serving import health
from serving.models import Receipt
from tests.api.test_mcp_tools import Caller
from tests.conftest import Api, signed_in

FACT = "The owner is allergic to nuts."
TRAIT = "I tend to over-explain in my answers."
NOTE = "self/memory/care.md"


def codes(reply):
    return [(hint["code"], hint["line"]) for hint in reply["hints"]]


def test_a_write_is_stored_and_hinted_only_for_what_it_adds(api):
    first = api.put(NOTE, f"{FACT} [[gone]]\n")
    assert first.status_code == 201
    assert codes(first.json()) == [("owner_fact_in_self", 1), ("dangling_link", 1)]
    assert FACT in api.get(f"files/{NOTE}").json()["content"]
    longer = f"# Care\n\n{FACT} [[gone]] I ask first.\n"
    assert api.put(NOTE, longer, 1).json()["hints"] == []
    assert api.put(NOTE, longer, 2).json()["hints"] == []
    assert codes(api.put(NOTE, f"{longer}\nTODO: call back\n", 2).json()) == [("status_in_self", 5)]


def test_size_and_name_are_hinted_once(api):
    path = "self/memory/Methodology.md"
    assert codes(api.put(path, "x " * 26_000).json()) == [("large_file", None), ("similar_names", None)]
    assert api.put(path, "x " * 27_000, 1).json()["hints"] == []


def test_a_text_that_is_only_proposed_can_be_hinted(agent, soul):
    hints = health.list_file_hints(
        agent, soul, "Self/Identity.md", "I am Juno.\nwarmth: warm\n", "I am Juno.\n"
    )
    assert [(hint.code, hint.path, hint.line) for hint in hints] == [
        ("settings_in_identity", "self/identity.md", 2)
    ]


def test_a_memory_about_the_agent_is_stored_with_a_hint(api):
    assert api.post("memories", {"text": FACT}).json()["hints"] == []
    reply = api.post("memories", {"text": TRAIT}).json()
    assert [(hint["code"], hint["memory"]) for hint in reply["hints"]] == [
        ("self_knowledge_in_memory", reply["id"])
    ]
    assert api.get(f"memories/{reply['id']}").json()["text"] == TRAIT


def test_a_bulk_load_gets_ten_hints_and_a_count(api):
    reply = api.post("memories", [{"text": FACT}, *({"text": f"{TRAIT} {n}"} for n in range(25))]).json()
    assert [hint["memory"] for hint in reply["hints"]] == [row["id"] for row in reply["results"][1:11]]
    assert reply["hints"][-1]["more"] == 15


def test_a_hint_keeps_no_copy_of_an_erased_memory(owner, soul, api):
    reply = api.post("memories", {"text": f"{TRAIT} So it goes."}, Idempotency_Key="k").json()
    erasure.erase_memory(owner, soul, int(reply["id"]))
    assert reply["hints"] and "over-explain" not in Receipt.objects.get().body


def test_the_tools_give_the_same_hints_and_findings_as_rest(secret, api):
    call = Caller(secret)
    assert codes(call("write_file", path=NOTE, content=FACT)) == [("owner_fact_in_self", 1)]
    assert call("write_file", path=NOTE, append="I ask first.")["hints"] == []
    assert codes(call("remember", text=TRAIT)) == [("self_knowledge_in_memory", 1)]
    listed = api.get("health").json()
    assert listed["next"] is None and len(listed["results"]) == 3
    assert call("look_up", kind="health")["results"] == listed["results"]
    assert call("look_up", kind="health", offset=1, limit=1)["results"] == listed["results"][1:2]


def test_any_token_of_the_soul_reads_its_health_and_no_one_else(owner, outsider, moderator, soul):
    assert Api(tokens.issue(owner, soul, "viewer", read_only=True)).get("health").status_code == 200
    assert Api("soul_wrong").get("health").status_code == 401
    for person in (outsider, moderator):
        assert signed_in(person).get(reverse("health-findings", args=[soul.slug])).status_code == 404


@pytest.mark.parametrize("maps", [[], ["index/all.md"]])
def test_the_page_shows_text_as_text_and_links_to_each_fix(owner, soul, site, api, maps):
    for path in maps:
        files.write(owner, soul, path, "A map.", None)
    api.put("self/memory/Methodology.md", "The owner is allergic to <script>nuts</script>.")
    api.post("memories", {"text": TRAIT})
    page = site.get(reverse("health-findings", args=[soul.slug]))
    assert "&lt;script&gt;nuts" in page.text
    addresses = [address for group in page.context["groups"] for _, address in group["rows"]]
    assert [site.get(address).status_code for address in addresses] == [200] * 4
    assert addresses[2].endswith(maps[0] if maps else "index/notes.md")


def test_doctor_reports_every_soul_beside_a_server_and_sends_no_control_sequence(installation):
    token = installation.init("Juno")["token"]
    installation.init("Tern", owner="otto")
    body = {"content": "The owner is allergic to \x1b]0;x\x07\x9b2J\u202enuts."}
    installation.serve().api(token, "PUT", "files/self/journal/day.md", json=body)

    shown = installation.run("doctor")
    assert shown.returncode == 0
    assert "juno: 1 finding\n  self/journal/day.md:1  [owner_fact_in_self]" in shown.stdout
    assert "tern: no findings" in shown.stdout
    assert shown.stdout.replace("\n", "").isprintable()

    [juno] = json.loads(installation.run("doctor", "juno", "--json").stdout)["souls"]
    assert juno["findings"] == installation.api(token, "GET", "health").json()["results"]
    unknown = installation.run("doctor", "nobody", "--json")
    assert (unknown.returncode, json.loads(unknown.stdout)["error"]["code"]) == (1, "not_found")
