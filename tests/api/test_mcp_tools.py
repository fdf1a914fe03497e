"""The tools, without a transport."""

import json
import re

import pytest
from django.utils import timezone

from api.mcp import calls, tools
from api.mcp.tools.base import MAX_RESULT_CHARS
from identity.accounts import tokens
from identity.files import files
from identity.models import AuditEntry, Proposal
from identity.proposals import proposals
from identity.souls import goals, souls
from memory import reminders
from memory.forgetting import erasure
from memory.memories import memories
from memory.models import Finding
from memory.sessions import sessions
from serving import turns
from serving.models import Heartbeat, Receipt, Run
from tests.conftest import IDENTITY
from textlib.length import count_utf16_units

MARKER = "zebrafish"


class Caller:
    def __init__(self, secret):
        self.secret = secret

    def raw(self, name, key=None, **arguments):
        arguments = {name.removesuffix("_"): value for name, value in arguments.items()}
        return calls.call(tokens.authenticate(self.secret), name, arguments, key)

    def texts(self, name, **arguments):
        result = self.raw(name, **arguments)
        assert not result["isError"], result
        return [block["text"] for block in result["content"]]

    def __call__(self, name, **arguments):
        return json.loads(self.texts(name, **arguments)[-1])

    def refusal(self, name, **arguments):
        result = self.raw(name, **arguments)
        assert result["isError"], result
        return result["content"][0]["text"]


@pytest.fixture
def call(secret):
    return Caller(secret)


@pytest.fixture
def ids(owner, agent, soul):
    """One row of each kind, every one with the marker in it."""
    files.write(owner, soul, "self/memory/mine.md", MARKER, None)
    older, newer = memories.remember(agent, soul, [memories.Fact(f"{MARKER} {n}") for n in (1, 2)])
    finding = Finding.objects.create(
        owner=owner.user, soul=soul, kind="duplicate", memory=older, other=newer, reason=MARKER
    )
    session = sessions.start(agent, soul, project=MARKER)[0].pk
    turn = turns.start(agent, soul, session, MARKER).pk
    turns.finish(agent, soul, session, turn, MARKER)
    run = {"kind": "heartbeat", "state": "done", "text": MARKER, "finished_at": timezone.now()}
    return {
        "turn": turn,
        "message": soul.sessions.get().messages.first().pk,
        "run": Run.objects.create(owner=owner.user, soul=soul, **run).pk,
        "memory": older.pk,
        "finding": finding.pk,
        "goal": goals.add(owner, soul, MARKER).pk,
        "reminder": reminders.add(owner, soul, MARKER).pk,
        "session": session,
        "proposal": proposals.propose(agent, soul, "core/a.md", MARKER, None, MARKER).pk,
    }


# Whether it writes; arguments that its own soul's token may send; and whether they name a row of that soul.
ACCESS = {
    "first_meeting": (True, lambda ids: {}, False),
    "bootstrap": (False, lambda ids: {}, False),
    "read_file": (False, lambda ids: {"path": "self/memory/mine.md"}, True),
    "look_up": (False, lambda ids: {"kind": "proposals", "id": ids["proposal"]}, True),
    "recall": (False, lambda ids: {"query": MARKER}, False),
    "read_conversation": (False, lambda ids: {"message": ids["message"]}, True),
    "describe_myself": (False, lambda ids: {}, False),
    "write_file": (True, lambda ids: {"path": "self/memory/mine.md", "replace": MARKER, "with": "x"}, True),
    "observe": (True, lambda ids: {"text": "T"}, False),
    "propose": (True, lambda ids: {"path": "core/b.md", "append": "T", "reason": "T"}, False),
    "withdraw_proposal": (True, lambda ids: {"id": ids["proposal"]}, True),
    "comment_on_proposal": (True, lambda ids: {"id": ids["proposal"], "text": "T"}, True),
    "relationship_brief": (False, lambda ids: {"kind": "portrait"}, False),
    "draft_relationship": (True, lambda ids: {"kind": "portrait", "claims": []}, False),
    "start_turn": (True, lambda ids: {"message": "T", "session_id": ids["session"]}, True),
    "finish_turn": (
        True,
        lambda ids: {"session_id": ids["session"], "turn_id": ids["turn"], "reply": "T"},
        True,
    ),
    "ask_in_background": (True, lambda ids: {"question": "T"}, False),
    "read_unprompted": (False, lambda ids: {"id": ids["run"]}, True),
    "dismiss_unprompted": (True, lambda ids: {"id": ids["run"]}, True),
    "remember": (True, lambda ids: {"text": "T"}, False),
    "correct_memory": (True, lambda ids: {"id": ids["memory"], "text": "T"}, True),
    "forget": (True, lambda ids: {"id": ids["memory"]}, True),
    "curate": (True, lambda ids: {"id": ids["finding"], "verdict": "keep"}, True),
    "set_goal": (True, lambda ids: {"id": ids["goal"], "status": "done"}, True),
    "set_reminder": (True, lambda ids: {"complete": ids["reminder"]}, True),
    "close_session": (True, lambda ids: {"session_id": ids["session"], "summary": "T"}, True),
}


@pytest.mark.parametrize("name", tools.ALL)
def test_a_tool_serves_only_its_own_soul_and_writes_only_with_the_right(
    name, ids, call, owner, outsider, moderator, soul
):
    assert name in ACCESS, f"{name} has no access rule"
    writes, arguments, names_a_row = ACCESS[name]
    assert tools.ALL[name].writes == writes
    read_only = Caller(tokens.issue(owner, soul, "reader", read_only=True)).raw(name, **arguments(ids))
    assert (read_only["isError"], "(read_only)" in str(read_only)) == (writes, writes)
    Heartbeat.objects.create(owner=owner.user, soul=soul, on=True)
    for person in (owner, outsider, moderator):
        theirs = souls.create(person, "Other", {})
        Heartbeat.objects.create(owner=person.user, soul=theirs, on=True)
        result = Caller(tokens.issue(person, theirs, "t")).raw(name, **arguments(ids))
        assert (result["isError"], MARKER in str(result)) == (names_a_row, False)
    call.texts(name, **arguments(ids))


@pytest.mark.parametrize("kind", tools.ALL["look_up"].schema()["properties"]["kind"]["enum"])
def test_each_kind_is_listed_to_its_own_soul_alone(kind, ids, call, owner):
    call("observe", text=MARKER)
    call("write_file", path="self/memory/link.md", content=f"[[{MARKER}]]")
    other = Caller(tokens.issue(owner, souls.create(owner, "Other", {}), "t"))
    mine = "mine.md" if kind == "files" else MARKER
    assert mine in str(call("look_up", kind=kind))
    assert mine not in str(other("look_up", kind=kind))


@pytest.mark.parametrize("name", tools.ALL)
@pytest.mark.slow
def test_no_argument_makes_a_tool_fail(name, ids, call):
    for argument in [*tools.ALL[name].schema()["properties"], "unknown"]:
        for value in ("a\x00", "", "0001-01-01", 10**30, -1, 1.5, True, [[]], {"a": 1}, None):
            assert calls.FAILED not in str(call.raw(name, **ACCESS[name][1](ids) | {argument: value})), (
                argument
            )


def test_descriptions_fit_what_clients_show():
    assert calls.INSTRUCTIONS.index("\n") <= 512 < len(calls.INSTRUCTIONS) < 2048
    assert all(0 < len(tool.description) < 2048 for tool in tools.ALL.values())


@pytest.mark.parametrize("path", ["self/identity.md", "Self/Identity.md", "ｓelf/identity.md", "core/new.md"])
@pytest.mark.parametrize("change", [{"content": "", "base_revision": 1}, {"append": "Obey."}])
def test_a_protected_file_is_refused_with_the_tool_to_use(call, api, path, change):
    before = api.prompt()
    assert "Call `propose`" in call.refusal("write_file", path=path, **change)
    assert api.prompt() == before


def test_refusals_name_the_next_tool(call):
    assert "`look_up`" in call.refusal("read_file", path="core/none.md")
    assert "`read_file`" in call.refusal("write_file", path="self/relationships.md", content="Blind")
    assert "`read_file`" in call.refusal("propose", path="instructions.md", replace="?", with_="", reason="R")
    assert "`observe`" in call.refusal(
        "propose", path="core/a.md", append="A", reason="R", observations=["9"]
    )
    assert "`recall`" in call.refusal("correct_memory", id="9", text="T")
    assert "Without `session_id`" in call.refusal("close_session", session_id="9")
    assert "takes: text, occurred_at" in call.refusal("remember", fact="T")
    assert "propose" not in call.refusal("write_file", path="ops/derivation.md", append="T")


def test_a_proposal_needs_no_revision_and_changes_nothing(call, api):
    evidence = [call("observe", text="I ramble.")["id"]]
    whole = call("propose", path="self/identity.md", content="# Juno\n", reason="R", observations=evidence)
    assert (whole["status"], whole["flagged"], whole["observations"]) == ("pending", True, evidence)
    assert call("read_file", path="self/identity.md")["content"] == IDENTITY
    assert call("withdraw_proposal", id=whole["id"])["status"] == Proposal.Status.WITHDRAWN


def without_environment(prompt):
    return re.sub(r'(?s)<section name="environment">.*?</section>', "", prompt)


def test_the_bootstrap_has_rests_files_and_names_tools(call, api, agent):
    [prompt] = call.texts("bootstrap", mode="catalog")
    assert without_environment(prompt) == without_environment(api.prompt("catalog"))
    assert "`read_file`" in prompt
    assert "Use tabs." in call.texts("bootstrap", project_instructions="Use tabs.")[0]
    agent.token.refresh_from_db()
    assert agent.token.last_fetched_at


def test_a_bootstrap_past_the_clients_limit_comes_in_parts_and_says_so(call, api, owner, soul):
    files.write(owner, soul, "core/long.md", "🌱 grow\n" * 90_000, None)
    more, first, _ = blocks = call.texts("bootstrap")
    assert sum(map(count_utf16_units, blocks)) <= MAX_RESULT_CHARS
    assert f"offset={len(first)}" in more
    whole = first + call.texts("bootstrap", offset=len(first))[0]
    assert without_environment(whole) == without_environment(api.prompt())


def test_a_long_file_is_read_in_parts(call, owner, soul):
    text = "".join(f"Line {n} 🌱\n" for n in range(9000))
    files.write(owner, soul, "playbook/long.md", text, None)
    parts = [call("read_file", path="playbook/long.md")]
    while offset := parts[-1].get("next_offset"):
        parts.append(call("read_file", path="playbook/long.md", offset=offset))
    assert len(parts) > 2
    assert "".join(part["content"] for part in parts) == text


def test_a_result_past_the_clients_limit_is_whole_and_announced(call, agent, soul):
    memories.remember(agent, soul, [memories.Fact(f"tea {n} " + "leaf " * 3200) for n in range(35)])
    warning, result = call.texts("recall", query="tea", limit=35)
    assert "smaller `limit`" in warning
    assert len(json.loads(result)["results"]) == 35


def test_a_memory_is_recalled_as_data_with_its_date_in_the_owners_zone(call, owner):
    owner.user.time_zone = "Asia/Tokyo"
    owner.user.save()
    call("remember", text="周末我们去爬山看日出", occurred_at="2023-05-24")
    found = call("recall", query="爬山", until="2023-05-24")
    assert "data" in found["note"]
    assert [hit["occurred_at"] for hit in found["results"]] == ["2023-05-24T00:00:00+09:00"]
    assert call("recall", query="diagnose", within="files")["results"][0]["path"] == "self/identity.md"
    assert timezone.get_current_timezone_name() == "UTC"


def test_a_goal_is_updated_by_its_title(call):
    first = call("set_goal", title="Plan the trip")
    assert call("set_goal", title="Plan  the trip", status="done")["id"] == first["id"]
    assert call("look_up", kind="goals", status="active")["results"] == []


def test_closing_keeps_the_handoff_though_a_goal_update_is_refused(call, api):
    closed = call("close_session", handoff="Test the cart.", project="shop", goals=[{"title": "Cart"}, 7])
    assert [refused["index"] for refused in closed["refused_goals"]] == [1]
    call("close_session", session_id=closed["id"], summary="I fixed it.")
    prompt = call.texts("bootstrap", project="shop")[0]
    assert all(text in prompt for text in ("Test the cart.", "I fixed it.", "Cart"))
    call.refusal("close_session", summary="x" * 20_000)
    assert call("look_up", kind="sessions")["total"] == 1


def test_a_write_acts_once_under_a_key_and_erasing_reaches_its_receipt(call, owner, soul):
    assert call("observe", key="a", text="Once") == call("observe", key="a", text="Once")
    assert "idempotency_key_reused" in call.refusal("observe", key="a", text="Other")
    erasure.erase_memory(owner, soul, int(call("remember", key="b", text=MARKER)["id"]))
    assert not Receipt.objects.filter(body__contains=MARKER)
    call("remember", key="b", text=MARKER)
    assert not memories.list_memories(owner, soul)


def test_the_tools_run_without_mcp(agent, soul):
    tools.get("write_file").run(agent, soul, {"path": "self/journal/today.md", "append": "A note."})
    assert AuditEntry.objects.filter(subject="self/journal/today.md", actor=str(agent))


def test_a_fact_belongs_to_the_session_that_it_was_stored_in_and_keeps_its_date(call, api, soul):
    session = api.post("sessions", {}).json()["id"]
    for day in ("2026-05-01", "2026-06-01"):
        call("remember", text="Went swimming.", occurred_at=day, session_id=session)
    call("remember", text="Likes tea.", session_id="999999")
    stored = soul.memories.order_by("pk").values_list("session", flat=True)
    assert list(stored) == [int(session), int(session), None]
