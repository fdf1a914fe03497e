import gc
import io
import uuid

import pytest
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from identity.accounts import accounts, tokens
from identity.errors import Forbidden
from identity.models import Proposal, User
from identity.proposals import proposals
from identity.rls.policies import list_owned_models
from identity.transactions import Verb
from memory.models import IndexSegment
from memory.search import index
from serving.bootstrap.sections import Section
from soulkeep.backups import erasure_cleanup
from soulkeep.backups.account_data import account_deletion, account_export, caches
from tests.conftest import PASSWORD, Api, person, signed_in
from tests.identity.deciding import approve, under
from tests.lived_in import live
from tests.memory.forgetting.test_erasing import finish_erasures
from tests.soulkeep.backups.contents import everything, members, rows
from transfer.importers import uploads


def erase(browser, name="olive", password=PASSWORD):
    return browser.post(
        "/account/erase/", {"password": password, "confirmation": f"erase {name}"}, follow=True
    )


def sign_in(name, password=PASSWORD):
    browser = Client()
    browser.post("/sign-in/", {"username": name, "password": password})
    return browser


def test_a_download_has_every_row_of_its_owner_and_nothing_else(owner, outsider):
    token = live(owner).tokens.get()
    live(outsider)
    sign_in("otto")
    answer = sign_in("olive").get("/account/download/")
    assert "attachment" in answer["Content-Disposition"]
    file = io.BytesIO(b"".join(answer.streaming_content))

    for model in set(list_owned_models()) - {IndexSegment}:
        own = model._base_manager.filter(owner=owner.user).order_by("pk").values_list("pk", flat=True)
        assert [row["id"] for row in rows(file, model._meta.db_table)] == list(own) != []
    assert [row["username"] for row in rows(file, "identity_user") + rows(file, "axes_accesslog")] == [
        "olive"
    ] * 2
    text = b"".join(members(file).values()).decode()
    assert [
        word for word in ("otto", owner.user.password, token.digest, settings.SECRET_KEY) if word in text
    ] == []


def test_an_agent_can_neither_download_nor_erase(agent):
    with pytest.raises(Forbidden):
        account_export.write(agent, io.BytesIO())
    with pytest.raises(Forbidden):
        account_deletion.erase(agent, PASSWORD, "erase olive")


def test_erasing_takes_the_password_and_the_words(site, soul):
    before = everything()
    assert "not your password" in erase(site, password="a guess").text
    assert "Type “erase olive” to confirm" in erase(site, "otto").text
    assert everything() == before


@pytest.mark.parametrize("others_remain", [True, False])
def test_the_only_admin_erases_their_data_and_keeps_an_empty_account(admin, others_remain):
    live(admin)
    if others_remain:
        live(person("adam", is_staff=True, is_superuser=True))
        User.objects.filter(username="adam").update(is_active=False)
    browser, other_browser, before = signed_in(admin), signed_in(admin), everything()
    page = browser.get("/account/erase/").text
    assert ("only admin" in page, "make someone else an admin" in page) == (True, others_remain)

    answer = erase(browser, "ada")

    assert ("Your data is erased" in answer.text, "account-alert" in answer.text) == (True, False)
    after = everything()
    for label in (model._meta.label for model in list_owned_models() if model is not IndexSegment):
        others = [row for row in before[label] if row["owner_id"] != admin.user.pk]
        assert [row for row in after[label] if row.get("verb") != Verb.ACCOUNT_CREATED] == others
    assert accounts.create_first_admin_link() is None
    answers = [each.get("/admin/").status_code for each in (browser, sign_in("ada"), other_browser)]
    assert answers == [200, 200, 302]


def test_the_only_admins_empty_account_survives_the_cleaning_of_backups(command, admin):
    live(admin)
    replaced = command("restore", command("backup")["file"], "--overwrite")["replaced"]
    erase(sign_in("ada"), "ada")
    finish_erasures()
    assert (rows(replaced, "identity_user"), rows(replaced, "identity_soul")) == ([], [])
    command("restore", command("backup")["file"], "--overwrite")
    assert sign_in("ada").get("/admin/").status_code == 200


def test_one_of_two_admins_leaves_altogether(admin):
    person("adam", is_staff=True, is_superuser=True)
    assert "are erased" in erase(signed_in(admin), "ada").text
    assert User.objects.get().username == "adam"


def test_the_sign_ins_of_a_name_that_differs_by_case_are_neither_given_nor_erased(owner):
    person("Olive")
    sign_in("Olive")
    browser = sign_in("olive")
    file = io.BytesIO(b"".join(browser.get("/account/download/").streaming_content))
    assert [row["username"] for row in rows(file, "axes_accesslog")] == ["olive"]
    erase(browser)
    assert [row["username"] for row in everything()["axes.AccessLog"]] == ["Olive"]


@pytest.mark.slow
def test_nothing_of_an_erased_owner_is_left_and_all_of_the_others_is(command, owner, outsider, admin):
    # SQLite gives out an id again after a rollback, so an earlier test's index could pass for this soul's.
    index._cache._slots.clear()
    live(outsider)
    sign_in("otto")
    soul = live(owner)
    api = Api(tokens.issue(owner, soul, "phone"))
    replaced = command("restore", command("backup")["file"], "--overwrite")["replaced"]
    LogEntry.objects.log_actions(admin.user.pk, [soul], CHANGE)
    LogEntry.objects.log_actions(admin.user.pk, [owner.user, outsider.user], CHANGE)
    accounts.create_password_link(owner.user)
    uploads.store(owner, [SimpleUploadedFile("SOUL.md", b"For olive.")])
    browser, other_browser = sign_in("olive"), sign_in("olive")
    sign_in("Olive", "a slip")
    assert "olive" in api.prompt() and api.get("memories/search?q=bees").json()["results"]
    assert browser.get(f"/souls/{soul.slug}/drift/").status_code == 200
    before = everything()

    answer = erase(browser)
    finish_erasures()

    assert ("are erased" in answer.text, "Traces" in answer.text) == (True, False)
    after = everything()
    assert "olive" not in repr(after).lower()
    for label in (model._meta.label for model in list_owned_models() if model is not IndexSegment):
        assert after[label] == [row for row in before[label] if row["owner_id"] != owner.user.pk] != []
    assert [
        len(after[label]) for label in ("admin.LogEntry", "sessions.Session", "identity.AccountLink")
    ] == [1, 0, 0]
    assert (api.get("status").status_code, other_browser.get("/account/").status_code) == (401, 302)

    kept = b"".join(members(replaced).values())
    assert (b"olive" in kept, b"otto" in kept) == (False, True)
    assert command("restore", replaced, "--check")["counts"]["souls"] == 1
    if connection.vendor == "sqlite":
        # Closing a file that this process also has open as a database would release SQLite's locks on it.
        connection.close()
    holding = [
        path for path in settings.SOULKEEP_HOME.rglob("*") if path.is_file() and b"olive" in path.read_bytes()
    ]
    assert holding == []
    gc.collect()
    alive = gc.get_objects()
    assert [it for it in alive if type(it) is Section and soul.name in it.text] == []
    assert [it for it in alive if type(it) is index.Index and it.soul_id == soul.pk and it.ids] == []


def test_what_an_erased_moderator_decided_stands_and_their_half_approval_lapses(
    owner, soul, agent, moderator
):
    decided = proposals.propose(agent, soul, "core/a.md", "A.", None, "Why.")
    approve(moderator, decided)
    half = proposals.propose(agent, under("both", soul), "core/b.md", "B.", None, "Why.")
    approve(moderator, half)

    assert "are erased" in erase(signed_in(moderator), "mona").text

    approve(owner, half)
    assert list(Proposal.objects.order_by("pk").values_list("status", "decided_by")) == [
        ("approved", "mona"),
        ("pending", ""),
    ]


def test_a_backup_that_cannot_be_cleared_is_reported(site):
    (folder := settings.SOULKEEP_HOME / "backups").mkdir()
    (folder / "before-restore-broken.zip").write_bytes(b"PK")
    assert "backups are being rewritten" in erase(site).text
    assert erasure_cleanup.rewrite_backups() == ["before-restore-broken.zip"]
    assert not User.objects.exists()


def test_redis_loses_the_cached_texts_and_nothing_else(redis_url, settings):
    prefix = uuid.uuid4().hex
    backend = "django.core.cache.backends.redis.RedisCache"
    settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": redis_url, "KEY_PREFIX": prefix}}
    cache.set_many({"drift:1": "A sentence.", "marks:1": "A value.", "other": 1}, 60)
    caches.clear([])
    assert cache.get_many(["drift:1", "marks:1", "other"]) == {"other": 1}
