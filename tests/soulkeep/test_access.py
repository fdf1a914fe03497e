"""Every route, against everyone who might call it. A new route fails here until it has a rule."""

import pytest
from django.contrib import admin as admin_site
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from identity.accounts import accounts, tokens
from identity.proposals import proposals
from identity.souls import goals, observations, souls
from memory import reminders
from memory.curation import findings
from memory.forgetting import hiding
from memory.memories import entities, links
from memory.sessions import sessions
from serving import turns
from serving.models import Run
from tests.conftest import Api, signed_in
from tests.lived_in import live
from tests.memory.stories import raised, remember

PUBLIC = {"sign-in", "welcome", "health", "ready", "metrics", "schema", "api-docs", "favicon"}
PUBLIC |= {
    f"oauth2_provider:{name}"
    for name in (
        *("oauth-server-metadata", "oauth-resource-metadata", "mcp-metadata", "mcp-slash-metadata"),
        *("token", "revoke-token", "dcr-register", "dcr-register-management"),
    )
}
SIGNED_IN = (
    {"souls", "waiting", "models", "proposals", "proposal-selection", "sign-out", "admin-sign-in", "import"}
    | {"account", "account-download", "account-erase", "oauth2_provider:authorize"}
    | {f"wizard-{step}" for step in ("preset", "interview", "read")}
)
OWNER_OR_MODERATOR = {"proposal", "proposal-group", "chat-trial"}
READ_ONLY_MAY_POST = {"api:bootstrap", "api:sync"}
ID_OF = {
    "withdraw": "proposal",
    "messages": "session",
    "close": "session",
    "complete": "reminder",
    "curation": "finding",
    "comments": "proposal",
    "turns": "session",
    "finish": "session",
}
# One body that every writing route finds valid, so that only the caller's rights can refuse it.
BODY = {
    "title": "T",
    "text": "T",
    "path": "core/a.md",
    "content": "T",
    "reason": "T",
    "role": "user",
    "name": "T",
    "message": "T",
    "question": "T",
    "claims": [],
    "reply": "T",
} | {"platform": "codex", "mode": "project", "kind": "relates", "verdict": "keep"}


def routes(patterns=None, namespace="", arguments=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*arguments, *pattern.pattern.converters)
        if not isinstance(pattern, URLResolver):
            yield pytest.param(namespace + pattern.name, names, pattern.callback, id=namespace + pattern.name)
        elif pattern.namespace != "admin":
            yield from routes(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else "", names
            )


PAGES = [route for route in routes() if not route.id.startswith("api:")]
API = [route for route in routes() if route.id.startswith("api:")]


@pytest.fixture
def address(owner, agent, soul):
    goal = goals.add(owner, soul, "Plan").pk
    proposal = proposals.propose(agent, soul, "instructions.md", "New", 1, "Why").pk
    soul.proposals.update(group=proposal)
    memory, other, finding = raised(owner, soul)
    findings.judge(owner, soul, finding.pk, "keep")
    entity = entities.add_alias(owner, soul, entities.add(owner, soul, "Anna").pk, "Annie")
    noticed, _ = (observations.add(agent, soul, "I ramble on.") for _ in range(2))
    session = sessions.start(agent, soul)[0].pk
    run = {"kind": "heartbeat", "state": "done", "text": "T", "finished_at": timezone.now()}
    observations.add(agent, soul, "My PIN is 2024.")
    values = {
        "kind": "portrait",
        "observation_id": noticed.pk,
        "turn_id": turns.start(agent, soul, session, "Hello").pk,
        "run_id": Run.objects.create(owner=owner.user, soul=soul, **run).pk,
        "slug": soul.slug,
        "path": "self/relationships.md",
        "platform": "codex",
        "number": 1,
        "client_id": "unknown",
        "secret": accounts.create_password_link(owner.user).split("/")[2],
        "token_id": agent.token.pk,
        "goal_id": goal,
        "proposal_id": proposal,
        "group_id": proposal,
        "session_id": session,
        "reminder_id": reminders.add(agent, soul, "Call").pk,
        "memory_id": memory.pk,
        "link_id": links.add(owner, soul, memory.pk, "relates", other.pk).pk,
        "entity_id": entity.pk,
        "alias_id": entity.aliases.get(name="Annie").pk,
        "finding_id": finding.pk,
        "hiding_id": hiding.forget(agent, soul, remember(agent, soul, "I snore")[0].pk).pk,
        "secret_id": soul.secrets.get().pk,
    }

    def address(name, arguments):
        subject = name.removeprefix("api:").split("-")[0]
        given = values | {"id": values.get(f"{ID_OF.get(subject, subject)}_id")}
        return reverse(name, kwargs={key: given[key] for key in arguments})

    return address


def methods(view):
    return [
        method.upper() for method in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, method)
    ]


@pytest.mark.parametrize(("name", "arguments", "view"), PAGES)
def test_a_page_opens_only_to_those_that_it_is_for(
    name, arguments, view, address, owner, outsider, moderator, admin, api
):
    url = address(name, arguments)
    for stranger in (Client(), api.client):
        assert stranger.get(url).get("Location", "").startswith("/sign-in/") == (name not in PUBLIC)
    if name in PUBLIC | SIGNED_IN and "slug" not in arguments:
        return
    assert "slug" in arguments or name in OWNER_OR_MODERATOR, f"{name} has no access rule"

    method = "post" if signed_in(owner).get(url).status_code == 405 else "get"
    assert getattr(signed_in(outsider), method)(url).status_code == 404
    assert signed_in(outsider).post(url).status_code in (404, 405)
    for staff in (moderator, admin):
        answer = getattr(signed_in(staff), method)(url)
        assert answer.status_code == (200 if name in OWNER_OR_MODERATOR else 404)
    assert getattr(signed_in(owner), method)(url).status_code in (200, 302, 400, 409)


@pytest.mark.parametrize(("name", "arguments", "view"), API)
def test_a_route_answers_only_its_own_souls_tokens(
    name, arguments, view, address, owner, outsider, moderator, soul, site, api
):
    route = address(name, arguments).removeprefix("/api/v1/")
    read_only = Api(tokens.issue(owner, soul, "reader", read_only=True))
    people = (owner, outsider, moderator)
    others = [Api(tokens.issue(actor, souls.create(actor, "Other", {}), "t")) for actor in people]
    route += "?q=tea" * name.endswith("search")
    body = (
        BODY
        | {"target": str(soul.memories.latest("pk").pk)}
        | ({"mode": "full"} if name == "api:bootstrap" else {})
    )
    for method in methods(view):
        for tokenless in (Client(), site):
            assert tokenless.generic(method, f"/api/v1/{route}").status_code == 401
        may = method == "GET" or name in READ_ONLY_MAY_POST
        assert read_only.request(method, route, body).status_code == (200 if may else 403)
        if "id" in arguments or ("path" in arguments and method == "GET"):
            assert [other.request(method, route, body).status_code for other in others] == [404] * 3
        # The body need not suit, and the owner's verdict is not the agent's to change.
        allowed = (403,) if name.startswith("api:curation-") else (200, 201, 202, 204, 400, 409)
        assert api.request(method, route, body).status_code in allowed


def test_the_admin_shows_a_moderator_proposals_alone_and_an_owner_nothing(owner, moderator, admin):
    live(owner)
    for model in admin_site.site._registry:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        answers = [signed_in(actor).get(url).status_code for actor in (owner, moderator, admin)]
        assert answers == [302, 200 if model.__name__ == "Proposal" else 403, 200], url
        assert model._meta.app_label not in ("memory", "serving")
