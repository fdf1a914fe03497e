"""The real `soulkeep` command, each installation with a data folder and a database of its own."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager

import psycopg
import pytest
import requests

from tests.commands import CommandProcess
from tests.databases import postgres_template, sqlite_template, url_of


def eventually(check, seconds=60):
    """Return `check()` as soon as it is true."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"{check} stayed false for {seconds} s"
        time.sleep(0.05)
    return result


class Installation:
    def __init__(self, folder, database_url=""):
        self.folder, self.home = folder, folder / "home"
        self.command = [sys.executable, "-m", "soulkeep"]
        self.env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.env |= {"SOULKEEP_HOME": str(self.home), "DATABASE_URL": database_url}
        self.process = None

    def run(self, *arguments):
        command = [*self.command, *arguments]
        return subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=180
        )

    def set_up(self, *arguments):
        """Run a command that only prepares a test."""
        return self.run(*arguments)

    def init(self, name="Juno", *arguments, owner="olive", preset="personal-assistant"):
        result = self.set_up("init", name, "--owner", owner, "--preset", preset, "--json", *arguments)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    def start(self, *arguments, **env):
        """Run a command in the background, until `stop`."""
        with (self.folder / "serve.log").open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, *arguments], env=self.env | env, cwd=self.folder, stdout=log, stderr=log
            )
        return self

    def serve(self, *options, **env):
        return self.start("serve", "--port", "0", *options, **env).serving()

    def serving(self):
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = (self.home / "address").read_text()
        return self

    @property
    def first_admin_link(self):
        return re.search(r"http\S+/welcome/\S+", self.output)[0]

    def workers(self):
        """The ids of the server's child processes."""
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in found.stdout.split()]

    def api(self, token, method, route, **arguments):
        headers = {"Authorization": f"Bearer {token}", **arguments.pop("headers", {})}
        return requests.request(
            method, f"{self.url}/api/v1/{route}", headers=headers, timeout=60, **arguments
        )

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            try:
                self.process.wait(30)
            finally:
                self.process.kill()


class MigratedInstallation(Installation):
    """Starts from a copy of the migrated SQLite database, unless the test has chosen or made another."""

    def run(self, *arguments):
        self.copy_database()
        return super().run(*arguments)

    def start(self, *arguments, **env):
        self.copy_database()
        return super().start(*arguments, **env)

    def copy_database(self):
        if not self.env["DATABASE_URL"] and not self.home.exists():
            self.home.mkdir(mode=0o700)
            shutil.copy(sqlite_template(), self.home / "soulkeep.sqlite3")


class SharedInstallation(MigratedInstallation):
    """Serves many tests, so it keeps one process for the commands that prepare them."""

    def __init__(self, folder, database_url=""):
        super().__init__(folder, database_url)
        self.commands = CommandProcess()

    def set_up(self, *arguments):
        self.copy_database()
        return self.commands.run(arguments, self.env, self.folder)

    def stop(self):
        self.commands.stop()
        super().stop()


@contextmanager
def own_database(*, migrated=False):
    """An empty database on the server that TEST_DATABASE_URL names, or "" for SQLite."""
    if not (server := os.getenv("TEST_DATABASE_URL")):
        yield ""
        return
    name = f"soulkeep_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(
            f"CREATE DATABASE {name} TEMPLATE {postgres_template() if migrated else 'template1'}"
        )
        try:
            yield url_of(server, name)
        finally:
            _drop(connection, name)


def _drop(connection, name):
    # WITH (FORCE) is refused to a plain role whenever autovacuum is at work. A plain DROP stops it.
    connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    connection.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s AND usename = user", [name]
    )
    connection.execute(f"DROP DATABASE {name}")


def as_superuser(**options):
    url = os.getenv("TEST_SUPERUSER_URL") or pytest.skip("needs a superuser: set TEST_SUPERUSER_URL")
    return psycopg.connect(url, autocommit=True, **options)


@pytest.fixture
def installation(tmp_path):
    with own_database(migrated=True) as database_url:
        installed = MigratedInstallation(tmp_path, database_url)
        yield installed
        installed.stop()


@pytest.fixture
def new_installation(tmp_path):
    """For a test of the first start: there is no data folder yet, and the database has no tables."""
    with own_database() as database_url:
        installed = Installation(tmp_path, database_url)
        yield installed
        installed.stop()


@pytest.fixture(scope="module")
def module_installation(tmp_path_factory):
    with own_database(migrated=True) as database_url:
        installed = SharedInstallation(tmp_path_factory.mktemp("server"), database_url)
        yield installed
        installed.stop()


@pytest.fixture
def redis_url():
    return os.getenv("TEST_REDIS_URL") or pytest.skip("needs Redis: set TEST_REDIS_URL")
