"""Masking at every door, and giving back what was only a guess."""

import json

import pytest
from django.apps import apps
from django.urls import reverse

from api.mcp import calls
from identity.errors import Forbidden
from identity.files import files
from identity.models import AuditEntry, Secret
from identity.proposals import proposals
from identity.souls import goals
from memory.forgetting import erasure
from serving import masked_secrets
from serving.background import preferences
from tests.transfer.importers.samples import tree
from transfer.importers import applying, planning

PASSWORD = "Kestrel-4410"
SAID = f"the password is {PASSWORD}"
KEY = "ghp_" + "a1B2c3D4" * 5


def stored():
    """Every value of every table."""
    return " ".join(str(list(model._base_manager.values_list())) for model in apps.get_models())


def restore_all(site, soul):
    for secret in Secret.objects.filter(restored=False):
        answer = site.post(reverse("masked-decide", args=[soul.slug, secret.pk]), {"do": "restore"})
        assert answer.status_code == 302


def new(api, route, body=None):
    return api.post(route, body or {}).json()["id"]


def in_session(route, body, method="POST"):
    return lambda api, text: api.request(method, f"sessions/{new(api, 'sessions')}{route}", body(text))


def proposing(api, reason="Why"):
    return api.post("proposals", {"path": "instructions.md", "append": "Be brief.", "reason": reason})


def finishing(api, text):
    session = new(api, "sessions")
    turn = new(api, f"sessions/{session}/turns", {"message": "Hello"})
    return api.post(f"sessions/{session}/turns/{turn}/finish", {"reply": text})


DOORS = {
    "memory": lambda api, text: api.post("memories", {"text": text}),
    "memories": lambda api, text: api.post("memories", [{"text": "Tea"}, {"text": text}]),
    "source": lambda api, text: api.post("memories", {"text": "Tea", "source": text}),
    "correction": lambda api, text: api.patch(
        f"memories/{new(api, 'memories', {'text': 'T'})}", {"text": text}
    ),
    "goal": lambda api, text: api.post("goals", {"title": text}),
    "next step": lambda api, text: api.patch(
        f"goals/{new(api, 'goals', {'title': 'T'})}", {"next_step": text}
    ),
    "goals file": lambda api, text: api.put(
        "self/goals.md", f"- Plan\n    - Next: {text}\n", api.get("files/self/goals.md").json()["revision"]
    ),
    "note": lambda api, text: api.put("self/journal/today.md", f"{text}\n"),
    "relationships": lambda api, text: api.put("self/relationships.md", f"{text}\n", 1),
    "proposed note": lambda api, text: api.post(
        "proposals", {"path": "self/relationships.md", "append": text, "reason": "Why"}
    ),
    "reason": proposing,
    "revised reason": lambda api, text: api.patch(
        f"proposals/{proposing(api).json()['id']}", {"append": "Be kind.", "reason": text}
    ),
    "comment": lambda api, text: api.post(
        f"proposals/{proposing(api).json()['id']}/comments", {"text": text}
    ),
    "observation": lambda api, text: api.post("observations", {"text": text}),
    "reminder": lambda api, text: api.post("reminders", {"text": text}),
    "question": lambda api, text: api.post("unprompted/questions", {"question": text}),
    "project": lambda api, text: api.post("sessions", {"project": text}),
    "message": in_session("/messages", lambda text: {"role": "user", "text": text}),
    "tool output": in_session("/messages", lambda text: {"role": "tool", "text": text}),
    "turn": in_session("/turns", lambda text: {"message": text}),
    "reply": finishing,
    "summary": in_session("", lambda text: {"summary": text}, "PATCH"),
    "handoff": in_session("/close", lambda text: {"handoff": text}),
    "goal at a close": in_session("/close", lambda text: {"goals": [{"title": "T", "next_step": text}]}),
}


@pytest.fixture(params=DOORS)
def write(request, api, owner, soul):
    preferences.configure(owner, soul, on=True, quiet_from=None, quiet_until=None, daily_cap=3)
    goals.add(owner, soul, "Plan")
    return lambda text: DOORS[request.param](api, text)


def test_a_guess_is_masked_and_counted_and_the_owner_can_restore_it(write, api, site, soul):
    answer = write(SAID)
    assert answer.json()["masked"] == 1
    assert PASSWORD not in stored() + answer.content.decode() + api.prompt()
    assert f"<mark>{PASSWORD}</mark>" in site.get(reverse("masked", args=[soul.slug])).text
    restore_all(site, soul)
    assert SAID in stored()
    assert "Nothing is masked" in site.get(reverse("masked", args=[soul.slug])).text


def test_a_key_of_a_known_format_is_removed_for_good(write):
    assert write(f"use {KEY}").json()["masked"] == 1
    assert KEY not in stored()
    assert not Secret.objects.exists()


def test_an_answer_has_no_count_when_nothing_was_masked(api):
    assert "masked" not in api.post("memories", {"text": "Tea"}).json()


def test_a_tool_and_a_repeated_request_give_the_count_too(api, agent):
    result = calls.call(agent.token, "set_goal", {"title": "NAS", "next_step": f"{SAID}, {KEY}"})
    assert json.loads(result["content"][0]["text"])["masked"] == 2
    answers = [api.post("reminders", {"text": SAID}, Idempotency_Key="k").json() for _ in range(2)]
    assert [answer["masked"] for answer in answers] == [1, 1]


@pytest.mark.parametrize(
    "text",
    ["The design token is primary500", "Password: ask Ana for it", "The PIN 2024 conference is in Oslo"],
)
def test_a_restored_text_is_whole_and_found_and_not_masked_again(text, api, site, soul):
    memory = new(api, "memories", {"text": text})
    assert new(api, "memories", {"text": text}) == memory
    restore_all(site, soul)
    assert api.get(f"memories/{memory}").json()["text"] == text
    assert [hit["text"] for hit in api.get(f"memories/search?q={text}").json()["results"]] == [text]
    again = api.post("memories", {"text": text}).json()
    assert (again["id"], again.get("masked")) == (memory, None)
    assert AuditEntry.objects.filter(verb="secret.restored").count() == 1


def test_texts_that_differ_only_in_a_guess_stay_apart(api):
    assert len({new(api, "memories", {"text": f"The design token is primary{n}00"}) for n in (5, 6)}) == 2


def test_an_agent_does_not_mask_what_the_owner_wrote(api, owner, soul):
    goal = goals.add(owner, soul, "NAS", SAID)
    files.write(owner, soul, "self/relationships.md", f"{SAID}\n", 1)
    assert (
        api.patch(f"goals/{goal.pk}", {"next_step": f"{SAID}. Ask Ana."}).json()["next_step"].startswith(SAID)
    )
    assert api.put("self/relationships.md", f"{SAID}\nAna is kind.\n", 2).json()["content"].startswith(SAID)


def test_a_proposal_for_a_protected_file_is_shown_as_it_was_sent(agent, soul):
    assert proposals.propose(agent, soul, "instructions.md", SAID, 1, "Why").content == SAID


def test_a_name_that_holds_a_secret_is_refused(api):
    answers = [api.put(f"self/memory/{KEY}.md", "Text"), api.post("entities", {"name": SAID})]
    assert [answer.json()["error"]["code"] for answer in answers] == ["secret", "secret"]


def test_a_line_that_its_mark_makes_too_long_is_refused_with_that_cause(api):
    answer = api.post("goals", {"title": "PIN 1234 ".ljust(500, "x")})
    assert "with its secrets masked" in answer.json()["error"]["message"]


def test_only_the_owner_sees_a_guess(api, agent, soul):
    new(api, "memories", {"text": SAID})
    with pytest.raises(Forbidden):
        masked_secrets.list_secrets(agent, soul)


def test_a_guess_can_be_deleted_and_goes_with_the_last_text_that_held_it(api, site, owner, soul):
    first, second = (int(new(api, "memories", {"text": f"{SAID} for {name}"})) for name in ("Ana", "Ben"))
    erasure.erase_memory(owner, soul, first, chosen=[])
    assert Secret.objects.count() == 1
    erasure.erase_memory(owner, soul, second)
    assert not Secret.objects.exists()
    new(api, "memories", {"text": SAID})
    site.post(reverse("masked-decide", args=[soul.slug, Secret.objects.get().pk]), {"do": "delete"})
    assert not Secret.objects.exists()


WORKSPACE = {
    "SOUL.md": f"# Wren\n\nI know that {SAID}.\n",
    "MEMORY.md": f"- For the router {SAID}\n\n{'Filler. ' * 297}The API key is {KEY}. {'More. ' * 199}",
    "goals.md": f"- Mend the NAS\n  - Next: {SAID}\n",
    "self/relationships.md": f"Ana says that {SAID}\n",
}


def test_an_import_masks_all_but_protected_files_and_its_preview_says_so(owner):
    assert applying.preview(owner, planning.build_plan(tree(WORKSPACE))).masked == 4
    soul, _ = applying.create(owner, planning.build_plan(tree(WORKSPACE)), "Wren")
    assert KEY not in stored()
    assert stored().count(PASSWORD) == 1
    assert SAID in files.read(owner, soul, "self/identity.md").content
    again = applying.merge(owner, planning.build_plan(tree(WORKSPACE), is_new=False), soul)
    assert (again.notes, again.proposed, again.masked) == ([], [], 0)


def test_an_import_into_a_soul_masks_what_it_proposes(owner, soul):
    given = {name: text for name, text in WORKSPACE.items() if name != "SOUL.md"}
    assert applying.merge(owner, planning.build_plan(tree(given), is_new=False), soul).masked == 4
    assert PASSWORD not in stored()
