import errno
import json
import shutil
import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, transaction
from django.test import Client

from identity import scope, webhooks
from identity.accounts import accounts, tokens
from identity.files import files
from identity.models import Soul, User
from inference import encryption
from inference.models import Route
from memory.memories import memories
from memory.memories.memories import Fact
from soulkeep.backups import archive_format, restoring, staging, tables
from tests.conftest import PASSWORD, Api, signed_in
from tests.fixtures.make_backup import TOKEN
from tests.lived_in import live
from tests.soulkeep.backups.contents import everything, members, repack, rows, with_manifest, with_table

FIXTURES = Path(__file__).parents[2] / "fixtures"


def elsewhere(work):
    """On a connection of its own, as another process would."""

    def run():
        try:
            with scope.all_owners():
                return work()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        return pool.submit(run).result(60)


def found(api, query):
    return [hit["text"] for hit in api.get(f"memories/search?q={query}").json()["results"]]


def test_every_row_comes_back_as_it_was_by_way_of_sqlite(command, owner, outsider, admin, tmp_path):
    soul = live(owner)
    live(outsider)
    accounts.set_role(admin, outsider.user, active=True, moderator=True, admin=False)
    Route.objects.create(
        name="fast", base_url="http://127.0.0.1/v1", sealed_key=encryption.encrypt("sk-private")
    )
    [erased] = memories.remember(owner, soul, [Fact("Soon erased.")])
    soul.memories.filter(pk=erased.pk).delete()
    before = everything()

    saved = Path(command("backup")["file"])
    assert (saved.parent, stat.S_IMODE(saved.stat().st_mode)) == (tmp_path, 0o600)
    text = b"".join(members(saved).values()).decode()
    assert ["sk-private" in text, settings.SECRET_KEY in text, "温かいお茶" in text] == [False, False, True]
    # On PostgreSQL, this is the move in both directions.
    with saved.open("rb") as file, staging.staged(archive_format.Archive(file), tmp_path):
        assert (connection.vendor, everything()) == ("sqlite", before)
        moved = command("backup", "moved.zip")
    call_command("flush", interactive=False)

    restored = command("restore", moved["file"])
    assert (restored["restored"], restored["replaced"], restored["warnings"]) == (True, None, [])
    assert everything() == before
    assert memories.remember(owner, soul, [Fact("New.")])[0].pk > erased.pk


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(command, owner, soul, monkeypatch):
    read = tables.read

    def read_after_a_write(found):
        if found.model._meta.label == "memory.Memory":
            elsewhere(lambda: memories.remember(owner, soul, [Fact("Meanwhile.")]))
        yield from read(found)

    memories.remember(owner, soul, [Fact("Before.")])
    monkeypatch.setattr(tables, "read", read_after_a_write)
    assert [row["text"] for row in rows(command("backup")["file"], "memory_memory")] == ["Before."]
    assert soul.memories.count() == 2


def test_a_backup_replaces_only_a_backup_and_only_when_asked_and_whole(command, tmp_path, monkeypatch):
    first = Path(command("backup", "a.zip")["file"]).read_bytes()
    assert "--overwrite" in command("backup", "a.zip")["error"]["message"]
    (tmp_path / "notes").write_text("Mine.")
    assert "left alone" in command("backup", "notes", "--overwrite")["error"]["message"]
    assert "No such file" in command("backup", "nowhere/a.zip")["error"]["message"]

    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(tables, "_to_json", full)
        assert "No space left" in command("backup", "a.zip", "--overwrite")["error"]["message"]
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "a.zip": first,
        "notes": b"Mine.",
    }
    assert Path(command("backup", "a.zip", "--overwrite")["file"]).read_bytes() != first


def test_a_restore_asks_first_keeps_what_it_replaces_and_leaves_no_cache_stale(command, owner, soul, api):
    [bees] = memories.remember(owner, soul, [Fact("Olive keeps bees.")])
    saved, prompt, browser = command("backup")["file"], api.prompt(), signed_in(owner)
    memories.correct(owner, soul, bees.pk, "Olive keeps goats.")
    files.write(owner, soul, "core/later.md", "Written later.", None)
    later = Api(tokens.issue(owner, soul, "later"))
    assert (found(later, "bees"), "Written later." in api.prompt()) == ([], True)

    before = everything()
    assert command("restore", saved)["error"]["code"] == "not_empty"
    assert command("restore", saved, "--check", "--overwrite")["restored"] is False
    assert everything() == before

    replaced = command("restore", saved, "--overwrite")["replaced"]
    assert "core/later.md" in [row["path"] for row in rows(replaced, "identity_revision")]
    # More writes than were undone, so that the store's version alone would not tell.
    for number in range(3):
        assert api.post("memories", {"text": f"Note {number}."}).status_code == 201
    assert found(api, "bees") == ["Olive keeps bees."]
    assert (api.prompt(), later.get("status").status_code) == (prompt, 401)
    assert browser.get("/account/").status_code == 302
    assert not (settings.SOULKEEP_HOME / "workroom").exists()


def test_a_restore_that_fails_midway_changes_nothing(command, owner, soul, monkeypatch):
    saved = Path(command("backup")["file"])
    memories.remember(owner, soul, [Fact("Since then.")])
    before, insert = everything(), tables.insert

    def insert_until_full(model, rows):
        if model._meta.label == "memory.Memory":
            raise OperationalError("database or disk is full")
        insert(model, rows)

    with (
        restoring.open_checked(saved) as checked,
        pytest.raises(restoring.Refusal, match="Nothing was changed"),
    ):
        monkeypatch.setattr(tables, "insert", insert_until_full)
        restoring.restore(checked, overwrite=True)
    assert everything() == before


@pytest.mark.postgres
def test_a_restore_gives_way_to_a_writer_that_does_not_finish(command, soul, monkeypatch):
    saved = command("backup")["file"]
    monkeypatch.setattr(restoring, "LOCK_SECONDS", 0)
    with transaction.atomic():
        Soul.objects.update(name="Busy")
        assert elsewhere(lambda: command("restore", saved, "--overwrite"))["error"]["code"] == "busy"


def test_secrets_that_were_sealed_under_another_key_are_named(command, admin, settings):
    Route.objects.create(
        name="fast", base_url="http://127.0.0.1/v1", sealed_key=encryption.encrypt("sk-private")
    )
    webhooks.set_address(admin, "http://127.0.0.1/hook")
    saved = command("backup")["file"]
    settings.SECRET_KEY = "another installation's"
    route, webhook = command("restore", saved, "--check")["warnings"]
    assert ("route fast" in route, "webhook" in webhook) == (True, True)


def _flip(path):
    with zipfile.ZipFile(path) as archive:
        at = archive.getinfo("tables/identity_revision.jsonl").header_offset + 150
    data = bytearray(path.read_bytes())
    data[at] ^= 0xFF
    path.write_bytes(data)


def _edit(table, **values):
    def edit(path):
        first, *rest = rows(path, table)
        with_table(path, table, "".join(json.dumps(row) + "\n" for row in [first | values, *rest]).encode())

    return edit


def _manifest(change):
    return lambda path: with_manifest(path, change)


SPOILED = [
    ("No such file", lambda path: path.unlink()),
    ("not a Soulkeep backup", lambda path: path.write_bytes(b"")),
    ("not a Soulkeep backup", lambda path: repack(path, {"manifest.json": "[]"})),
    ("SQLite database", lambda path: path.write_bytes(b"SQLite format 3\0" + bytes(100))),
    ("one owner's download", _manifest(lambda it: it.update(kind="soulkeep-owner-data"))),
    ("cut short", lambda path: path.write_bytes(path.read_bytes()[:-100])),
    ("identity_revision", _flip),
    ("checksum", lambda path: repack(path, members(path) | {"tables/identity_soul.jsonl": ""})),
    ("manifest lists", lambda path: repack(path, members(path) | {"../outside": ""})),
    ("no valid tables", _manifest(lambda it: it.update(tables=None))),
    ("newer release", _manifest(lambda it: it.update(format=2, tables=None))),
    ("newer release", _manifest(lambda it: it["migrations"].append("identity.9999_later"))),
    ("without those before it", _manifest(lambda it: it["migrations"].remove("identity.0001_initial"))),
    ("tables are not those", _manifest(lambda it: it.update(migrations=[]))),
    ("packed in a way", lambda path: repack(path, members(path), zipfile.ZIP_BZIP2)),
    ("manifest is over 1 MiB", lambda path: repack(path, {"manifest.json": " " * 2**21})),
    ("is over 1 MiB", lambda path: with_table(path, "identity_soul", b" " * 2**21)),
    ("identity_soul do not fit", _edit("identity_soul", created_at="yesterday")),
    ("identity_goal do not fit", _edit("identity_goal", colour="red")),
    ("invalid foreign key", _edit("identity_goal", soul_id=999_999)),
]


def test_a_file_that_is_not_a_whole_backup_is_refused_with_the_cause(command, owner, tmp_path, monkeypatch):
    live(owner)
    whole, path, before = command("backup")["file"], tmp_path / "spoiled.zip", everything()
    monkeypatch.setattr(archive_format, "MAX_ROW_BYTES", 2**20)
    for cause, spoil in SPOILED:
        shutil.copy(whole, path)
        spoil(path)
        assert cause in command("restore", path, "--overwrite")["error"]["message"]
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    assert "unpacks to" in command("restore", whole, "--overwrite")["error"]["message"]
    assert everything() == before


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("backup-*.zip")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_the_backup_of_every_release_opens(command, fixture, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    counts = command("restore", fixture)["counts"]
    assert (User.objects.count(), Soul.objects.count()) == (counts["users"], counts["souls"])

    api = Api(TOKEN)
    assert [text in api.prompt() for text in ("I am brief.", "Plan a garden for olive")] == [True, True]
    [bees] = api.get("memories/search?q=bees&limit=1").json()["results"]
    assert (bees["text"], bees["occurred_at"]) == (
        "olive keeps bees in Lisbon.",
        "2024-02-29T23:59:58.123456Z",
    )
    assert {row["status"] for row in api.get("proposals").json()["results"]} == {"approved", "pending"}
    assert api.post("memories", {"text": "Restored."}).status_code == 201
    browser = Client()
    assert browser.post("/sign-in/", {"username": "olive", "password": PASSWORD}).status_code == 302
    assert browser.get(f"/souls/{tokens.find(TOKEN).soul.slug}/drift/").status_code == 200
