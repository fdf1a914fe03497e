import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from identity.accounts import accounts, tokens
from identity.errors import Forbidden
from identity.models import AccountLink, Token, User
from tests.conftest import PASSWORD, Api

pytestmark = pytest.mark.django_db


def redeem(link, username="sam", password=PASSWORD, **more):
    return Client().post(link, {"username": username, "password1": password, "password2": password, **more})


def sign_in(username, password=PASSWORD, **more):
    return Client().post("/sign-in/", {"username": username, "password": password, **more})


def test_the_first_admin_link_works_once_and_only_while_there_is_no_admin():
    replaced, link = accounts.create_first_admin_link(), accounts.create_first_admin_link()
    assert redeem(replaced).status_code == 404
    assert redeem(link, time_zone="Asia/Seoul").status_code == 302
    assert User.objects.values_list("is_superuser", "time_zone").get() == (True, "Asia/Seoul")
    assert redeem(link, "eve").status_code == 404
    assert accounts.create_first_admin_link() is None


def test_a_weak_password_or_a_taken_name_does_not_spend_an_invitation(admin):
    accounts.find_or_create("made-by-init")
    link = accounts.create_invitation_link(admin)
    assert "too common" in redeem(link, password="password").text
    assert "is taken" in redeem(link, "ADA").text
    assert "is taken" in redeem(link, "made-by-init").text
    assert "cannot be a username" in redeem(link, "a b").text
    assert redeem(link).status_code == 302
    assert not User.objects.get(username="sam").is_staff


def test_a_reset_link_sets_that_users_password_and_signs_their_browsers_out(admin, owner, site):
    redeem(accounts.create_reset_link(admin, owner.user), "ada", "another long password")
    assert sign_in("olive", "another long password").status_code == 302
    assert sign_in("ada").status_code == 302
    assert site.get("/").status_code == 302


def test_a_link_expires_and_is_stored_as_a_hash(admin):
    link = accounts.create_invitation_link(admin)
    assert link.split("/")[2] not in str(AccountLink.objects.values().get())
    AccountLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert redeem(link).status_code == 404


def test_only_an_admin_makes_links(moderator, owner):
    with pytest.raises(Forbidden):
        accounts.create_invitation_link(moderator)
    with pytest.raises(Forbidden):
        accounts.create_reset_link(moderator, owner.user)


def test_five_wrong_passwords_lock_the_name_until_a_link_sets_a_new_one(owner, admin):
    for _ in range(5):
        sign_in("olive", "wrong")
    assert sign_in("olive").status_code == 429
    assert sign_in("ada").status_code == 302
    redeem(accounts.create_reset_link(admin, owner.user))
    assert sign_in("olive").status_code == 302


def test_the_browsers_time_zone_is_taken_once(owner):
    for zone in ("../etc/passwd", "Europe/Lisbon", "Asia/Tokyo"):
        assert sign_in("olive", time_zone=zone).status_code == 302
    assert User.objects.get().time_zone == "Europe/Lisbon"


def test_a_person_changes_their_password_and_stays_signed_in(site):
    new = {"save": "password", "new_password1": "a newer password", "new_password2": "a newer password"}
    assert site.post("/account/", {**new, "old_password": "wrong"}).status_code == 400
    assert (
        site.post("/account/", {**new, "old_password": PASSWORD}, follow=True).request["PATH_INFO"]
        == "/account/"
    )
    assert sign_in("olive", "a newer password").status_code == 302


def test_a_token_is_shown_once_stored_as_a_hash_and_shows_its_last_use(site, soul):
    page = site.post("/souls/juno/tokens/", {"name": "desk"}, follow=True).text
    secret = re.search(r'id="token">(\w+)<', page)[1]
    assert "never used" in page
    assert secret not in str(Token.objects.values().get())

    assert Api(secret).get("files").status_code == 200
    page = site.get("/souls/juno/tokens/").text
    assert secret not in page
    assert "last used" in page


def test_a_revoked_token_and_that_of_a_disabled_owner_are_refused(owner, soul, api):
    other = Api(tokens.issue(owner, soul, "other"))
    tokens.revoke(owner, soul.tokens.get(name="laptop"))
    assert (api.get("files").status_code, other.get("files").status_code) == (401, 200)
    User.objects.update(is_active=False)
    assert other.get("files").status_code == 401
