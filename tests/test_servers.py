"""The databases that tests and benchmarks make for themselves."""

from threading import Timer

import psycopg
import pytest

from tests.servers import as_superuser, own_database

pytestmark = pytest.mark.slow


@pytest.mark.postgres
def test_a_database_is_dropped_under_a_session_left_open_and_one_of_another_role():
    with own_database() as url:
        left_open = psycopg.connect(url)
        name = left_open.info.dbname
        # Like autovacuum, this is a visitor that the tests' role may not end.
        Timer(1, as_superuser(dbname=name).close).start()
    with pytest.raises(psycopg.OperationalError):
        left_open.execute("SELECT 1")
    with as_superuser() as server:
        assert not server.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchall()
