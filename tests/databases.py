"""A migrated, empty database, built once and copied wherever a test needs one.

It is kept between runs, under a name that changes with the files that shape it.
"""

import hashlib
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from filelock import FileLock

CHECKOUT = Path(__file__).parents[1]
FOLDER = CHECKOUT / ".pytest_cache" / "databases"
# Migrating also installs the row-level policies, which are derived from the models.
SCHEMA_FILES = ("*/migrations/*.py", "constraints.txt")
POLICY_FILES = ("*/models.py", "*/models/**/*.py", "identity/rls/*.py")
PREFIX = "soulkeep_template_"
BUILD_LOCK = 0x54657374


def _template_name(*patterns):
    digest = hashlib.sha256()
    for pattern in patterns:
        paths = sorted(CHECKOUT.glob(pattern))
        assert paths, f"{pattern} matches no file, so changes there would not rebuild the template"
        for path in paths:
            digest.update(str(path.relative_to(CHECKOUT)).encode() + path.read_bytes())
    return PREFIX + digest.hexdigest()[:16]


def _migrate(home, database_url=""):
    program = "from soulkeep.cli import database; database.set_up()"
    env = os.environ | {"SOULKEEP_HOME": home, "DATABASE_URL": database_url}
    subprocess.run([sys.executable, "-c", program], env=env, cwd=CHECKOUT, check=True)


def url_of(server, name):
    return urlsplit(server)._replace(path=f"/{name}").geturl()


@cache
def sqlite_template():
    """The path of the file to copy."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    template = FOLDER / _template_name(*SCHEMA_FILES)
    with FileLock(FOLDER / "lock"):
        if not template.exists():
            for outdated in FOLDER.glob(f"{PREFIX}*"):
                outdated.unlink()
            with tempfile.TemporaryDirectory(dir=FOLDER) as home:
                _migrate(home)
                with closing(sqlite3.connect(Path(home, "soulkeep.sqlite3"))) as database:
                    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                Path(home, "soulkeep.sqlite3").rename(template)
    return template


@cache
def postgres_template():
    """The name of the database to copy, on the server that TEST_DATABASE_URL names."""
    server = os.environ["TEST_DATABASE_URL"]
    template = _template_name(*SCHEMA_FILES, *POLICY_FILES)
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute("SELECT pg_advisory_lock(%s)", [BUILD_LOCK])
        found = connection.execute("SELECT datname FROM pg_database WHERE starts_with(datname, %s)", [PREFIX])
        names = [name for (name,) in found]
        if template not in names:
            for outdated in names:
                connection.execute(f"DROP DATABASE {outdated}")
            # Named only when it is whole, so that an interrupted run leaves no half-migrated template.
            unfinished = f"{PREFIX}unfinished"
            connection.execute(f"CREATE DATABASE {unfinished}")
            with tempfile.TemporaryDirectory() as home:
                _migrate(home, url_of(server, unfinished))
            connection.execute(f"ALTER DATABASE {unfinished} RENAME TO {template}")
    return template
