from identity.rls.policies import list_owned_models
from tests.lived_in import live


def test_each_of_two_owners_gets_a_row_in_every_table(owner, outsider):
    for actor in (owner, outsider):
        live(actor)
        empty = [
            model._meta.label for model in list_owned_models() if not model.objects.filter(owner=actor.user)
        ]
        assert not empty, "Give these tables a row in tests/lived_in.py."
