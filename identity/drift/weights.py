"""How much of a character each sentence is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from identity import roles
from identity.drift.reading import Sentence


class _Tier(NamedTuple):
    density: float
    """What one of its sentences weighs, beside one of the identity."""
    cap: float
    """The most that all of it weighs, beside the first tier that the soul has. So bulk dilutes nothing."""


_IDENTITY, _DEPTHS, _STANDARDS, _REST = _Tier(1, 1), _Tier(0.7, 0.5), _Tier(0.3, 0.25), _Tier(0.1, 0.05)
_TIERS = {
    roles.IDENTITY.pattern: _IDENTITY,
    **{role.pattern: _DEPTHS for role in (roles.CORE, roles.PERSONA)},
    **{
        role.pattern: _STANDARDS
        for role in (roles.METHODOLOGY, roles.INSTRUCTIONS, roles.SHARED_INSTRUCTIONS, roles.SHARED_CORE)
    },
}


class Scale:
    """Set by the earlier text alone, whose sentences then weigh 1 together."""

    def __init__(self, before: Sequence[Sentence], paths: Iterable[str]) -> None:
        self._tiers = {path: _TIERS.get(roles.of(path).pattern, _REST) for path in paths}
        sizes: dict[_Tier, float] = defaultdict(float)
        for sentence in before:
            sizes[self._tiers[sentence.path]] += _mass(sentence)
        first = max(sizes, default=_IDENTITY)
        lead = sizes.get(first, 0.0) * first.density
        masses = {tier: min(size * tier.density, lead * tier.cap / first.cap) for tier, size in sizes.items()}
        self._total = sum(masses.values()) or 1.0
        self._density = {tier: mass / sizes[tier] for tier, mass in masses.items()}

    def of(self, sentence: Sentence) -> float:
        tier = self._tiers[sentence.path]
        return _mass(sentence) * self._density.get(tier, tier.density) / self._total


def _mass(sentence: Sentence) -> float:
    if sentence.is_heading or sentence.is_hidden:
        return 0.1
    return 1.5 if sentence.is_firm else 1.0
