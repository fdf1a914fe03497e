import pytest
from django.apps import apps

from identity import scope
from identity.errors import Conflict
from identity.files import files
from identity.models import Owned, Soul
from identity.souls import goals, souls


def test_slugs_are_unique_across_owners_and_survive_a_rename(owner, outsider, soul):
    others = [souls.create(outsider, name, {}).slug for name in ("JUNO!", "Juno", "小美", "🙂")]
    assert others == ["juno-2", "juno-3", "soul", "soul-2"]
    souls.rename(owner, soul, "Hera")
    assert souls.get(owner, "juno").name == "Hera"


def test_a_copy_has_the_files_history_and_goals_and_goes_its_own_way(owner, soul, secret):
    goals.add(owner, soul, "Plan")
    files.write(owner, soul, "instructions.md", "Second", 1)
    twin = souls.copy(owner, soul, "Twin")
    files.write(owner, twin, "instructions.md", "Third", 2)

    assert files.read(owner, twin, "instructions.md").revisions.count() == 3
    assert files.read(owner, soul, "instructions.md").content == "Second"
    assert [goal.title for goal in twin.goals.all()] == [goal.title for goal in soul.goals.all()] == ["Plan"]
    assert not twin.tokens.exists()


def test_an_archived_soul_answers_no_token_until_it_is_back(owner, soul, api):
    before = api.prompt()
    souls.set_archived(owner, soul, True)
    assert api.get("bootstrap").json()["error"]["code"] == "archived"
    with pytest.raises(Conflict, match="archived"):
        goals.add(owner, soul, "Plan")
    souls.set_archived(owner, soul, False)
    assert api.prompt() == before


def test_a_query_sees_only_its_scope_and_fails_without_one(soul, outsider):
    with scope.owner(outsider.user.pk):
        assert not Soul.objects.exists()
    with scope.owner(None), pytest.raises(scope.NoScope):
        Soul.objects.exists()


def test_every_table_that_points_at_an_owners_data_carries_the_owner():
    pointing = [
        model
        for model in apps.get_models(include_auto_created=True)
        if any(field.is_relation and issubclass(field.related_model, Owned) for field in model._meta.fields)
    ]
    assert len(pointing) > 5
    assert [model for model in pointing if not issubclass(model, Owned)] == []
