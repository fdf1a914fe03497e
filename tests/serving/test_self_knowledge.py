from datetime import time

import pytest
from django.conf import settings as configured
from django.db import connection

from api.mcp import tools
from identity.proposals import policies
from identity.souls import souls
from inference import encryption
from inference.models import Route
from memory.memories import importance, memories
from presets import self_space
from serving import self_knowledge
from serving.background import preferences
from serving.self_knowledge import statements
from soulkeep import PACKAGES
from textlib import frontmatter


def live(api):
    answer = api.get("self-knowledge").json()
    return {each["topic"]: each["value"] for each in answer["statements"] if each["tier"] == "live"}


def paths(api, query=""):
    return [each["path"] for each in api.get(f"self-knowledge/sources?{query}").json()["results"]]


def test_every_statement_has_a_tier_and_the_tool_says_the_same(api, agent, soul):
    answer = api.get("self-knowledge").json()
    assert {each["tier"] for each in answer["statements"]} == {"design", "live", "uncertain"}
    assert tools.get("describe_myself").run(agent, soul, {}) == answer


def test_live_facts_follow_the_installation(api, owner, agent, soul, settings, monkeypatch):
    before = live(api)
    assert (before["routes"]["batch"], before["embedder"]["state"]) == (None, "off")
    assert before["tools"]["tools"] == list(tools.ALL)
    assert before["storage"] == {"database": connection.vendor, "broker": "folder"}

    Route.objects.create(name="batch", base_url="http://127.0.0.1:9/v1", model="small-model")
    self_space.switch(owner, soul, on=False)
    memories.remember(agent, soul, [memories.Fact("Mine")])
    memories.remember(owner, souls.create(owner, "Other", {}), [memories.Fact("Another soul's")])
    monkeypatch.setattr(importance, "HALF_LIFE", 7)
    settings.SOULKEEP_QUIET_MINUTES = 5
    after = live(api)
    assert (after["routes"]["batch"], after["soul"]["self_space"]) == ("small-model", False)
    assert after["counts"]["memories"] == 1
    assert (after["thresholds"]["half_life_days"], after["thresholds"]["quiet_minutes"]) == (7, 5)


def test_no_address_key_or_folder_is_told(api, settings):
    Route.objects.create(
        name="fast", base_url="http://127.0.0.1:9/v1", model="m", sealed_key=encryption.encrypt("k3y")
    )
    settings.CELERY_BROKER_URL = "redis://:hunter2@127.0.0.1:9/0"
    told = api.get("self-knowledge").content.decode()
    assert "Redis" in told
    for private in ("127.0.0.1", "k3y", "hunter2", settings.SECRET_KEY, str(settings.SOULKEEP_HOME)):
        assert private not in told


def test_isolation_is_what_the_database_really_applies(api):
    secured = connection.vendor == "postgresql"
    assert live(api)["isolation"] == {"application_scoping": True, "row_level_security": secured}
    assert ("SQLite has no row-level security" in api.get("self-knowledge").content.decode()) != secured


@pytest.mark.postgres
def test_one_table_without_row_security_is_owned_up_to(api):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE memory_reminder NO FORCE ROW LEVEL SECURITY")
    assert live(api)["isolation"]["row_level_security"] is False


def test_it_says_whether_unprompted_work_is_on_and_who_approves(api, owner, soul):
    assert (live(api)["unprompted"]["on"], live(api)["approval"]["policy"]) == (False, "either")
    preferences.configure(owner, soul, on=True, quiet_from=time(0), quiet_until=time(7, 30), daily_cap=2)
    policies.tighten(owner, soul, "owner")
    now = live(api)
    assert (
        now["unprompted"].items() >= {"on": True, "quiet_hours": ["00:00", "07:30"], "daily_cap": 2}.items()
    )
    assert now["approval"]["policy"] == "owner"


def test_every_scheduled_job_is_described():
    assert set(statements.load()["jobs"]) == set(configured.CELERY_BEAT_SCHEDULE)


def test_the_skill_is_portable_and_has_the_rules_but_no_live_fact():
    skill = self_knowledge.render_skill()
    fields = frontmatter.parse(skill).fields
    assert (set(fields), fields["name"]) == ({"name", "description"}, self_knowledge.SKILL_NAME)
    assert len(fields["description"]) <= 1024
    for words in ("not surfaced is not forgotten", "summary is not a transcript", "`describe_myself`"):
        assert words in skill
    assert "&#" not in skill
    assert "SQLite" not in skill


def test_the_docs_and_source_can_be_listed_searched_and_read(api, agent, soul):
    assert {"docs/reference/rest.md", "memory/memories/importance.py", "templates/prompts/summary.md"} <= set(
        paths(api)
    )
    assert set(paths(api, "q=half_life+%3D&prefix=memory/")) == {"memory/memories/importance.py"}
    assert "first 50" in api.get("self-knowledge/sources?q=import").json()["notice"]
    assert (
        "HALF_LIFE" in api.get("self-knowledge/source?path=memory/memories/importance.py").json()["content"]
    )
    describe = tools.get("describe_myself")
    assert describe.run(agent, soul, {"path": "/"})["paths"] == paths(api)
    assert describe.run(agent, soul, {"path": "docs"})["paths"] == paths(api, "prefix=docs/")
    assert describe.run(agent, soul, {"path": "docs/reference/rest.md"})["content"].startswith("# REST API")


def test_the_source_of_every_package_is_listed(api):
    assert {f"{package}/__init__.py" for package in PACKAGES} <= set(paths(api))


@pytest.mark.parametrize(
    "path",
    ["soulkeep/settings.py", "pyproject.toml", "tests/settings.py", "docs/../manage.py", "{home}/secret_key"],
)
def test_nothing_else_can_be_read(api, path):
    assert (
        api.get(f"self-knowledge/source?path={path.format(home=configured.SOULKEEP_HOME)}").status_code == 404
    )


@pytest.mark.parametrize("home", ["docs/data", "."])
def test_a_data_folder_inside_the_checkout_stays_closed(api, settings, tmp_path, home):
    settings.ASSETS, settings.SOULKEEP_HOME = tmp_path, tmp_path / home
    (settings.SOULKEEP_HOME / "queue").mkdir(parents=True)
    (tmp_path / "docs").mkdir(exist_ok=True)
    (tmp_path / "docs/open.md").write_text("Open")
    (settings.SOULKEEP_HOME / "queue/private.md").write_text("quagga")
    (tmp_path / "docs/link.md").symlink_to(settings.SOULKEEP_HOME / "queue/private.md")
    (tmp_path / "docs/linked").symlink_to(settings.SOULKEEP_HOME / "queue")
    assert paths(api, "prefix=docs/") == ["docs/open.md"]
    assert paths(api, "q=quagga") == []
