import json
import logging
import subprocess
import sys

import pytest
from django.db import DatabaseError, connection, transaction
from django.test import Client

from identity.models import User
from soulkeep import PACKAGES, __version__, logs, tasks

PRIVATE = "quetzal"


@pytest.fixture(params=["text", "json"])
def written(request, caplog):
    caplog.set_level(logging.INFO)
    formatter = logs.Formatter(as_json=request.param == "json")
    return lambda: "\n".join(map(formatter.format, caplog.records))


def test_a_database_error_keeps_its_codes_and_loses_the_value_that_it_quotes(db, written, caplog):
    User.objects.create(username=PRIVATE)
    for fail in (
        lambda: User.objects.create(username=PRIVATE),
        lambda: connection.cursor().execute(f"SELECT {PRIVATE}"),
    ):
        with pytest.raises(DatabaseError) as caught, transaction.atomic():
            fail()
        logging.getLogger("memory").warning("Not counted: %s", caught.value, exc_info=caught.value)
    assert PRIVATE in caplog.text and PRIVATE not in written()
    code = (
        "SQLITE_CONSTRAINT_UNIQUE" if connection.vendor == "sqlite" else "23505, identity_user_username_key"
    )
    assert f"Not counted: django.db.utils.IntegrityError ({code})" in written()
    assert "test_logs.py" in written()


def test_a_failed_page_is_named_by_its_pattern_and_not_its_link(db, written, caplog, monkeypatch):
    def fail(secret):
        error = ValueError(secret)
        error.add_note(secret)
        raise ExceptionGroup(secret, [error]) from OSError(13, secret, secret)

    monkeypatch.setattr("identity.accounts.credentials.hash_secret", fail)
    assert Client(raise_request_exception=False).get(f"/welcome/{PRIVATE}/?q={PRIVATE}").status_code == 500
    assert PRIVATE in caplog.text and PRIVATE not in written()
    for told in (
        "GET /welcome/<slug:secret>/ answered 500",
        f"In Soulkeep {__version__}, Python 3.",
        connection.vendor,
        "ValueError",
        "PermissionError (Permission denied)",
    ):
        assert told in written()


def test_a_missing_key_or_attribute_is_named_only_if_the_code_spells_it_out(written):
    for fail in (lambda: {}["choices"], lambda: None.soul, lambda: {}[PRIVATE], lambda: getattr(1, PRIVATE)):
        with pytest.raises((KeyError, AttributeError)) as caught:
            fail()
        logging.getLogger("memory").error("It failed.", exc_info=caught.value)
    assert "KeyError ('choices')" in written() and "AttributeError (NoneType has no soul)" in written()
    assert PRIVATE not in written()


def test_a_failed_job_is_named_without_what_its_error_says(written, caplog, monkeypatch):
    monkeypatch.setattr("soulkeep.jobs.liveness.record", lambda: int(PRIVATE))
    tasks.record_pulse.apply()
    assert PRIVATE in caplog.text and PRIVATE not in written()
    assert "soulkeep.tasks.record_pulse" in written() and "ValueError" in written()


def test_what_libraries_say_of_a_request_is_withheld(db, written, caplog):
    Client().get("/healthz", headers={"Host": f"{PRIVATE}.example.org"})
    Client().post("/sign-in/", {"username": PRIVATE, "password": PRIVATE}, headers={"User-Agent": PRIVATE})
    logging.getLogger("mcp.shared").warning(f"Failed to validate {PRIVATE}")
    logging.getLogger("serving").warning("%s failed.", User(pk=7, username=PRIVATE))
    assert PRIVATE in caplog.text and PRIVATE not in written()
    for told in ("DisallowedHost", "login failure", "from test_logs.py", "User 7 failed."):
        assert told in written()


@pytest.mark.parametrize("package", PACKAGES)
def test_each_package_has_its_messages_written(written, package):
    logging.getLogger(f"{package}.tools").error("The tool %s failed.", "recall")
    assert "The tool recall failed." in written()


def test_an_operator_can_ask_for_whole_messages(caplog):
    logging.getLogger("mcp").warning("Got %s", PRIVATE, exc_info=ValueError(PRIVATE))
    assert logs.Formatter(unredacted=True).format(caplog.records[0]).count(PRIVATE) == 2


@pytest.mark.slow
def test_what_python_itself_would_print_goes_through_the_log():
    program = f"""
import logging, threading, warnings
from soulkeep import logs
logging.basicConfig()
logging.root.handlers[0].formatter = logs.Formatter(as_json=True)
logs.capture_uncaught()
warnings.warn({PRIVATE!r})
thread = threading.Thread(target=int, args=[{PRIVATE!r}])
thread.start()
thread.join()
int({PRIVATE!r})
"""
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert [json.loads(line)["level"] for line in output.splitlines()] == ["warning", "error", "error"]
    assert PRIVATE not in output
