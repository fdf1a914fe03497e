from importlib import import_module

from django.core.cache import cache

from identity import drift
from tests.identity.drift.characters import EDITS, edit
from textlib import digests


class MovedClass:
    """Fails to unpickle, as an instance of a class whose module has moved does."""

    def __reduce__(self):
        return import_module, ("identity.baselines.marks",)


def test_values_cached_by_the_last_release_are_not_unpickled(owner, soul):
    edit(owner, soul, *EDITS[0])
    expected = drift.get_status(soul)
    fingerprint = expected.calculator.compute_fingerprint(
        expected.affirmed, expected.present, expected.first_texts
    )
    cache.clear()
    cache.set(f"drift:{fingerprint}", MovedClass())
    cache.set(f"marks:{digests.hash_values('by file', soul.pk, soul.created_at)}", MovedClass())
    assert drift.get_status(soul) == expected
