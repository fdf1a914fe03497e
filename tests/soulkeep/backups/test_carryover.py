"""What is revoked stays revoked, whichever backups are restored and in whatever order."""

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client

from identity.accounts import accounts, tokens
from identity.actors import Actor
from identity.models import AuditEntry, Token, User
from identity.models.accounts import Revocation
from identity.souls import souls
from soulkeep.backups.account_data import account_deletion
from tests.conftest import FILES, PASSWORD, Api, person, signed_in
from tests.identity.accounts.test_accounts import redeem, sign_in
from tests.lived_in import live
from tests.soulkeep.backups.contents import everything, members

NEW_PASSWORD = "quite another password"


@pytest.fixture
def back_up(command):
    return lambda: command("backup")["file"]


@pytest.fixture
def restore(command):
    return lambda file: command("restore", file, "--overwrite")


def works(secret):
    return Api(secret).get("status").status_code == 200


def signs_in(username, password=PASSWORD):
    return sign_in(username, password).status_code == 302


def role(username):
    return accounts.describe_role(User.objects.get(username=username))


def test_a_revoked_token_stays_revoked_and_the_others_work(back_up, restore, owner, soul, secret):
    kept = tokens.issue(owner, soul, "phone")
    saved = back_up()
    tokens.revoke(owner, tokens.find(secret))
    revoked_at = tokens.find(secret).revoked_at

    for _ in range(2):
        assert restore(saved)["carried_over"] == [f"The token laptop of {soul.slug} stays revoked."]
        assert (works(secret), works(kept), tokens.find(secret).revoked_at) == (False, True, revoked_at)
        assert str(soul.audit_entries.latest("pk")) == "a restore revoked the token laptop"


def test_a_revocation_outlives_a_restore_of_a_backup_without_the_token(back_up, restore, owner, soul):
    without = back_up()
    secret, kept = tokens.issue(owner, soul, "laptop"), tokens.issue(owner, soul, "phone")
    with_both = back_up()
    tokens.revoke(owner, tokens.find(secret))
    restore(without)
    restore(with_both)
    assert (works(secret), works(kept)) == (False, True)


def test_another_installations_rows_under_the_same_ids_are_left_alone(back_up, restore, owner, soul, secret):
    saved, token_id = back_up(), tokens.find(secret).pk
    call_command("flush", interactive=False)
    namesake = Actor(User.objects.create_user("olive", password=NEW_PASSWORD, pk=owner.user.pk))
    tokens.revoke(namesake, tokens.find(tokens.issue(namesake, souls.create(namesake, "Juno", FILES), "x")))
    Token.objects.update(id=token_id)
    User.objects.update(is_active=False)

    assert restore(saved)["carried_over"] == []
    assert (works(secret), signs_in("olive")) == (True, True)


@pytest.mark.slow
def test_an_erased_account_stays_erased_with_its_tokens(back_up, restore, owner, outsider):
    secret = tokens.issue(owner, live(owner), "phone")
    live(outsider)
    saved = back_up()
    restore(saved)
    account_deletion.erase(owner, PASSWORD, "erase olive")

    for _ in range(2):
        restored = restore(saved)
        assert restored["carried_over"] == ["Accounts that stay erased: 1."]
        assert ("olive" in repr(everything()), works(secret), signs_in("otto")) == (False, False, True)
        assert b"olive" not in b"".join(members(restored["replaced"]).values())
    assert owner.user.password not in str(list(Revocation.objects.values()))
    if connection.vendor == "sqlite":
        connection.close()
        assert not [
            path for path in settings.SOULKEEP_HOME.glob("test.sql*") if b"olive" in path.read_bytes()
        ]


def test_lost_roles_stay_lost_and_granted_ones_are_undone(
    back_up, restore, admin, owner, outsider, moderator, secret
):
    second = person("sam", is_staff=True, is_superuser=True)
    accounts.set_role(admin, moderator.user, active=True, moderator=True, admin=False)
    saved = back_up()
    accounts.set_role(admin, owner.user, active=False, moderator=False, admin=False)
    accounts.set_role(admin, moderator.user, active=True, moderator=False, admin=False)
    accounts.set_role(admin, second.user, active=True, moderator=True, admin=False)
    accounts.set_role(admin, outsider.user, active=True, moderator=True, admin=True)
    accounts.rename(admin, moderator.user, "monica")

    replaced = restore(saved)["replaced"]
    assert list(map(role, ["olive", "mona", "sam", "otto"])) == [
        "inactive owner",
        "owner",
        "moderator",
        "owner",
    ]
    assert (works(secret), moderator.user.groups.exists()) == (False, False)
    restore(replaced)
    assert list(map(role, ["olive", "monica", "sam", "otto"])) == [
        "inactive owner",
        "owner",
        "moderator",
        "admin",
    ]


def test_a_role_that_was_given_back_is_not_taken_away(back_up, restore, admin, moderator):
    saved = back_up()
    accounts.set_role(admin, moderator.user, active=True, moderator=False, admin=False)
    restore(saved)
    accounts.set_role(admin, moderator.user, active=True, moderator=True, admin=False)
    restore(saved)
    assert role("mona") == "moderator"


def test_a_restore_that_leaves_no_admin_says_how_to_get_one(back_up, restore, admin, owner):
    saved = back_up()
    accounts.set_role(admin, owner.user, active=True, moderator=True, admin=True)
    accounts.set_role(owner, admin.user, active=True, moderator=False, admin=False)
    [warning] = restore(saved)["warnings"]
    assert ("no admin" in warning, accounts.create_first_admin_link() is None) == (True, False)


def test_a_changed_password_stays_changed_and_browsers_are_signed_out(back_up, restore, admin):
    without = back_up()
    owner = person("olive")
    browser = signed_in(owner)
    saved = back_up()
    form = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert browser.post("/account/", form | {"save": "password"}).status_code == 302
    restore(without)
    restore(saved)
    assert browser.get("/account/").status_code == 302
    assert (signs_in("olive"), signs_in("olive", NEW_PASSWORD)) == (False, True)


def test_a_newer_backup_keeps_its_own_passwords_and_roles(back_up, command, restore, admin, owner):
    older = back_up()
    redeem(accounts.create_reset_link(admin, owner.user), password=NEW_PASSWORD)
    accounts.set_role(admin, owner.user, active=True, moderator=True, admin=False)
    newer = back_up()
    call_command("flush", interactive=False)
    command("restore", older)
    assert restore(newer)["carried_over"] == []
    assert (signs_in("olive"), signs_in("olive", NEW_PASSWORD), role("olive")) == (False, True, "moderator")


def test_used_and_replaced_links_stay_dead_and_their_trace_stays(back_up, restore, admin, owner, outsider):
    used, replaced = (
        accounts.create_reset_link(admin, owner.user),
        accounts.create_reset_link(admin, outsider.user),
    )
    taken, waiting = accounts.create_invitation_link(admin), accounts.create_invitation_link(admin)
    saved = back_up()
    redeem(used)
    redeem(taken)
    accounts.create_reset_link(admin, outsider.user)

    for _ in range(2):
        restore(saved)
        statuses = [Client().get(link).status_code for link in (used, replaced, taken, waiting)]
        assert statuses == [404, 404, 404, 200]
        verbs = AuditEntry.objects.filter(owner=owner.user).order_by("pk").values_list("verb", flat=True)
        assert list(verbs) == ["account.link_made", "account.link_used"]
