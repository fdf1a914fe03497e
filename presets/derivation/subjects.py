"""Decides which domain, or which two, a description is about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from presets.catalog import GENERAL, VOICE, Catalog, Cues, Preset
from presets.derivation.cautions import matters
from presets.derivation.lexicon import pattern, word_list
from presets.derivation.likeness import Embed, to_centre
from presets.derivation.negation import is_negated
from presets.derivation.wishes import stated
from presets.derivation.words import forms, plain, repaired, spelled, starts_with

STRONG, WEAK, FAINT = 3.0, 1.0, 0.4
ENOUGH = 1.0
SECOND_ENOUGH = 4.0
SECOND_SHARE = 0.45
# "I'm a developer and I want to learn Spanish": who the owner is counts for less than what they ask.
BACKGROUND = 0.5
IN_A_WISH = 0.7
PRIVATE_MATTER = 2.0
CLAUSE_END = re.compile(r"(?<=[,;])\s+")
MEANING = 14.0
MEANING_FLOOR = 0.13
CUES_IN_A_TEXT = 10


class Cue(NamedTuple):
    words: tuple[str, ...]
    domain: str
    weight: float


Index = dict[str, list[Cue]]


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
    """Cues by their first word, and every word that they use."""
    index: Index = defaultdict(list)
    for slug, cue in cues:
        for phrases, weight in ((cue.strong, STRONG), (cue.weak, WEAK), (cue.unless, 0)):
            for words in map(spelled, phrases):
                index[words[0]].append(Cue(words, slug, weight))
    vocabulary = frozenset(word for found in index.values() for cue in found for word in cue.words)
    # A word that only one domain's examples use is a faint cue for it, which helps a domain with few cues.
    used = {slug: {word for text in cue.examples for word in spelled(text)} for slug, cue in cues}
    users = Counter(word for words in used.values() for word in words)
    for slug, own in used.items():
        for word in sorted(own - word_list("commonplace") - vocabulary):
            if users[word] == 1 and len(word) > 3 and not forms(word) & vocabulary:
                index[word].append(Cue((word,), slug, FAINT))
    return dict(index), vocabulary


def weigh(texts: Sequence[str], catalog: Catalog, embed: Embed | None) -> dict[str, Evidence]:
    index, vocabulary = _index(tuple((slug, domain.cues) for slug, domain in catalog.domains.items()))
    evidence = {slug: Evidence() for slug in catalog.domains}
    counted: dict[Cue, float] = defaultdict(float)
    on_subject = []
    for text in texts:
        has_wish = _about_voice(text)
        for clause in CLAUSE_END.split(text):
            # "Leave my mood out of it" is about the voice, and no reason to think of journaling.
            about_voice = has_wish and _about_voice(clause)
            # What a story, a paper or a program is about says nothing of the kind of work.
            work, subjects = pattern("subject_of_a_work").subn(r"\g<work>", plain(clause))
            on_subject += [] if about_voice else [work if subjects else clause]
            for cue, before in _cues(repaired(spelled(work), vocabulary), index):
                worth = cue.weight * _share(before) * (IN_A_WISH if about_voice else 1)
                if (gain := worth - counted[cue]) > 0:
                    counted[cue] = worth
                    evidence[cue.domain].score += gain
                    evidence[cue.domain].by_rule += gain
                    evidence[cue.domain].by_statement[text] += gain
    confided = {matter.domain: text for text in texts for matter in matters(text)}
    for slug, said in confided.items():
        evidence[slug].score += PRIVATE_MATTER
        evidence[slug].by_statement[said] += PRIVATE_MATTER
    if embed and on_subject:
        _add_meaning(evidence, " ".join(on_subject), texts, catalog, embed)
    return evidence


def _about_voice(text: str) -> bool:
    return any(wish.setting in VOICE for wish in stated(text))


def _cues(words: Sequence[str], index: Index) -> Iterator[tuple[Cue, str]]:
    """Each cue with the words before it. The longest wins, so "machine learning" is not also "learning"."""
    at = 0
    while at < len(words):
        candidates = (cue for form in sorted(forms(words[at])) for cue in index.get(form, ()))
        found = [cue for cue in candidates if starts_with(words[at : at + len(cue.words)], cue.words)]
        size = max((len(cue.words) for cue in found), default=1)
        by_weight = sorted((cue for cue in found if len(cue.words) == size), key=lambda cue: cue.weight)
        for cue in {cue.domain: cue for cue in by_weight}.values():
            yield cue, " ".join(words[max(0, at - 14) : at])
        at += size


def _share(before: str) -> float:
    if pattern("disowned").search(before) and is_negated(before):
        return 0
    return BACKGROUND if pattern("background").search(before) else 1


def _add_meaning(
    evidence: dict[str, Evidence], subject: str, texts: Sequence[str], catalog: Catalog, embed: Embed
) -> None:
    examples = {slug: _as_texts(domain.cues) for slug, domain in catalog.domains.items()}
    whole, *each = to_centre([subject, *texts], examples, embed)
    for slug, score in whole.items():
        evidence[slug].score += MEANING * max(0.0, score - MEANING_FLOOR)
        if not evidence[slug].by_rule:
            evidence[slug].by_statement = {text: row[slug] for text, row in zip(texts, each, strict=True)}


def _as_texts(cues: Cues) -> list[str]:
    count = ceil(len(cues.strong) / CUES_IN_A_TEXT)
    return [*cues.examples, *(", ".join(cues.strong[start::count]) for start in range(count))]


def choose(evidence: dict[str, Evidence], preset: Preset, has_subject: bool) -> tuple[str, str | None]:
    """The main domain and the second, if the description gives one enough weight of its own."""
    usual = preset.domain if preset.domain in evidence else GENERAL
    scores = {slug: found.score + (preset.lean if slug == usual else 0) for slug, found in evidence.items()}
    first, *others = sorted(scores, key=lambda slug: (-scores[slug], slug != usual))
    if scores[first] < (ENOUGH if has_subject else STRONG * IN_A_WISH) or (first == GENERAL and preset.lean):
        return (GENERAL if has_subject and not preset.lean else usual), None
    needed = max(SECOND_ENOUGH, evidence[first].by_rule * SECOND_SHARE)
    return first, next((s for s in others if s != GENERAL and evidence[s].by_rule >= needed), None)
