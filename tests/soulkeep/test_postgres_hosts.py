"""PostgreSQL as it is hosted: behind a pooler, without a superuser, and on a network that stops answering."""

import getpass
import os
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import requests

from tests.servers import as_superuser, eventually
from tests.soulkeep.test_checks import doctor, with_status

pytestmark = pytest.mark.postgres

READ_IN_CHUNKS = """
import django, soulkeep.celery
django.setup()
from django.db import connection, transaction
from identity import scope
from identity.models import SelfFile

def count_cursors():
    rows = SelfFile.objects.iterator(2)
    next(rows)
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_cursors")
        print(cursor.fetchone()[0])
    assert len(list(rows)) == SelfFile.objects.count() - 1

with scope.all_owners():
    count_cursors()
    transaction.atomic(count_cursors)()
"""


def reroute(installation, port):
    url = urlsplit(installation.env["DATABASE_URL"])
    netloc = f"{url.netloc.rpartition('@')[0]}@127.0.0.1:{port}"
    installation.env["DATABASE_URL"] = url._replace(netloc=netloc).geturl()


def check_an_agent_can_work(installation):
    token = installation.init()["token"]
    installation.serve()
    assert installation.api(token, "POST", "memories", json={"text": "Tea at five."}).status_code == 201
    session = f"sessions/{installation.api(token, 'POST', 'sessions').json()['id']}"
    said = {"role": "user", "text": "Remember that I live in Lisbon."}
    installation.api(token, "POST", f"{session}/messages", json=said)
    installation.api(token, "POST", f"{session}/close")
    assert eventually(lambda: not installation.api(token, "GET", session).json()["pending"])
    assert "Lisbon" in installation.api(token, "GET", "memories").text
    backup = installation.run("backup", str(installation.folder / "backup.zip"))
    assert backup.returncode == 0, backup.stderr
    assert "Traceback" not in installation.output


@pytest.fixture
def pooled(new_installation, tmp_path):
    program = shutil.which("pgbouncer") or pytest.skip("needs PgBouncer")
    url = urlsplit(new_installation.env["DATABASE_URL"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    password = f"password={url.password}" if url.password else ""
    settings = tmp_path / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\n{url.path[1:]} = host={url.hostname} port={url.port or 5432} user={url.username}"
        f" {password}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n"
        # Whatever a transaction leaves on its connection is then certain to be lost.
        "server_reset_query_always = 1\n"
    )
    account = ["--user", "nobody"] if getpass.getuser() == "root" else []

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([program, "--quiet", *account, settings]) as process:
        try:
            eventually(listens, seconds=10)
            reroute(new_installation, port)
            yield new_installation
        finally:
            new_installation.stop()
            process.kill()


def test_behind_pgbouncer_processes_start_together_and_all_of_it_works(pooled):
    with ThreadPoolExecutor() as pool:
        for checks in pool.map(doctor, [pooled] * 3):
            assert with_status(checks, "failure") == set()
    check_an_agent_can_work(pooled)
    read = subprocess.run([sys.executable, "-c", READ_IN_CHUNKS], env=pooled.env, capture_output=True)
    assert read.stdout.split() == [b"0", b"1"], read.stderr


def test_a_hosted_role_that_bypasses_the_policies_runs_as_a_plain_one(new_installation):
    installation = new_installation
    url = urlsplit(installation.env["DATABASE_URL"])
    role = f"Host-{os.getpid()}"
    with as_superuser(dbname=url.path[1:]) as database:
        database.execute(f'CREATE ROLE "{role}" LOGIN BYPASSRLS CREATEROLE')
        database.execute(f'GRANT ALL ON SCHEMA public TO "{role}" WITH GRANT OPTION')
        installation.env["DATABASE_URL"] = f"postgres://{role}@{url.hostname}:{url.port}{url.path}"
        try:
            checks = doctor(installation)
            assert [checks[name]["status"] for name in ("role", "isolation")] == ["warning", "ok"]
            check_an_agent_can_work(installation)
        finally:
            installation.stop()
            for name in (role, f"{role}_soulkeep_plain"):
                database.execute(f'DROP OWNED BY "{name}" CASCADE; DROP ROLE "{name}"')


class Relay(socketserver.BaseRequestHandler):
    """Once the proxy hangs, a connection stays open and never carries anything again."""

    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as target:
            other = {self.request: target, target: self.request}
            while True:
                source = select.select(other, [], [])[0][0]
                if self.server.hangs:
                    self.server.closing.wait()
                    return
                data = source.recv(65536)
                if not data:
                    return
                other[source].sendall(data)


@pytest.fixture
def proxy(installation):
    url = urlsplit(installation.env["DATABASE_URL"])
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.target, server.hangs = (url.hostname, url.port or 5432), False
        server.closing, server.daemon_threads = threading.Event(), True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        reroute(installation, server.server_address[1])
        yield server
        server.closing.set()
        server.shutdown()


def test_probes_answer_503_while_the_database_hangs_and_200_once_it_is_back(installation, proxy):
    def probe():
        # Less than the time that any other request gets to connect.
        paths = ("healthz", "readyz")
        return [requests.get(f"{installation.url}/{path}", timeout=8).status_code for path in paths]

    installation.serve("--no-worker")
    assert probe() == [200, 200]
    proxy.hangs = True
    assert probe() == [503, 503]
    # More requests than the server has threads, each of which waits for the database.
    for _ in range(40):
        with pytest.raises(requests.Timeout):
            requests.get(f"{installation.url}/sign-in/", cookies={"soulkeep_session": "a" * 32}, timeout=0.05)
    assert probe() == [503, 503]
    proxy.hangs = False
    assert eventually(lambda: probe() == [200, 200])
