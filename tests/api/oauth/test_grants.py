from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken

from api.mcp import calls, prompts
from api.oauth import endpoints, grants
from api.oauth.validator import Validator
from identity import scope
from identity.accounts import rate_limits, tokens
from identity.models import Token, User
from tests.api.oauth.apps import CALLBACK, RESOURCE, App, get_error, present, register
from tests.conftest import Api


def get_last_entry(soul):
    return str(soul.audit_entries.latest("pk"))


@pytest.mark.parametrize("access", ["read-write", "read-only"])
def test_a_grant_has_the_rights_of_a_token_at_mcp_alone(app, owner, soul, access):
    issued = app.connect(access=access)
    granted = present(issued["access_token"])
    plain = tokens.authenticate(tokens.issue(owner, soul, "plain", read_only=access == "read-only"))
    assert (granted.access, calls.list_tools(granted)) == (access, calls.list_tools(plain))
    assert calls.call(granted, "remember", {"text": "Olive keeps bees."})["isError"] == granted.read_only
    assert calls.call(granted, "write_file", {"path": "self/identity.md", "append": "New"})["isError"]
    assert Api(issued["access_token"]).get("status").status_code == 401
    assert present(issued["refresh_token"]) is None

    told = " ".join([calls.get_instructions(granted), *(each.text for each in prompts.list_prompts(granted))])
    assert "`bootstrap`" in told
    assert (calls.WITHOUT_HOOKS in told, "`remember`" in told) == (not granted.read_only,) * 2
    assert len(calls.get_instructions(granted)) < 2048


def test_a_grant_is_listed_audited_and_revoked_with_the_tokens(app, site, soul):
    issued = app.connect()
    assert get_last_entry(soul) == "olive created the token Notes (app.example.org)"
    assert "Notes (app.example.org)" in site.get("/souls/juno/tokens/").text
    site.post(reverse("token-revoke", args=["juno", soul.tokens.get().pk]))
    assert present(issued["access_token"]) is None
    assert get_error(app.refresh(issued)) == "invalid_grant"


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"code_verifier": "another-verifier-" * 3}, "invalid_grant"),
        ({"code_verifier": None}, "invalid_request"),
        ({"redirect_uri": f"{CALLBACK}/x"}, "invalid_request"),
        ({"resource": "https://other.example.org/mcp"}, "invalid_target"),
        ({"client_id": "unknown"}, "invalid_client"),
        ({"client_id": "\0"}, "invalid_request"),
        *(({"grant_type": each}, "unsupported_grant_type") for each in ("password", "openid", None)),
    ],
)
def test_a_wrong_exchange_issues_nothing(app, changes, error):
    assert get_error(app.exchange(app.get_code(), **changes)) == error
    assert (Token.objects.count(), RefreshToken.objects.count()) == (0, 0)


def test_a_code_works_once_for_its_own_client_and_not_for_long(app, site):
    code = app.get_code()
    assert get_error(App(site).exchange(code)) == "invalid_grant"
    assert get_error(app.exchange(Grant.objects.get().code)) == "invalid_grant"
    assert app.exchange(code).status_code == 200
    assert get_error(app.exchange(code)) == "invalid_grant"
    late = app.get_code()
    Grant.objects.update(expires=F("expires") - timedelta(minutes=2))
    assert get_error(app.exchange(late)) == "invalid_grant"


def test_a_refresh_replaces_both_tokens_and_a_reuse_ends_the_grant(app, site, soul):
    other, first = app.connect(), app.connect()
    token = present(first["access_token"])
    assert get_error(app.refresh(first, resource="https://other.example.org/mcp")) == "invalid_target"
    assert get_error(App(site).refresh(first)) == "invalid_grant"
    second = app.refresh(first, resource=RESOURCE, scope="offline_access").json()
    assert (present(first["access_token"]), present(second["access_token"])) == (None, token)

    assert get_error(app.refresh(first)) == "invalid_grant"
    assert get_last_entry(soul) == "a reused refresh token revoked the token Notes (app.example.org)"
    assert (present(second["access_token"]), get_error(app.refresh(second))) == (None, "invalid_grant")
    assert present(other["access_token"])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("kind", ["code", "refresh token"])
def test_of_two_requests_at_once_only_one_spends_it(app, monkeypatch, kind):
    send, spent = (app.exchange, app.get_code()) if kind == "code" else (app.refresh, app.connect())
    both_validated, save = Barrier(2), Validator.save_bearer_token

    def save_together(*arguments):
        both_validated.wait(60)
        save(*arguments)

    def spend(_):
        try:
            return send(spent).status_code
        finally:
            connection.close()

    monkeypatch.setattr(Validator, "save_bearer_token", save_together)
    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(spend, range(2))) == [200, 400]
    assert (Token.objects.count(), RefreshToken.objects.filter(revoked=None).count()) == (1, 1)


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_an_app_can_revoke_its_own_grant_and_no_other(app, site, soul, kind):
    issued = app.connect()
    App(site).post("revoke", token=issued[kind])
    assert present(issued["access_token"])
    assert app.post("revoke", token=issued[kind]).status_code == 200
    assert (present(issued["access_token"]), get_error(app.refresh(issued))) == (None, "invalid_grant")
    assert get_last_entry(soul) == "the app revoked the token Notes (app.example.org)"


def test_an_access_token_works_only_at_its_audience_and_for_an_hour(app):
    issued = app.exchange(app.get_code(resource=None), resource=None).json()
    assert present(issued["access_token"])
    assert present(issued["access_token"], HTTP_HOST="localhost") is None
    AccessToken.objects.update(expires=F("expires") - timedelta(hours=1))
    assert present(issued["access_token"]) is None
    assert present(app.refresh(issued).json()["access_token"])


def test_a_disabled_account_or_an_archived_soul_gets_no_new_token(app, soul):
    issued, code = app.connect(), app.get_code()
    soul.archived_at = timezone.now()
    soul.save()
    assert get_error(app.exchange(code)) == "invalid_grant"
    assert RefreshToken.objects.count() == 1
    User.objects.update(is_active=False)
    assert (present(issued["access_token"]), get_error(app.refresh(issued))) == (None, "invalid_grant")


def test_a_client_with_a_secret_needs_it_and_no_secret_is_stored(site, soul):
    client = register(token_endpoint_auth_method="client_secret_post").json()
    app = App(site, client["client_id"])
    code, unused = app.get_code(), app.get_code()
    for wrong in (None, "wrong"):
        assert get_error(app.exchange(code, client_secret=wrong)) == "invalid_client"
    issued = app.exchange(code, client_secret=client["client_secret"]).json()
    assert present(client["registration_access_token"]) is None

    stored = " ".join(str(list(model._base_manager.values_list())) for model in apps.get_models())
    secrets = [unused, issued["access_token"], issued["refresh_token"]]
    secrets += [client["client_secret"], client["registration_access_token"]]
    assert [secret for secret in secrets if secret in stored] == []


def test_the_sweep_ends_idle_grants_and_deletes_unused_clients(app, site, soul):
    App(site)
    kept, _ = app.connect(), app.connect()
    idle = AccessToken.objects.filter(pk=AccessToken.objects.latest("pk").pk)
    idle.update(expires=timezone.now() - timedelta(days=91))
    Application.objects.update(updated=timezone.now() - timedelta(days=8))
    new = App(site)
    grants.clear_expired()
    assert soul.tokens.get(revoked_at=None) == present(kept["access_token"])
    assert get_last_entry(soul) == "expiry revoked the token Notes (app.example.org)"
    assert {each.client_id for each in Application.objects.all()} == {app.client_id, new.client_id}


@pytest.mark.parametrize(
    "metadata",
    [
        {"redirect_uris": []},
        {"redirect_uris": CALLBACK},
        *(
            {"redirect_uris": [uri]}
            for uri in (
                *("http://app.example.org/", "javascript://x/%0aalert(1)", f"{CALLBACK}#x", "https://[", 7),
                *(f"{CALLBACK} http://x.org/", "https://x.org\\.claude.ai/", "https://claude.ai@x.org/"),
            )
        ),
        {"grant_types": ["client_credentials"]},
        {"token_endpoint_auth_method": {}, "grant_types": 7},
    ],
)
def test_unsafe_or_damaged_metadata_registers_nothing(db, metadata):
    assert get_error(register(**metadata)) in ("invalid_redirect_uri", "invalid_client_metadata")
    assert not Application.objects.exists()


def test_registration_is_limited_in_size_for_each_address_and_for_all(db, monkeypatch):
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(time=lambda: 1_800_000_000))
    monkeypatch.setattr(endpoints, "REGISTRATIONS_AN_HOUR", 22)
    assert register(logo_uri="x" * 20_000).status_code == 413
    assert [register().status_code for _ in range(21)] == [201] * 20 + [429]
    assert [register(f"192.0.2.{number}").status_code for number in range(3)] == [201, 201, 429]
    assert register()["Retry-After"] == "3600"


@pytest.mark.postgres
def test_postgresql_shows_codes_and_tokens_only_to_their_owner(app, owner, outsider):
    app.connect(), app.get_code()
    for actor, count in ((owner, 1), (outsider, 0)):
        with scope.owner(actor.user.pk):
            assert [model.objects.count() for model in (Grant, AccessToken, RefreshToken)] == [count] * 3
