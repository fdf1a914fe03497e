"""An installation as the first release left it, with rows that the code of that release wrote."""

import errno
import sqlite3
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from django.conf import settings
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from identity.actors import Actor
from identity.models import Proposal, User
from soulkeep import checks
from soulkeep.backups import archive_format, disk, erasure_cleanup, staging, tables
from soulkeep.backups.account_data import account_deletion
from tests.conftest import PASSWORD, Api, signed_in
from tests.fixtures.make_backup import TOKEN
from tests.servers import own_database
from tests.soulkeep.backups.contents import members

FIRST = Path(__file__).parents[2] / "fixtures" / "backup-first-release.zip"


@contextmanager
def another_database(tmp_path):
    usual = connections["default"]
    with own_database() as url:
        connections["default"] = other = usual.copy()
        other.settings_dict["NAME"] = url.rpartition("/")[2] or tmp_path / f"{uuid.uuid4()}.sqlite3"
        try:
            yield
        finally:
            connections["default"] = usual
            other.close()


@pytest.fixture
def first_release(command, tmp_path):
    with another_database(tmp_path), FIRST.open("rb") as file:
        archive, executor = archive_format.Archive(file), MigrationExecutor(connection)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        then = [
            step
            for step in plan
            if str(step[0]) in archive.manifest.migrations or step[0].app_label in tables.EXCLUDED_APPS
        ]
        executor.migrate([], then)
        with transaction.atomic():
            staging.load(archive, tables.State())
        yield


@pytest.mark.slow
def test_the_first_release_is_backed_up_as_it_is_and_then_upgraded(first_release, command, monkeypatch):
    saved, given = members(command("backup")["file"]), members(FIRST)
    assert not tables.State().is_current
    for table in ("identity_revision", "identity_proposal", "memory_memory", "memory_embedding"):
        assert saved[f"tables/{table}.jsonl"] == given[f"tables/{table}.jsonl"]
    if on_sqlite := connection.vendor == "sqlite":

        def full(path):
            raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patched:
            patched.setattr(disk, "_sync", full)
            assert "cannot be backed up first" in checks.open_database()[-1].message
        assert not tables.State().is_current

    assert [
        result.message for result in checks.open_database() + checks.open_database() if result.failed
    ] == []

    flags = {row[0]: row[1:] for row in Proposal.objects.values_list("path", "by_person", "shared")}
    assert flags == {
        "self/identity.md": (False, False),
        "shared/core/house.md": (False, True),
        "playbook/tea.md": (True, False),
    }
    assert {user.username for user in User.objects.filter(groups__name="Moderators")} == {"olive", "mona"}
    olive, mona = (Actor(User.objects.get(username=name)) for name in ("olive", "mona"))
    assert "I am brief." in Api(TOKEN).prompt()
    assert signed_in(olive).get("/souls/juno/drift/").status_code == 200
    copies = list(settings.SOULKEEP_HOME.glob("backups/*"))
    assert len(copies) == on_sqlite
    for copy in copies:
        with closing(sqlite3.connect(copy)) as database:
            assert database.execute("SELECT count(*) FROM memory_memory").fetchone() == (3,)
            assert "policy" not in [
                column[1] for column in database.execute("PRAGMA table_info(identity_soul)")
            ]

    User.objects.filter(pk=mona.user.pk).update(is_superuser=True)
    olive.user.set_password(PASSWORD)
    assert account_deletion.erase(olive, PASSWORD, "erase olive").uncleared == []
    assert erasure_cleanup.rewrite_backups() == []
    assert [(b"olive" in copy.read_bytes(), b"mona" in copy.read_bytes()) for copy in copies] == [
        (False, True)
    ] * on_sqlite
