import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from memory.forgetting import erasure, pending, traces
from memory.models import Memory
from soulkeep import tasks
from soulkeep.backups import archive_format, disk, erasure_cleanup, saving
from tests.memory.forgetting.test_erasing import erase_url, in_the_data_folder
from tests.memory.stories import remember
from tests.soulkeep.backups.contents import members

pytestmark = pytest.mark.django_db(transaction=True)
MARKERS = ["quetzal", "xylophone", "zeppelin"]


@pytest.fixture(autouse=True)
def _empty_folders(monkeypatch):
    monkeypatch.setattr(tasks.finish_erasures, "delay", tasks.finish_erasures)
    shutil.rmtree(pending.get_folder(), ignore_errors=True)
    yield
    shutil.rmtree(pending.get_folder(), ignore_errors=True)
    shutil.rmtree(disk.get_folder())


@pytest.fixture
def stored(owner, soul):
    return remember(owner, soul, *(f"A {marker}." for marker in MARKERS))


def back_up():
    saving.save(path := saving.choose_path(disk.get_folder(), "before-restore"))
    return path


def holds(path, marker):
    return marker.encode() in b"".join(members(path).values())


def age(seconds, *paths):
    for path in (*pending.get_folder().iterdir(), *paths):
        os.utime(path, (time.time() - seconds,) * 2)


def count_vacuums(work):
    with CaptureQueriesContext(connection) as queries:
        work()
    return sum(query["sql"] == "VACUUM" for query in queries)


def test_the_request_rewrites_nothing_and_the_worker_rewrites_once_for_all(site, soul, stored, monkeypatch):
    path, written, write = back_up(), [], archive_format.write
    monkeypatch.setattr(archive_format, "write", lambda *given: written.append(write(*given)))
    pages = []

    def erase_all():
        pages.extend(site.post(erase_url(soul, each.pk), {"sure": "on"}, follow=True) for each in stored)

    assert (count_vacuums(erase_all), written, Memory.objects.count()) == (0, [], 0)
    assert "The automatic backups are being rewritten" in pages[0].text
    assert not any(b"quetzal" in job.read_bytes() for job in pending.get_folder().iterdir())
    age(traces.MAX_DELAY_SECONDS)
    assert count_vacuums(tasks.record_pulse) == (connection.vendor == "sqlite")
    assert (len(written), list(pending.get_folder().iterdir())) == (1, [])
    assert [name for marker in MARKERS for name in in_the_data_folder(marker)] == []
    assert holds(path, "Juno")
    assert "rewritten" not in site.get(reverse("hidden", args=[soul.slug])).text


def test_a_backup_made_after_the_erasure_keeps_what_was_said_anew(owner, soul, stored):
    earlier = back_up()
    erasure.erase_memory(owner, soul, remember(owner, soul, "I keep a marmoset at home.")[0].pk)
    erasure.erase_memory(owner, soul, stored[0].pk)
    remember(owner, soul, "I keep a marmoset at home.")
    later = back_up()
    tasks.record_pulse()
    assert (holds(earlier, "quetzal"), holds(later, "marmoset")) == (False, True)


def test_an_erasure_that_was_rolled_back_leaves_the_backups_alone(owner, soul, stored):
    path = back_up()
    with transaction.atomic():
        erasure.erase_memory(owner, soul, stored[0].pk)
        transaction.set_rollback(True)
    tasks.record_pulse()
    age(erasure_cleanup.ABANDONED_SECONDS + 1)
    tasks.record_pulse()
    assert (holds(path, "quetzal"), list(pending.get_folder().iterdir())) == (True, [])


def test_a_worker_that_dies_in_a_rewrite_leaves_the_job_for_the_next(owner, soul, stored, monkeypatch):
    path = back_up()
    erasure.erase_memory(owner, soul, stored[0].pk)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(archive_format, "write", lambda *given: sys.exit())
        tasks.record_pulse()
    assert holds(path, "quetzal")
    tasks.record_pulse()
    assert not holds(path, "quetzal")


def test_a_broken_backup_is_reported_and_tried_again_later(site, owner, soul, stored):
    (broken := disk.get_folder() / "before-restore-1.zip").write_bytes(b"PK")
    path, page = back_up(), reverse("hidden", args=[soul.slug])
    erasure.erase_memory(owner, soul, stored[0].pk)
    tasks.record_pulse()
    assert not holds(path, "quetzal")
    assert "backup could not be rewritten" in site.get(page).text
    assert not erasure_cleanup.is_due()
    broken.unlink()
    age(pending.RETRY_SECONDS)
    tasks.record_pulse()
    assert "backup could not be rewritten" not in site.get(page).text


def test_nothing_is_erased_if_its_job_cannot_be_stored(site, soul, stored):
    back_up()
    pending.get_folder().touch()
    answer = site.post(erase_url(soul, stored[0].pk), {"sure": "on"}, follow=True)
    pending.get_folder().unlink()
    assert ("cannot write to its data folder" in answer.text, Memory.objects.count()) == (True, 3)


if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):

    def test_the_file_is_rewritten_when_nobody_writes_or_after_the_longest_delay(owner, soul, stored):
        log = Path(f"{connection.settings_dict['NAME']}-wal")
        for memory, seconds, paths in (
            (stored[0], traces.QUIET_SECONDS, [log]),
            (stored[1], traces.MAX_DELAY_SECONDS, []),
        ):
            erasure.erase_memory(owner, soul, memory.pk)
            assert log.stat().st_size == 0
            remember(owner, soul, f"Written {seconds} seconds later.")
            age(traces.QUIET_SECONDS)
            assert count_vacuums(tasks.record_pulse) == 0
            age(seconds, *paths)
            assert [count_vacuums(tasks.record_pulse) for _ in range(2)] == [1, 0]

    def test_bytes_that_an_earlier_release_left_go_from_the_file_and_from_a_copy_made_meanwhile(owner, soul):
        connection.cursor().execute("PRAGMA secure_delete = OFF")
        [memory] = remember(owner, soul, "A quetzal.")
        Memory.objects.update(quote="A quetzal. " * 50_000)
        Memory.objects.update(quote="")
        erasure.erase_memory(owner, soul, memory.pk)
        assert in_the_data_folder("quetzal")
        assert b"quetzal" not in saving.copy_before_upgrade().read_bytes()
        assert traces.rewrite_file()
        assert in_the_data_folder("quetzal") == []

    def test_an_erasure_does_not_wait_for_a_reader(owner, soul, stored):
        with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
            reader.execute("BEGIN").execute("SELECT * FROM memory_memory").fetchall()
            with CaptureQueriesContext(connection) as queries:
                erasure.erase_memory(owner, soul, stored[0].pk)
        assert [query["sql"] for query in queries][-3:] == [
            "PRAGMA busy_timeout = 0",
            "PRAGMA wal_checkpoint(TRUNCATE)",
            "PRAGMA busy_timeout = 30000",
        ]
        assert pending.list_jobs("database")
