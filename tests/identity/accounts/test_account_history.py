"""Every way into an account leaves an entry, and its owner is told."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from identity.accounts import accounts
from identity.models import AuditEntry, User
from tests.conftest import PASSWORD, signed_in
from tests.identity.accounts.test_accounts import redeem

pytestmark = pytest.mark.django_db
NEW = {"password1": "quite another password", "password2": "quite another password"}


def history(username):
    return [str(it).strip() for it in AuditEntry.objects.filter(owner__username=username).order_by("pk")]


def make_link(browser, page):
    return re.search(r"/welcome/\w+/", browser.post(f"/admin/identity/user/{page}/").text)[0]


def is_told(browser):
    return 'id="account-alert"' in browser.get("/").text


def dismiss_button(browser):
    return {"dismiss": re.search(r'name="dismiss" value="(\d+)"', browser.get("/account/").text)[1]}


def test_an_admin_who_enters_an_account_is_logged_and_cannot_hide_the_notice(admin, owner, monkeypatch):
    intruder = signed_in(admin)
    assert intruder.post(make_link(intruder, f"{owner.user.pk}/password-link"), NEW).status_code == 302
    intruder.post("/account/", dismiss_button(intruder))
    assert not is_told(intruder)
    assert history("olive") == [
        "ada made a password link for olive",
        "someone with a password link from ada set the password of olive",
    ]

    later = timezone.now() + timedelta(days=3000)
    monkeypatch.setattr(timezone, "now", lambda: later)
    browser = Client()
    browser.post("/sign-in/", {"username": "olive", "password": NEW["password1"]})
    assert "Someone with a password link from ada set the password of olive" in browser.get("/").text
    assert "Ada made a password link for olive" in browser.get("/account/").text


def test_a_notice_is_dismissed_up_to_what_was_shown_and_the_record_stays(admin, owner, outsider, site):
    assert not is_told(site)
    accounts.create_reset_link(admin, owner.user)
    assert (is_told(site), is_told(signed_in(outsider))) == (True, False)
    stale = dismiss_button(site)
    accounts.set_role(admin, owner.user, active=True, moderator=True, admin=False)
    for sent in (stale, {"dismiss": "x"}, {"dismiss": "9" * 30}):
        assert site.post("/account/", sent).status_code == 302
        assert is_told(site)
    site.post("/account/", dismiss_button(site))
    assert (is_told(site), "made a password link" in site.get("/account/").text) == (False, True)
    assert "password link for" not in signed_in(outsider).get("/account/").text


def test_an_invitation_and_its_account_are_logged_whoever_is_signed_in(admin, site):
    link = make_link(signed_in(admin), "invite")
    assert site.post(link, {"username": "sam", "time_zone": "Asia/Seoul", **NEW}).status_code == 302
    assert history("ada") == ["ada made an invitation link"]
    assert history("sam") == ["someone with an invitation from ada created the account sam"]
    assert not is_told(site)


def test_the_first_admin_is_logged_and_told_only_if_the_account_was_there_before():
    redeem(accounts.create_first_admin_link(), "ada")
    assert history("ada") == [
        "the first admin's link created the account ada",
        "the first admin's link changed the role of ada from owner to admin",
    ]
    browser = Client()
    browser.post("/sign-in/", {"username": "ada", "password": PASSWORD})
    assert (browser.get("/").status_code, is_told(browser)) == (200, False)

    User.objects.update(is_active=False)
    accounts.find_or_create("sam")
    redeem(accounts.create_first_admin_link(), "sam")
    browser.post("/sign-in/", {"username": "sam", "password": PASSWORD})
    assert (history("sam")[1], is_told(browser)) == ("the first admin's link set the password of sam", True)


def test_renaming_and_deactivating_in_the_admin_are_logged(admin, owner):
    signed_in(admin).post(f"/admin/identity/user/{owner.user.pk}/change/", {"username": "liv"})
    assert history("liv") == [
        "ada renamed the account olive to liv",
        "ada changed the role of liv from owner to inactive owner",
    ]


def test_a_link_that_was_opened_before_a_deactivation_does_not_undo_it(admin, owner):
    link = accounts.get_link(accounts.create_reset_link(admin, owner.user).split("/")[2])
    accounts.set_role(admin, owner.user, active=False, moderator=False, admin=False)
    accounts.redeem_link(link, "", PASSWORD)
    assert not User.objects.get(username="olive").is_active
