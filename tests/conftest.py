"""The same people appear in every test: an owner, an outsider, a moderator and an admin."""

import gc
import json
import os
import shutil
from pathlib import Path

import hypothesis
import pytest
from django.conf import settings
from django.core.cache import cache
from django.test import Client

from identity import scope
from identity.accounts import tokens
from identity.actors import Actor
from identity.models import User
from identity.souls import souls
from inference.embeddings import embedder
from inference.embeddings.local import DEFAULT_MODEL, LocalModel
from tests.databases import postgres_template, sqlite_template

pytest_plugins = ["tests.servers", "tests.browsers", "tests.language_models", "tests.machines"]

hypothesis.settings.register_profile("quick", hypothesis.settings.default, max_examples=10)

# A test that uses one of these, even through another fixture, is marked slow:
# it starts processes or loads the real embedding model.
SLOW_FIXTURES = {"installation", "new_installation", "module_installation", "server", "page", "embed"}

PASSWORD = "a long enough password"
IDENTITY = """# Juno

I keep things in order.

## What I value

- I never diagnose.
- I say when I do not know.

## Still to learn

How you like your mornings.
"""
FILES = {
    "self/identity.md": IDENTITY,
    "instructions.md": "# Instructions\n\nOrient, work, update the [[goals]].\n",
    "self/methodology.md": "# Methodology\n\nCheck twice.\n",
    "self/relationships.md": "# People\n",
    "ops/derivation.md": "# Derivation\n",
}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.getenv("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report


def pytest_configure():
    startup = Path(__file__).parent / "startup"
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(startup), os.getenv("PYTHONPATH")]))
    gc.set_threshold(50_000, 20, 100)


def pytest_collection_finish():
    # What is loaded by now lives to the end, so the collector need not search it again and again.
    gc.freeze()


def pytest_itemcollected(item):
    if SLOW_FIXTURES.intersection(item.fixturenames) and not item.get_closest_marker("smoke"):
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(config, items):
    for marker, variable in {"postgres": "TEST_DATABASE_URL", "wine": "TEST_WINDOWS_PYTHON"}.items():
        if not os.getenv(variable):
            config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker(marker)])
            items[:] = [item for item in items if not item.get_closest_marker(marker)]


def pytest_terminal_summary(terminalreporter):
    if not os.getenv("TEST_DATABASE_URL"):
        terminalreporter.write_line("This run used SQLite. Set TEST_DATABASE_URL to run it on PostgreSQL.")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """Start the tests' database as a copy of the migrated one."""
    test_database = settings.DATABASES["default"]["TEST"]
    if os.getenv("TEST_DATABASE_URL"):
        test_database["TEMPLATE"] = postgres_template()
    else:
        shutil.copy(sqlite_template(), test_database["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Otherwise Django would delete the SQLite copy and migrate from nothing."""
    return not os.getenv("TEST_DATABASE_URL")


@pytest.fixture(autouse=True, scope="session")
def _see_every_owner():
    """Tests look at all rows. Requests still enter their own scope, as they do in a server."""
    with scope.all_owners():
        yield


@pytest.fixture(autouse=True)
def _forget_rates():
    cache.clear()


def person(username, **rights):
    return Actor(User.objects.create_user(username, password=PASSWORD, **rights))


@pytest.fixture
def owner(db):
    return person("olive")


@pytest.fixture
def outsider(db):
    return person("otto")


@pytest.fixture
def moderator(db):
    return person("mona", is_staff=True)


@pytest.fixture
def admin(db):
    return person("ada", is_staff=True, is_superuser=True)


@pytest.fixture
def soul(owner):
    return souls.create(owner, "Juno", FILES)


@pytest.fixture
def secret(owner, soul):
    return tokens.issue(owner, soul, "laptop")


@pytest.fixture
def agent(secret):
    return Actor.agent(tokens.authenticate(secret))


class Api:
    """The REST API as one token sees it."""

    def __init__(self, secret):
        self.client = Client(headers={"Authorization": f"Bearer {secret}"})

    def request(self, method, route, body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        data = "" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{route}", data, "application/json", headers=headers)

    def get(self, route, **headers):
        return self.request("GET", route, **headers)

    def post(self, route, body=None, **headers):
        return self.request("POST", route, body, **headers)

    def patch(self, route, body):
        return self.request("PATCH", route, body)

    def put(self, path, content, base_revision=None):
        return self.request("PUT", f"files/{path}", {"content": content, "base_revision": base_revision})

    def prompt(self, mode="full"):
        return self.get(f"bootstrap?mode={mode}").json()["prompt"]


@pytest.fixture
def api(secret):
    return Api(secret)


def signed_in(actor):
    client = Client()
    client.force_login(actor.user, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def site(owner):
    """The owner's browser."""
    return signed_in(owner)


@pytest.fixture(scope="session")
def embed():
    """The real default embedder."""
    try:
        return LocalModel(DEFAULT_MODEL, settings.SOULKEEP_MODEL_CACHE).embed
    except OSError as error:
        pytest.skip(f"the embedding model could not be downloaded: {error}")


@pytest.fixture
def real_model(settings, embed):
    settings.SOULKEEP_EMBEDDER = DEFAULT_MODEL
    assert embedder.get_embedder().ready(wait=True)
