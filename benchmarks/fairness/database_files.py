"""What can be seen of the database from outside the server."""

import sqlite3
import subprocess
import time
from contextlib import closing

import psycopg

from benchmarks.faults.limits import MIB
from benchmarks.faults.services import Site

_NAME = "soulkeep.sqlite3"


def measure_mib(site: Site) -> int:
    if site.postgres:
        with psycopg.connect(site.postgres.url) as connection:
            return connection.execute("SELECT pg_database_size(current_database())").fetchone()[0] // MIB
    return (site.installation.home / _NAME).stat().st_size // MIB


def contain(site: Site, word: str) -> bool:
    """Whether SQLite's file or its write-ahead log holds these bytes."""
    command = ["grep", "-rqaF", f"--include={_NAME}*", word, str(site.installation.home)]
    status = subprocess.run(command).returncode
    assert status in (0, 1), "grep failed"
    return status == 0


def read_schema_version(site: Site) -> int:
    """VACUUM raises it."""
    with _connect(site) as connection:
        return connection.execute("PRAGMA schema_version").fetchone()[0]


def time_write_lock(site: Site) -> float:
    """How long a write would wait. It writes nothing."""
    with _connect(site) as connection:
        started = time.monotonic()
        connection.execute("BEGIN IMMEDIATE")
        return time.monotonic() - started


def _connect(site: Site) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(site.installation.home / _NAME, timeout=300))
