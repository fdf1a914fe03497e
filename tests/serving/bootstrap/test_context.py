"""What each kind of caller is sent, and how much of it."""

import json
import re

import pytest
from django.utils import timezone

from api.mcp import calls, tools
from identity.accounts import tokens
from identity.actors import Actor
from identity.proposals import comments, proposals
from inference.models import Route
from memory import reminders
from memory.memories import memories
from memory.relationship import schedule
from memory.sessions import sessions
from presets.wizard import seeds
from serving.bootstrap import bootstrap
from serving.interfaces import Interface
from serving.models import Heartbeat, Run
from tests.api.test_mcp_tools import Caller
from tests.conftest import Api
from transfer import platforms, sync
from transfer.platforms.file_layout import Target

ROUTE = re.compile(r"`(GET|POST|PUT|PATCH) ")
UNPROMPTED = {"ask_in_background", "read_unprompted", "dismiss_unprompted"}
WRITING = {name for name, tool in tools.ALL.items() if tool.writes}


def listed(secret):
    return {tool["name"] for tool in calls.list_tools(tokens.authenticate(secret))}


def named_tools(text):
    return set(re.findall(r"`(\w+)`", text)) & set(tools.ALL)


@pytest.fixture
def reader(owner, soul):
    return tokens.issue(owner, soul, "reader", read_only=True)


@pytest.fixture
def crowded(owner, agent, soul):
    """Every part of working memory, each with more than it can show."""
    long = "word " * 300
    for number in range(12):
        session = sessions.start(agent, soul, project=f"project {number}")[0]
        sessions.close(agent, soul, session.pk, summary=long, handoff=long * 4)
        reminders.add(owner, soul, long[:300])
        memories.remember(agent, soul, [memories.Fact(f"{number} {long}")])
        proposal = proposals.propose(agent, soul, f"core/{number}.md", "Text", None, "Why")
        comments.add_by_reviewer(owner, proposal.pk, long)
        for kind in Run.Kind.values:
            done = {"state": "done", "text": long, "finished_at": timezone.now()}
            Run.objects.create(owner=owner.user, soul=soul, kind=kind, **done)
    soul.memories.update(pinned=True)
    soul.first_meeting = True
    soul.save(update_fields=["first_meeting"])
    schedule.request_draft(owner, soul, "portrait")


@pytest.mark.parametrize("with_routes", [False, True])
def test_a_new_souls_tool_list_is_under_9000_characters_with_everything_on(owner, with_routes):
    soul = seeds.create_soul(owner, seeds.derive({"name": "Tern", "preset": "research"}))
    Heartbeat.objects.create(owner=owner.user, soul=soul, on=True)
    for name in Route.Name.values if with_routes else ():
        Route.objects.create(name=name, base_url="http://127.0.0.1:1/v1", model="m")
    listing = calls.list_tools(tokens.authenticate(tokens.issue(owner, soul, "t")))
    assert {tool["name"] for tool in listing} == set(tools.ALL)
    # The protocol's latest version adds about 150 characters to the result.
    assert len(json.dumps({"tools": listing}, separators=(",", ":"))) < 9000 - 150


def test_only_usable_tools_are_listed_and_the_others_still_answer(owner, soul, secret, reader):
    assert set(tools.ALL) - listed(secret) == UNPROMPTED | {"first_meeting"}
    assert listed(reader) == listed(secret) - WRITING
    assert Caller(secret)("read_unprompted")["results"] == []
    assert "unprompted_off" in Caller(secret).refusal("ask_in_background", question="Why?")
    Heartbeat.objects.create(owner=owner.user, soul=soul, on=True)
    assert listed(secret) >= UNPROMPTED


def test_a_bootstrap_over_mcp_names_only_listed_tools_and_no_route(crowded, secret):
    prompt = Caller(secret).texts("bootstrap")[0]
    assert not ROUTE.search(prompt)
    asked = {"first_meeting", "draft_relationship", "dismiss_unprompted", "comment_on_proposal"}
    assert asked <= named_tools(prompt) <= listed(secret)


def test_a_bootstrap_over_rest_names_no_tool(crowded, api):
    prompt = api.prompt()
    assert not named_tools(prompt)
    for route in ("GET first-meeting", "POST relationship/portrait/drafts", "POST proposals/{id}/comments"):
        assert f"`{route}`" in prompt


def test_a_caller_with_only_files_is_told_of_no_route_and_no_tool(crowded, secret):
    token = tokens.authenticate(secret)
    prompt = bootstrap.build(Actor.agent(token), token.soul, interface=Interface.FILES).prompt
    assert (ROUTE.search(prompt), named_tools(prompt)) == (None, set())
    assert "Soulkeep's site has the other" in prompt


def test_a_read_only_token_is_asked_for_no_write(crowded, api, secret, reader):
    api.prompt(), Caller(secret).texts("bootstrap")
    over_rest, over_mcp = Api(reader).prompt(), Caller(reader).texts("bootstrap")[0]
    assert set(ROUTE.findall(over_rest)) == {"GET"}
    assert not named_tools(over_mcp + calls.get_instructions(tokens.authenticate(reader))) & WRITING
    for prompt in (over_rest, over_mcp):
        assert "Your access is read-only" in prompt
        assert not re.search("First meeting|Drafts that are due|your answer", prompt)
    assert "read-only" not in api.prompt()


def test_a_turn_names_the_interface_of_its_caller(crowded, api, secret):
    session = api.post("sessions", {}).json()["id"]
    turn = api.post(f"sessions/{session}/turns", {"message": "word"}).json()
    api.post(f"sessions/{session}/turns/{turn['id']}/finish", {"reply": ""})
    over_rest, over_mcp = turn["context"], Caller(secret)("start_turn", message="word")["context"]
    assert (bool(ROUTE.search(over_rest)), bool(named_tools(over_rest))) == (True, False)
    assert (bool(ROUTE.search(over_mcp)), bool(named_tools(over_mcp))) == (False, True)


@pytest.mark.parametrize("slug", ["claude-code", "codex"])
def test_a_hooks_turn_words_working_memory_as_the_start_did_so_it_is_not_sent_twice(api, secret, soul, slug):
    soul.first_meeting = True
    soul.save(update_fields=["first_meeting"])
    token = tokens.authenticate(secret)
    target = Target(platforms.get(slug), "project", ".soulkeep")
    briefing = sync.sync(Actor.agent(token), token.soul, target, [], {}).briefing
    session = api.post("sessions", {}).json()["id"]
    context = api.post(f"sessions/{session}/turns", {"message": "hi", "by_hook": True}).json()["context"]
    assert "First meeting" in context and context in briefing


class OverRest:
    def __init__(self, secret, session):
        self.api, self.turns = Api(secret), f"sessions/{session}/turns"

    def start(self, message, **options):
        return self.api.post(self.turns, {"message": message, **options}).json()

    def finish(self, turn):
        self.api.post(f"{self.turns}/{turn['id']}/finish", {"reply": "Fine."})

    def do_as_busy_says(self, message):
        told = self.start(message)["error"]["message"]
        route, body = re.search(r"`POST (\S+)` with (\{.*\})", told).groups()
        assert self.api.post(route, json.loads(body)).status_code == 200


class OverMcp:
    def __init__(self, secret, session):
        self.call, self.session = Caller(secret), session

    def start(self, message, **options):
        return self.call("start_turn", message=message, session_id=self.session, **options)

    def finish(self, turn):
        self.call("finish_turn", session_id=self.session, turn_id=turn["id"], reply="Fine.")

    def do_as_busy_says(self, message):
        told = self.call.refusal("start_turn", message=message, session_id=self.session)
        tool, arguments = re.search(r"`(\w+)` with (\{.*\})", told).groups()
        self.call(tool, **json.loads(arguments))


@pytest.fixture(params=[OverRest, OverMcp])
def caller(request, agent, soul, secret):
    return request.param(secret, sessions.start(agent, soul)[0].pk)


def test_a_caller_that_sends_its_digest_gets_working_memory_only_when_it_changes(caller, agent, soul):
    def say(message, **options):
        turn = caller.start(message, **options)
        caller.finish(turn)
        return turn["context"], turn["digest"]

    memories.remember(agent, soul, [memories.Fact("The owner's sister Ines lives in Porto.")])
    first = reminders.add(agent, soul, "Water the fern.")
    whole, digest = say("hello")
    assert "Water the fern." in whole
    assert say("thanks") == say("thanks", known_digest="unknown") == (whole, digest)
    assert say("thanks", known_digest=digest) == ("", digest)
    context, _ = say("Where does my sister Ines live?", known_digest=digest)
    assert ("Porto" in context, "fern" in context) == (True, False)

    second = reminders.add(agent, soul, "Feed the cat.")
    context, digest = say("thanks", known_digest=digest)
    assert "Feed the cat." in context
    for reminder in (first, second):
        reminders.complete(agent, soul, reminder.pk)
    context, digest = say("thanks", known_digest=digest)
    assert "Working memory is empty" in context
    assert say("thanks", known_digest=digest) == ("", digest)


@pytest.mark.parametrize("again", ["Book the train.", "Are you there?"])
def test_a_caller_that_crashed_ends_its_turn_as_the_busy_answer_says(caller, soul, again):
    caller.start("Book the train.")
    caller.do_as_busy_says(again)
    caller.finish(caller.start(again))
    stored = [message.text for message in soul.sessions.get().messages.all()]
    assert stored == [*dict.fromkeys(["Book the train.", again]), "Fine."]


@pytest.mark.parametrize("slug", platforms.SLUGS)
@pytest.mark.parametrize("read_only", [False, True])
def test_a_connected_tool_is_told_of_no_route_and_only_of_writes_that_it_can_make(
    crowded, secret, reader, slug, read_only
):
    token, platform = tokens.authenticate(reader if read_only else secret), platforms.get(slug)
    synced = sync.sync(Actor.agent(token), token.soul, Target(platform, "project", ".soulkeep"), [], {})
    texts = [file.text for name, file in synced.files.items() if not name.endswith("SKILL.md")]
    told = "".join([synced.briefing, *texts])
    assert not ROUTE.search(told)
    assert bool(named_tools(told) & WRITING) == (platform.has_mcp and not read_only)
    assert ("Your access is read-only" in told, "You may edit" in told) == (read_only, not read_only)
