import json
import socket
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.servers import as_superuser


def doctor(installation, *options):
    result = installation.run("doctor", "--json", *options)
    checks = {check["check"]: check for check in json.loads(result.stdout)["checks"]}
    assert result.returncode == any(check["status"] == "failure" for check in checks.values()), result.stderr
    return checks


def with_status(checks, status):
    return {name for name, check in checks.items() if check["status"] == status}


def sql(installation, statement):
    url = installation.env["DATABASE_URL"]
    database = psycopg.connect(url) if url else sqlite3.connect(installation.home / "soulkeep.sqlite3")
    with closing(database):
        database.execute(statement)
        database.commit()


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_sound_installation_gets_only_warnings(new_installation):
    installation = new_installation
    checks = doctor(installation)
    assert with_status(checks, "warning") - {"role"} == {"routes", "embedder"}
    assert with_status(checks, "ok") | {"role"} == {
        *("database", "pgvector", "migrations", "role", "policies", "isolation"),
        *("broker", "secret_key", "permissions"),
    }
    assert "There is no soul yet" in installation.run("doctor").stdout


def test_every_failure_is_reported_with_its_remedy_and_no_port_is_bound(installation):
    installation.init()
    (installation.home / "secret_key").chmod(0o644)
    installation.env |= {
        "CELERY_BROKER_URL": f"redis://:hunter2@127.0.0.1:{unused_port()}/0",
        "SOULKEEP_SECRET_KEY": "changeme",
    }
    checks = doctor(installation)
    assert with_status(checks, "failure") == {"broker", "secret_key", "permissions"}
    assert "chmod o= " in checks["permissions"]["remedy"]

    # The port is taken, so a server that tried to bind it first would say that.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = installation.run("serve", "--port", str(taken.getsockname()[1]))
    assert refused.returncode == 1
    assert [name in refused.stderr for name in ("CELERY_BROKER_URL", "SOULKEEP_SECRET_KEY")] == [True, True]
    assert [word in refused.stderr for word in ("already in use", "hunter2", "Traceback")] == [False] * 3


def test_a_database_that_does_not_answer_stops_only_the_checks_that_need_it(installation):
    installation.env["DATABASE_URL"] = f"postgres://nobody:hunter2@127.0.0.1:{unused_port()}/none"
    checks = doctor(installation)
    assert (with_status(checks, "failure"), "broker" in checks) == ({"database"}, True)
    assert "hunter2" not in json.dumps(checks)


def test_a_file_that_is_no_database_is_named_and_left_alone(installation):
    installation.env["DATABASE_URL"] = ""
    installation.home.mkdir()
    (broken := installation.home / "soulkeep.sqlite3").write_text("Dear diary" * 500)
    assert str(broken) in doctor(installation)["database"]["remedy"]
    assert broken.read_text() == "Dear diary" * 500


def test_a_database_from_a_newer_release_is_refused_by_every_command(installation):
    installation.init()
    sql(
        installation,
        "INSERT INTO django_migrations (app, name, applied) VALUES ('identity', '9999_later', '2030-01-01')",
    )
    for command in (("serve", "--port", "0"), ("token", "list", "juno")):
        refused = installation.run(*command)
        assert (refused.returncode, "newer release" in refused.stderr) == (1, True)


@pytest.mark.postgres
@pytest.mark.parametrize(
    ("damage", "failing"),
    [
        ("ALTER TABLE memory_memory NO FORCE ROW LEVEL SECURITY", {"policies"}),
        ("ALTER TABLE identity_soul DISABLE ROW LEVEL SECURITY", {"policies", "isolation"}),
        ("ALTER POLICY scope ON identity_soul USING (true)", {"isolation"}),
    ],
)
def test_weakened_row_security_is_found_and_repaired(installation, damage, failing):
    installation.init()
    sql(installation, damage)
    assert with_status(doctor(installation), "failure") == failing
    assert with_status(doctor(installation, "--repair"), "failure") == set()


@pytest.mark.postgres
def test_a_role_that_can_bypass_the_policies_is_refused(installation):
    installation.init()
    url = psycopg.conninfo.conninfo_to_dict(installation.env["DATABASE_URL"])
    role = f"{url['dbname']}_role"
    with as_superuser() as server:
        server.execute(f"CREATE ROLE {role} LOGIN BYPASSRLS IN ROLE {url['user']}")
        try:
            installation.env["DATABASE_URL"] = (
                f"postgres://{role}@{url['host']}:{url['port']}/{url['dbname']}"
            )
            checks = doctor(installation)
        finally:
            server.execute(f"DROP ROLE {role}")
    assert with_status(checks, "failure") == {"role", "isolation"}
    assert "NOBYPASSRLS" in checks["role"]["remedy"]


@pytest.mark.postgres
def test_without_pgvector_the_one_statement_is_named_and_a_superuser_is_confined(new_installation):
    installation = new_installation
    name = installation.env["DATABASE_URL"].rpartition("/")[2]
    with as_superuser(dbname=name) as database:
        database.execute("DROP EXTENSION vector")
        superuser = f"postgres://{database.info.user}@{database.info.host}:{database.info.port}/{name}"
    assert "CREATE EXTENSION vector" in doctor(installation)["pgvector"]["remedy"]

    installation.env["DATABASE_URL"] = superuser
    checks = doctor(installation)
    assert [checks[name]["status"] for name in ("pgvector", "role", "isolation")] == ["ok", "warning", "ok"]
    token = installation.init()["token"]
    answer = installation.serve().api(token, "POST", "memories", json={"text": "Tea at five."})
    assert answer.status_code == 201
