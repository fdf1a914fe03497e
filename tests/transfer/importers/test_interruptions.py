import json
import sqlite3
import stat
import tracemalloc
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from identity import masking
from identity.errors import Conflict, NotFound
from identity.models import SelfFile, Soul
from identity.rls.policies import list_owned_models
from identity.souls import souls
from memory.forgetting import tombstones
from memory.forgetting.removal import clear_derived, removing
from memory.memories import links, memories
from memory.models import Link, Memory
from serving.models import Import
from tests.conftest import signed_in
from tests.servers import as_superuser, eventually
from tests.transfer.importers.samples import NAMED, imported, on_disk, tree, zipped
from tests.transfer.importers.test_applying import merged
from tests.transfer.importers.test_pages import upload
from transfer import exports, tasks
from transfer.importers import (
    applying,
    archive_reader,
    attempts,
    excerpts,
    planning,
    recovery,
    remembering,
    uploads,
)

NOTES = {"notes/hives.md": "".join(f"- Hive {number} of Kim Lee is calm.\n" for number in range(10))}
AGENT = NAMED | NOTES | {"shared/instructions.md": "Be fair.", "goals.md": "- Paint\n"}


@pytest.fixture(autouse=True)
def stored(settings, tmp_path, monkeypatch):
    settings.SOULKEEP_HOME = tmp_path
    monkeypatch.setattr(attempts, "BATCH_ROWS", 3)
    return lambda: list(tmp_path.glob("uploads/*"))


@pytest.fixture
def before_batch(monkeypatch):
    """Run an action once, before the batch of memories that follows the first."""

    def arrange(action):
        store, waiting = remembering._store_batch, [action]

        def interrupt(actor, attempt, notes):
            if attempt.row.stored and waiting:
                waiting.pop()(attempt)
            store(actor, attempt, notes)

        monkeypatch.setattr(remembering, "_store_batch", interrupt)

    return arrange


def fail(attempt):
    raise RuntimeError("interrupted")


def count_rows():
    return {model: model._base_manager.count() for model in list_owned_models() if model is not Import}


def test_a_soul_cannot_be_reached_until_its_import_is_whole(owner, site, before_batch):
    def look(attempt):
        assert Memory.objects.exists() and not souls.list_souls(owner)
        assert not SelfFile.objects.filter(soul=None).exists()
        assert site.get(f"/souls/{attempt.soul.slug}/").status_code == 404
        with pytest.raises(NotFound):
            souls.get_by_slug(attempt.soul.slug)
        assert "is not finished yet. It has stored 3 of" in site.get("/import/").text
        seen.append(attempt)

    seen = []
    before_batch(look)
    soul, _ = imported(owner, AGENT, "Wren")
    assert seen and souls.get(owner, "wren") == soul and not Import.objects.exists()


def test_a_new_soul_whose_import_fails_is_undone_and_the_owner_is_told(owner, site, soul, before_batch):
    memories.remember(owner, soul, [memories.Fact("Kim Lee keeps bees.")])
    before = count_rows()
    before_batch(fail)
    with pytest.raises(RuntimeError):
        imported(owner, AGENT, "Wren")
    assert count_rows() == before
    assert "The import of Wren was interrupted, and is undone." in site.get("/import/").text
    again, outcome = imported(owner, AGENT, "Wren")
    assert again.slug == "wren" and "is undone" in outcome.warnings[-1]
    assert "interrupted" not in site.get("/import/").text


def test_a_soul_made_during_an_import_keeps_its_shared_layer(owner, before_batch):
    before_batch(lambda attempt: souls.create(owner, "Other", {}))
    soul, _ = imported(owner, AGENT)
    assert not SelfFile.objects.filter(soul=None).exists()
    assert soul.proposals.get().path == "shared/instructions.md"


def test_an_interrupted_import_into_a_soul_is_finished_and_only_proposes(
    owner, site, soul, before_batch, stored, monkeypatch
):
    identity = soul.files.get(path="self/identity.md").content
    before_batch(fail)
    with pytest.raises(RuntimeError):
        merged(owner, NOTES | {"SOUL.md": "I am another."}, soul)
    assert "interrupted after 3 of 10 memories" in site.get("/import/").text
    assert [stat.S_IMODE(path.stat().st_mode) for path in stored()] == [0o600]

    monkeypatch.setattr("identity.jobs.enqueue", lambda task, *ids: queued.append((task, ids)))
    queued = []
    tasks.sweep()
    [(name, ids)] = queued
    assert name == tasks.recover.name
    tasks.recover(*ids)
    assert (soul.memories.count(), soul.proposals.count(), stored()) == (10, 1, [])
    assert soul.files.get(path="self/identity.md").content == identity
    assert "has since been finished" in site.get("/import/").text


def test_a_finished_import_has_the_links_between_its_batches(owner, soul, before_batch):
    rows = memories.remember(owner, soul, [memories.Fact(f"Frame {n} is full.") for n in range(8)])
    links.add(owner, soul, rows[-1].pk, "refines", rows[0].pk)
    other = souls.create(owner, "Other", {})
    before_batch(fail)
    with pytest.raises(RuntimeError):
        merged(owner, exports.export(owner, soul, "vault").files, other)
    recovery.recover_all(owner)
    link = Link.objects.get(source__soul=other)
    assert (link.source.text, link.target.text) == (rows[-1].text, rows[0].text)


def test_words_erased_during_an_import_are_not_brought_back_by_it(owner, soul, before_batch):
    before_batch(lambda attempt: tombstones.record_words(owner.user, ["Hive 9 of Kim Lee is calm."]))
    merged(owner, NOTES, soul)
    assert soul.memories.count() == 9 and not soul.memories.filter(text__contains="Hive 9").exists()


def test_an_import_whose_notes_are_gone_says_how_far_it_got(owner, soul, before_batch, stored):
    before_batch(fail)
    with pytest.raises(RuntimeError):
        merged(owner, NOTES, soul)
    uploads.delete_all(owner.user.pk)
    assert not stored()
    assert "stopped after 3 of 10 memories" in merged(owner, NOTES, soul).warnings[-1]
    assert soul.memories.count() == 10


def test_archiving_the_soul_stops_an_import_into_it(owner, soul, before_batch, stored):
    before_batch(lambda attempt: souls.set_archived(owner, soul, True))
    with pytest.raises(Conflict, match="stopped after 3 of 10"):
        merged(owner, NOTES, soul)
    assert not stored()


def test_a_living_import_is_left_alone_and_a_stalled_one_writes_no_more(owner, soul, before_batch):
    def stall(attempt):
        recovery.recover(attempt.row.pk)
        assert soul.memories.count() == 3
        Import.objects.update(held_until=timezone.now() - timedelta(seconds=1))
        recovery.recover(attempt.row.pk)

    before_batch(stall)
    with pytest.raises(attempts.TakenOver):
        merged(owner, NOTES, soul)
    assert (soul.memories.count(), Import.objects.get().state) == (10, "finished")


@pytest.mark.django_db(transaction=True)
def test_notes_and_files_are_masked_outside_any_transaction(owner, site, monkeypatch):
    find, in_transaction = masking.secret_patterns.find, set()

    def watch(text):
        if "Hive" in text:
            in_transaction.add(connection.in_atomic_block)
        return find(text)

    monkeypatch.setattr(masking.secret_patterns, "find", watch)
    given = {"SOUL.md": "# Wren", "self/memory/a.md": "Hive A."} | NOTES
    site.post(upload(site, {"a.zip": zipped(given)})["Location"], {"name": "Wren"})
    merged(owner, {"2024-01-02.md": "Hive B."}, Soul.objects.get())
    assert (Memory.objects.count(), in_transaction) == (11, {False})


def test_an_erasure_deletes_its_owners_upload_alone(
    site, soul, outsider, stored, django_capture_on_commit_callbacks
):
    upload(site, {"SOUL.md": "Mine"})
    upload(signed_in(outsider), {"SOUL.md": "Theirs"})
    with django_capture_on_commit_callbacks(execute=True), removing(soul) as removal:
        removal.erases = True
        clear_derived(removal)
    assert [b"Theirs" in path.read_bytes() for path in stored()] == [True]


@pytest.mark.parametrize("folder", ["playbook", "memory"])
def test_a_preview_holds_far_less_than_the_import(owner, tmp_path, folder, monkeypatch):
    monkeypatch.setattr(masking.secret_patterns, "find", lambda text: [])
    given = {f"{folder}/{n}.md": f"{'tea ' * 250}{n}\n\n" * 100 for n in range(120)}
    (tmp_path / "a.zip").write_bytes(zipped(given | {"SOUL.md": "# Wren"}))
    planning.build_plan(tree(NAMED))
    tracemalloc.start()
    try:
        outcome = applying.preview(owner, planning.build_plan(archive_reader.read(tmp_path / "a.zip")))
        shown = excerpts.collect(outcome.plan)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(shown) == 121 and peak < sum(map(len, given.values())) / 2


@pytest.mark.slow
@pytest.mark.parametrize("into", [False, True])
def test_the_worker_ends_an_import_whose_process_was_killed(installation, into):
    def connect():
        url = installation.env["DATABASE_URL"]
        if url:
            return as_superuser(dbname=url.rpartition("/")[2])
        return sqlite3.connect(installation.home / "soulkeep.sqlite3", timeout=30)

    def ask(sql):
        with closing(connect()) as database, database:
            cursor = database.execute(sql)
            return cursor.fetchall() if cursor.description else []

    installation.init()
    notes = {"SOUL.md": "# Wren", "notes/a.md": "".join(f"- Hive {n} is calm.\n" for n in range(4000))}
    on_disk(installation.folder / "wren", notes)
    target = ["--into", "juno"] if into else ["--owner", "olive", "--name", "Wren"]
    process = installation.start("import", "wren", *target).process
    eventually(lambda: ask("SELECT 1 FROM serving_import WHERE stored > 0"))
    process.kill()
    process.wait()
    assert 0 < ask("SELECT count(*) FROM memory_memory")[0][0] < 4000

    ask("UPDATE serving_import SET held_until = '2020-01-01 00:00:00'")
    installation.serve()
    eventually(lambda: ask("SELECT state FROM serving_import") == [("finished" if into else "undone",)], 180)
    assert ask("SELECT count(*) FROM memory_memory") == [(4000 if into else 0,)]
    assert ask("SELECT slug FROM identity_soul") == [("juno",)]
    on_disk(installation.folder / "more", {"2024-01-02.md": "Snow."})
    told = json.loads(installation.run("import", "more", "--into", "juno", "--json").stdout)
    assert "was interrupted" in told["warnings"][-1]
