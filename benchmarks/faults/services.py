"""PostgreSQL, Redis and Soulkeep on loopback, started here so that they may be killed."""

import argparse
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psycopg
import redis

from tests.servers import Installation, eventually

CHECKOUT = Path(__file__).parents[2]
PROGRAMS = Path(os.getenv("SERVICES_PREFIX", "/opt/soulkeep-services")) / "bin"
PASSWORD = secrets.token_hex(16)
DATABASES = ("sqlite", "postgres")
# PostgreSQL refuses to run as root.
DATABASE_USER = "nobody" if os.getuid() == 0 else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Service:
    command: list[object]
    user: str | None = None
    process: subprocess.Popen[bytes]

    def start(self) -> None:
        def up() -> bool:
            # PostgreSQL will not start until all of its killed processes are gone.
            if not hasattr(self, "process") or self.process.poll() is not None:
                quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                self.process = subprocess.Popen(map(str, self.command), user=self.user, cwd="/", **quiet)
            return self.answers()

        eventually(up, 120)

    def answers(self) -> bool:
        raise NotImplementedError

    def kill(self) -> None:
        """With its children, which would otherwise finish what they are doing."""
        if self.process.poll() is not None:
            return
        self.process.send_signal(signal.SIGSTOP)
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        for child in found.stdout.split():
            with suppress(ProcessLookupError):
                os.kill(int(child), signal.SIGKILL)
        self.process.kill()
        self.process.wait()


class Postgres(Service):
    user = DATABASE_USER

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        if self.user:
            shutil.chown(folder, self.user)
        options = ["--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run(
            [PROGRAMS / "initdb", folder, *options], user=self.user, cwd="/", check=True, capture_output=True
        )
        rules = "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        (folder / "pg_hba.conf").write_text(rules)
        port = free_port()
        self.command = [PROGRAMS / "postgres", "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", ""]
        self.url = f"postgres://soulkeep:{PASSWORD}@127.0.0.1:{port}/soulkeep"
        self.superuser_url = f"postgres://postgres@127.0.0.1:{port}"

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(f"{self.superuser_url}/postgres"):
            return True
        return False

    def prepare(self) -> None:
        """The operator's one step."""
        command = [
            PROGRAMS / "psql",
            "--quiet",
            self.superuser_url,
            "--file",
            CHECKOUT / "deploy/database.sql",
        ]
        subprocess.run(command, env=os.environ | {"SOULKEEP_DATABASE_PASSWORD": PASSWORD}, check=True)


class Redis(Service):
    """It saves nothing, so a kill loses every message."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        options = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
        self.command = [PROGRAMS / "redis-server", *options]
        self.url = f"redis://127.0.0.1:{port}/0"

    def answers(self) -> bool:
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False


@dataclass
class Site:
    """An installation that keeps its port from one start to the next."""

    installation: Installation
    postgres: Postgres | None = None
    redis: Redis | None = None
    port: int = field(default_factory=free_port)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def serve(self, *options: str) -> None:
        self.installation.start("serve", "--port", str(self.port), *options)
        eventually(
            lambda: "Ctrl-C" in self.installation.output or self.installation.process.poll() is not None, 180
        )
        assert self.installation.process.poll() is None, self.installation.output

    def populate(self, souls: int, model_url: str = "") -> tuple[list[str], str]:
        """A token for each soul, and the session cookie of the first soul's owner, who is an admin."""
        command = [sys.executable, "-m", "benchmarks.faults.people", str(souls), model_url]
        made = subprocess.run(command, env=self.installation.env, stdout=subprocess.PIPE, check=True)
        tokens, cookie = json.loads(made.stdout)
        return tokens, cookie


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="soulkeep-faults-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@contextmanager
def site_on(database: str) -> Iterator[Site]:
    """SQLite with the folder as its broker, or PostgreSQL with Redis."""
    with scratch() as folder, ExitStack() as stack:
        site = Site(Installation(folder))
        site.installation.env["CELERY_BROKER_URL"] = ""
        if database == "postgres":
            site.postgres, site.redis = Postgres(folder / "postgres"), Redis(folder)
            for service in (site.postgres, site.redis):
                service.start()
                stack.callback(service.kill)
            site.postgres.prepare()
            site.installation.env |= {"DATABASE_URL": site.postgres.url, "CELERY_BROKER_URL": site.redis.url}
        stack.callback(site.installation.stop)
        yield site


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--database", choices=DATABASES, nargs="+", default=DATABASES)
    return parser


def conclude(faults: list[str]) -> None:
    for fault in dict.fromkeys(faults):
        print(f"FAULT: {fault}")
    sys.exit(1 if faults else 0)
