"""Decides which domain, or which two, a description is about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from presets.catalog import GENERAL, Catalog, Cues, Preset
from presets.derivation.lexicon import pattern
from presets.derivation.likeness import Embed, likeness
from presets.derivation.negation import is_negated
from presets.derivation.words import plain, repaired, stems

STRONG, WEAK = 3.0, 1.0
ENOUGH = 2.0
SECOND_ENOUGH = 4.0
SECOND_SHARE = 0.45
# "I'm a developer and I want to learn Spanish": who the owner is counts for less than what they ask.
BACKGROUND = 0.5
MEANING = 14.0
MEANING_FLOOR = 0.15

Index = dict[tuple[str, ...], list[tuple[str, float]]]


@dataclass
class Evidence:
    score: float = 0
    by_rule: float = 0
    by_statement: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def said(self) -> str:
        return max(self.by_statement, key=self.by_statement.__getitem__, default="")


@lru_cache(maxsize=8)
def _index(cues: tuple[tuple[str, Cues], ...]) -> tuple[Index, frozenset[str]]:
    index: Index = defaultdict(list)
    for slug, cue in cues:
        for phrases, weight in ((cue.strong, STRONG), (cue.weak, WEAK), (cue.unless, 0)):
            for phrase in {stems(phrase) for phrase in phrases}:
                index[phrase].append((slug, weight))
    return dict(index), frozenset(word for phrase in index for word in phrase)


def weigh(texts: Sequence[str], catalog: Catalog, embed: Embed | None) -> dict[str, Evidence]:
    index, vocabulary = _index(tuple((slug, domain.cues) for slug, domain in catalog.domains.items()))
    longest = max(map(len, index), default=0)
    evidence = {slug: Evidence() for slug in catalog.domains}
    counted: dict[tuple[str, ...], float] = defaultdict(float)
    for text in texts:
        words, written = repaired(stems(text), vocabulary), plain(text).split()
        at = 0
        while at < len(words):
            # The longest phrase takes its words, so that "machine learning" is not also "learning".
            spans = (tuple(words[at : at + size]) for size in range(longest, 0, -1))
            phrase = next((span for span in spans if span in index), ())
            if phrase:
                share = _share(" ".join(written[max(0, at - 14) : at]))
                gain = max(0.0, share - counted[phrase])
                counted[phrase] += gain
                for slug, weight in index[phrase] if gain else ():
                    evidence[slug].score += weight * gain
                    evidence[slug].by_rule += weight * gain
                    evidence[slug].by_statement[text] += weight * gain
            at += len(phrase) or 1
    if embed and texts:
        _add_meaning(evidence, texts, catalog, embed)
    return evidence


def _share(before: str) -> float:
    if pattern("disowned").search(before) and is_negated(before):
        return 0
    return BACKGROUND if pattern("background").search(before) else 1


def _add_meaning(evidence: dict[str, Evidence], texts: Sequence[str], catalog: Catalog, embed: Embed) -> None:
    examples = {slug: domain.cues.examples for slug, domain in catalog.domains.items()}
    whole, *each = likeness([" ".join(texts), *texts], examples, embed, nearest=2)
    for slug, score in whole.items():
        evidence[slug].score += MEANING * max(0.0, score - MEANING_FLOOR)
        if not evidence[slug].by_rule:
            evidence[slug].by_statement = {text: row[slug] for text, row in zip(texts, each, strict=True)}


def choose(evidence: dict[str, Evidence], preset: Preset, has_subject: bool) -> tuple[str, str | None]:
    """The main domain and the second, if the description gives one enough weight of its own."""
    usual = preset.domain if preset.domain in evidence else GENERAL
    scores = {slug: found.score + (preset.lean if slug == usual else 0) for slug, found in evidence.items()}
    first, *others = sorted(scores, key=lambda slug: (-scores[slug], slug != usual))
    if scores[first] < ENOUGH:
        return (GENERAL if has_subject else usual), None
    needed = max(SECOND_ENOUGH, evidence[first].by_rule * SECOND_SHARE)
    return first, next((s for s in others if s != GENERAL and evidence[s].by_rule >= needed), None)
