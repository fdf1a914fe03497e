import json
import os
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from soulkeep.celery import app
from tests.servers import eventually


def alive(pid):
    state = os.popen(f"ps -o stat= -p {pid}").read().strip()
    return state and not state.startswith("Z")


@pytest.mark.smoke
def test_the_server_gives_a_page_and_a_prompt_and_its_worker_reads_a_session(installation):
    token = installation.init()["token"]
    installation.serve()
    assert "Create account" in requests.get(installation.first_admin_link).text
    assert "self/identity.md" in installation.api(token, "GET", "bootstrap").json()["prompt"]
    session = f"sessions/{installation.api(token, 'POST', 'sessions').json()['id']}"
    installation.api(
        token, "POST", f"{session}/messages", json={"role": "user", "text": "Remember that I live in Lisbon."}
    )
    installation.api(token, "POST", f"{session}/close")
    assert eventually(lambda: not installation.api(token, "GET", session).json()["pending"])
    assert "Lisbon" in installation.api(token, "GET", "memories").text


def test_a_first_start_is_private_and_ctrl_c_stops_all_of_it(new_installation):
    installation = new_installation
    installation.serve()
    assert stat.S_IMODE(installation.home.stat().st_mode) == 0o700
    assert [path for path in installation.home.iterdir() if path.stat().st_mode & 0o077] == []
    assert requests.get(f"{installation.url}/healthz").json() == {"status": "ok"}
    assert (
        "default-src 'self'" in requests.get(installation.first_admin_link).headers["Content-Security-Policy"]
    )
    assert "Traceback" not in requests.get(f"{installation.url}/nowhere").text
    key = (installation.home / "secret_key").read_text()
    [worker] = eventually(installation.workers)

    installation.stop()
    assert installation.process.returncode == 0
    assert not alive(worker)
    assert "Traceback" not in installation.output
    assert (installation.serve().home / "secret_key").read_text() == key


def test_a_dead_worker_is_replaced_and_a_killed_server_leaves_none_behind(installation):
    installation.serve()
    [first] = eventually(installation.workers)
    os.kill(first, signal.SIGKILL)
    [second] = eventually(lambda: set(installation.workers()) - {first})
    installation.process.kill()
    assert eventually(lambda: not alive(second))


@pytest.mark.parametrize("broker", ["folder", "redis"])
def test_the_worker_runs_a_task_from_either_broker(installation, broker, request):
    installation.env["CELERY_BROKER_URL"] = request.getfixturevalue("redis_url") if broker == "redis" else ""
    installation.serve(SOULKEEP_LOG_LEVEL="info")
    installation.command[1:] = ["-m", "celery", "--app", "soulkeep.celery"]
    assert installation.run("call", "serving.tasks.clear_expired").returncode == 0
    assert eventually(lambda: "clear_expired" in installation.output and "succeeded" in installation.output)
    assert "beat: Starting" in installation.output


def test_a_busy_port_gets_one_line(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = installation.run("serve", "--port", str(port))
    assert result.returncode == 1
    assert (
        result.stdout + result.stderr
        == f"Error: Port {port} is already in use. Choose another with --port.\n"
    )


def test_bodies_may_be_chunked_and_may_not_pass_the_limit(installation):
    token = installation.init()["token"]
    installation.serve()

    def post(data):
        return installation.api(
            token, "POST", "observations", data=data, headers={"Content-Type": "application/json"}
        )

    assert post(iter([b'{"text": ', b'"In parts"}'])).json()["text"] == "In parts"
    for body in (b" " * (8 * 2**20 + 1), iter([b" " * 2**20] * 9)):
        answer = post(body)
        assert (answer.status_code, "8 MiB" in answer.json()["error"]["message"]) == (413, True)


def test_simultaneous_writers_lose_and_double_nothing(installation):
    installation.serve()
    token = installation.init()["token"]

    def at_once(method, route, body, **arguments):
        def send(number):
            return installation.api(token, method, route, json=body(number), **arguments)

        with ThreadPoolExecutor(10) as pool:
            return list(pool.map(send, range(10)))

    writes = at_once("PUT", "files/self/memory/race.md", lambda n: {"content": f"{n}", "base_revision": None})
    assert sorted(answer.status_code for answer in writes) == [201] + [409] * 9
    repeats = at_once("POST", "goals", lambda n: {"title": "Once"}, headers={"Idempotency-Key": "same"})
    assert len({answer.json()["id"] for answer in repeats}) == 1
    at_once("POST", "goals", lambda n: {"title": f"Parallel {n}"})
    assert installation.api(token, "GET", "bootstrap").text.count("- Parallel") == 10


def test_init_prints_one_object_and_a_link_for_a_new_owner(installation):
    arguments = ("init", "Juno", "--owner", "sam", "--preset", "research", "--json")
    first, second = installation.run(*arguments), installation.run(*arguments)
    assert json.loads(first.stdout)["derivation"] == {
        "domain": "research",
        "warmth": "clinical",
        "opinionatedness": "neutral",
        "formality": "formal",
        "emotional_awareness": "task-focused",
        "evolution": "stable",
        "self_space": False,
    }
    assert "/welcome/" in first.stderr
    assert (json.loads(second.stdout)["soul"], "/welcome/" in second.stderr) == ("juno-2", False)


def test_a_refused_init_names_the_cause_and_creates_nothing(installation):
    result = installation.run("init", "Juno", "--owner", "sam", "--preset", "butler", "--json")
    assert result.returncode == 1
    assert "personal-assistant" in json.loads(result.stdout)["error"]["message"]
    assert installation.run("reset-password", "sam").stderr == "Error: There is no user 'sam'.\n"


def test_tokens_are_made_listed_and_revoked_beside_a_running_server(installation):
    installation.init()
    installation.serve()
    token = installation.run("token", "create", "juno", "--read-only").stdout.strip()
    assert installation.api(token, "POST", "goals", json={"title": "No"}).status_code == 403
    newest = json.loads(installation.run("token", "list", "juno", "--json").stdout)["tokens"][0]
    assert newest["last_used_at"] and newest["ending"] == token[-4:]
    installation.run("token", "revoke", "juno", newest["id"])
    assert installation.api(token, "GET", "goals").status_code == 401


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("SOULKEEP_HOME", "/dev/null/home", "Cannot use the data folder"),
        ("DATABASE_URL", "mysql://localhost/soulkeep", "postgres://"),
        ("SOULKEEP_RATE_LIMIT", "many", "SOULKEEP_RATE_LIMIT"),
        ("SOULKEEP_TRUSTED_PROXIES", "proxy.lan", "SOULKEEP_TRUSTED_PROXIES"),
    ],
)
def test_a_wrong_setting_is_one_line_that_names_it(installation, setting, value, cause):
    installation.env[setting] = value
    [line] = installation.run("token", "list", "juno").stderr.splitlines()
    assert cause in line


def test_every_scheduled_task_exists_and_every_sweep_is_scheduled(settings):
    app.loader.import_default_modules()
    assert set(settings.CELERY_BEAT_SCHEDULE) <= set(app.tasks)
    assert {name for name in app.tasks if name.endswith(".sweep")} <= set(settings.CELERY_BEAT_SCHEDULE)


def test_a_warm_bootstrap_shows_every_change_that_another_process_made(installation):
    token = installation.init()["token"]
    installation.serve("--no-worker")
    changes = """
from identity.files import files, revisions
from identity.souls import goals
from memory import reminders
from memory.sessions import sessions
from presets import self_space
from serving.bootstrap import bootstrap

def write(path):
    files.write(owner, soul, path, "Changed.", revisions.get_or_build_file(soul, path).live_revision)

for change in (
    lambda: write("self/identity.md"),
    lambda: write("shared/instructions.md"),
    lambda: goals.add(owner, soul, "Plan"),
    lambda: reminders.add(owner, soul, "Call"),
    lambda: sessions.close(owner, soul, sessions.start(owner, soul)[0].pk, handoff="Go on."),
    lambda: self_space.switch(owner, soul, False),
):
    change()
    print(json.dumps(bootstrap.build_preview(owner, soul, {}).prompt), flush=True)
    input()
"""
    program = f"""
import json
from soulkeep.cli import database
with database.as_owner_of("juno") as (owner, soul):
    exec({changes!r})
"""
    warm = installation.api(token, "GET", "bootstrap")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], env=installation.env, **pipes) as other:
        for line in other.stdout:
            warm = installation.api(
                token, "GET", "bootstrap", headers={"If-None-Match": warm.headers["ETag"]}
            )
            assert (warm.status_code, warm.json()["prompt"]) == (200, json.loads(line))
            print(file=other.stdin, flush=True)
    assert other.returncode == 0
