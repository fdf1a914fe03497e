"""The migration that gives a first baseline to souls created before baselines existed."""

from importlib import import_module

import pytest
from django.db.migrations.loader import MigrationLoader

from identity import drift, scope
from identity.drift import snapshots
from identity.files import files, roles
from identity.models import Baseline
from identity.souls import rollback, souls
from tests.identity.drift.characters import EDITS, IDENTITY, LESSONS, approve, edit, propose, write


@pytest.fixture(scope="module")
def migrate():
    loader = MigrationLoader(None)
    (key,) = (key for key in loader.disk_migrations if key[1].endswith("_first_baselines"))
    apps = loader.project_state(key).apps

    def run():
        with scope.all_owners():
            import_module(f"identity.migrations.{key[1]}").add_first_baselines(apps, None)

    return run


def read_baselines(soul):
    history = snapshots.list_baselines(soul)
    states = snapshots.load_baselines(soul, history)
    return [(baseline.affirmed_by, state) for baseline, state in zip(history, states, strict=True)]


def test_an_old_soul_is_measured_from_its_first_texts(owner, agent, soul, migrate):
    edit(owner, soul, *EDITS[0])
    approve(owner, propose(agent, soul, "", f"{LESSONS[0]}\n", "core/lessons.md"))
    expected = drift.get_status(soul).now
    soul.baselines.all().delete()
    migrate()
    assert expected.changed and expected.added
    assert drift.get_status(soul).now == expected
    assert drift.get_status(souls.copy(owner, soul, "Twin")).now == expected


def test_the_first_baseline_goes_before_those_that_the_owner_affirmed(owner, soul, migrate):
    for pair in EDITS[:2]:
        edit(owner, soul, *pair)
        drift.affirm(owner, soul, drift.get_status(soul).seal)
    expected, in_force = read_baselines(soul), snapshots.list_baselines(soul)[-1]
    soul.baselines.filter(affirmed_by="").delete()
    migrate()
    assert read_baselines(soul) == expected
    assert snapshots.list_baselines(soul)[-1].created_at == in_force.created_at


def test_a_soul_that_has_its_first_baseline_is_left_alone(soul, migrate):
    before = list(Baseline.objects.values())
    migrate()
    assert list(Baseline.objects.values()) == before


def test_the_first_baseline_has_the_files_that_a_new_soul_would_have(owner, soul, migrate):
    write(owner, soul, "Be kind.\n", "shared/instructions.md")
    write(owner, soul, "Be brief.\n", "shared/instructions.md")
    write(owner, soul, "Old.\n", "shared/core/old.md")
    files.archive(owner, soul, "shared/core/old.md")
    own_paths = [role.pattern.replace("*", "note") or "notes/other.md" for role in roles.ALL]
    contents = {path: "- A note.\n" for path in own_paths if not path.startswith("shared/")}
    old = souls.create(owner, "Ash", contents | {"self/goals.md": "", "self/memory/kept.md": "Kept.\n"})
    files.protect(owner, old, "self/memory/kept.md", locked=True)
    expected = snapshots.load_current(old, {})
    write(owner, soul, "Be quick.\n", "shared/instructions.md")
    old.baselines.all().delete()
    migrate()
    assert read_baselines(old) == [("", expected)]


def test_an_old_copy_can_still_return_to_a_moment_before_it_was_copied(owner, soul, migrate):
    moment = edit(owner, soul, *EDITS[0]).head.created_at
    edit(owner, soul, *EDITS[1])
    twin = souls.copy(owner, soul, "Twin")
    twin.baselines.all().delete()
    migrate()
    assert set(rollback.preview(owner, twin, moment).touched) == {IDENTITY}
