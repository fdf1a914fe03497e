"""Weigh each sentence by how much its file defines the agent's character."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from identity.drift.measurement.file_sentences import Sentence
from identity.files import roles


class _Tier(NamedTuple):
    density: float
    """The weight of one sentence, relative to a sentence of the identity."""
    cap: float
    """The tier's maximum weight relative to the soul's top tier, so that long files dilute nothing."""


_IDENTITY, _CHARACTER, _STANDARDS, _REST = _Tier(1, 1), _Tier(0.7, 0.5), _Tier(0.3, 0.25), _Tier(0.1, 0.05)
_TIERS = {
    roles.IDENTITY.pattern: _IDENTITY,
    **{role.pattern: _CHARACTER for role in (roles.CORE, roles.PERSONA)},
    **{
        role.pattern: _STANDARDS
        for role in (roles.METHODOLOGY, roles.INSTRUCTIONS, roles.SHARED_INSTRUCTIONS, roles.SHARED_CORE)
    },
}


class SentenceWeights:
    """Weighs sentences so that those of the earlier texts add up to 1."""

    def __init__(self, before: Iterable[tuple[str, Sequence[Sentence]]]) -> None:
        sizes: dict[_Tier, float] = defaultdict(float)
        for path, sentences in before:
            if sentences:
                sizes[_find_tier(path)] += sum(map(_get_base_weight, sentences))
        first = max(sizes, default=_IDENTITY)
        lead = sizes.get(first, 0.0) * first.density
        masses = {tier: min(size * tier.density, lead * tier.cap / first.cap) for tier, size in sizes.items()}
        self._total = sum(masses.values()) or 1.0
        self._density = {tier: mass / sizes[tier] for tier, mass in masses.items()}

    def weigh(self, path: str, sentence: Sentence) -> float:
        tier = _find_tier(path)
        return _get_base_weight(sentence) * self._density.get(tier, tier.density) / self._total


@lru_cache(maxsize=256)
def _find_tier(path: str) -> _Tier:
    return _TIERS.get(roles.get_role(path).pattern, _REST)


def _get_base_weight(sentence: Sentence) -> float:
    return 0.1 if sentence.is_heading or sentence.is_struck else 1.0
