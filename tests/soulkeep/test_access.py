"""Every route, against everyone who might call it. A new route fails here until it has a rule."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from identity import accounts, goals, proposals, souls, tokens
from tests.conftest import Api, signed_in

PUBLIC = {"sign-in", "welcome", "health", "schema", "api-docs", "favicon"}
SIGNED_IN = {"souls", "proposals", "account", "sign-out", "admin-sign-in"} | {
    f"wizard-{step}" for step in ("preset", "purpose", "reading", "voice", "files")
}
OWNER_OR_MODERATOR = {"proposal"}
READ_ONLY_MAY_POST = {"api:bootstrap"}
# One body that every writing route finds valid, so that only the caller's rights can refuse it.
BODY = {"title": "T", "text": "T", "path": "core/a.md", "content": "T", "reason": "T"}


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
    values = {
        "slug": soul.slug,
        "path": "self/relationships.md",
        "number": 1,
        "goal_id": goal,
        "token_id": agent.token.pk,
        "proposal_id": proposal,
        "secret": accounts.password_link(owner.user).split("/")[2],
    }
    ids = {"api:goal": goal, "api:proposal": proposal, "api:withdraw": proposal}
    return lambda name, arguments: reverse(
        name, kwargs={key: values.get(key) or ids[name] for key in arguments}
    )


def methods(view):
    return [method.upper() for method in ("get", "post", "put", "patch") if hasattr(view.cls, method)]


@pytest.mark.parametrize(("name", "arguments", "view"), PAGES)
def test_a_page_opens_only_to_those_that_it_is_for(
    name, arguments, view, address, owner, outsider, admin, api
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
    assert getattr(signed_in(admin), method)(url).status_code == (200 if name in OWNER_OR_MODERATOR else 404)
    assert getattr(signed_in(owner), method)(url).status_code in (200, 302, 400)


@pytest.mark.parametrize(("name", "arguments", "view"), API)
def test_a_route_answers_only_its_own_souls_tokens(
    name, arguments, view, address, owner, outsider, soul, site
):
    route = address(name, arguments).removeprefix("/api/v1/")
    read_only = Api(tokens.issue(owner, soul, "reader", read_only=True))
    others = [Api(tokens.issue(actor, souls.create(actor, "Other", {}), "t")) for actor in (owner, outsider)]
    for method in methods(view):
        assert site.generic(method, f"/api/v1/{route}").status_code == 401
        may = method == "GET" or name in READ_ONLY_MAY_POST
        assert read_only.request(method, route, BODY).status_code == (200 if may else 403)
        if "id" in arguments or (arguments and method == "GET"):
            assert [other.request(method, route, BODY).status_code for other in others] == [404, 404]
