"""How many cases a property test tries: a few in `make test`, and all in `make test-all`."""

import pytest
from hypothesis import settings

DEFAULT_EXAMPLES = 100


def examples(full):
    """A `max_examples` that shrinks with Hypothesis's profile, as the default number does."""
    return full * settings.default.max_examples // DEFAULT_EXAMPLES


def seed_range(count):
    """`range(count)` for `parametrize`, with all but the first marked slow."""
    return [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, count))]
