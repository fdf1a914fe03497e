"""Suggest the domain that an English description of a job is about, or none when that is not clear."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from inference.embeddings.cache import Embed, embed_cached
from presets.catalog import GENERAL, VOICE, Catalog, Cues, Preset
from presets.derivation.lexicon import get_pattern
from presets.derivation.negation import is_negated
from presets.derivation.normalization import (
    correct_typos,
    list_base_forms,
    normalize,
    split_words,
    starts_with,
)
from presets.derivation.wishes import find_stated

STRONG, WEAK = 3.0, 1.0
# "I'm a developer and I want to learn Spanish": who the owner is counts for less than what they ask.
BACKGROUND_WEIGHT = 0.5
# A word can have another sense ("draft beer"), so a domain needs two strong cues, or one and the embedder.
MIN_SCORE_BY_CUES = 2 * STRONG
MIN_SCORE_WITH_EMBEDDER = STRONG
MIN_SIMILARITY = 0.3
MAX_RIVAL_SHARE = 0.6
_CLAUSE_END = re.compile(r"(?<=[,;])\s+")


class Cue(NamedTuple):
    words: tuple[str, ...]
    domain: str
    weight: float


Index = dict[str, list[Cue]]


def suggest(sentences: Sequence[str], preset: Preset, catalog: Catalog, embed: Embed | None) -> str | None:
    clauses = [clause for sentence in sentences for clause in _CLAUSE_END.split(sentence)]
    # "Leave my mood out of it" is about the voice, and no reason to think of journaling.
    clauses = [clause for clause in clauses if not _is_about_voice(clause)] or clauses
    scores = _score_cues(clauses, catalog)
    if preset.domain in scores:
        scores[preset.domain] += preset.lean
    best, rival = sorted(scores, key=lambda slug: -scores[slug])[:2]
    if (
        best == GENERAL
        or scores[best] < MIN_SCORE_WITH_EMBEDDER
        or scores[rival] > scores[best] * MAX_RIVAL_SHARE
    ):
        return None
    if embed is None or not clauses or not catalog.domains[best].cues.examples:
        return best if scores[best] >= MIN_SCORE_BY_CUES else None
    likeness = _score_meaning(" ".join(clauses), catalog, embed)
    agrees = likeness[best] == max(likeness.values())
    return (
        best if agrees and (scores[best] >= MIN_SCORE_BY_CUES or likeness[best] >= MIN_SIMILARITY) else None
    )


def _is_about_voice(text: str) -> bool:
    return any(wish.setting in VOICE for wish in find_stated(text))


def _score_cues(clauses: Sequence[str], catalog: Catalog) -> dict[str, float]:
    index, vocabulary = _build_index(tuple((slug, domain.cues) for slug, domain in catalog.domains.items()))
    found: dict[Cue, float] = defaultdict(float)
    for clause in clauses:
        # What a story, a paper or a program is about says nothing of the kind of work.
        work = get_pattern("subject_of_a_work").sub(r"\g<work>", normalize(clause))
        for cue, before in _find_cues(correct_typos(split_words(work), vocabulary), index):
            found[cue] = max(found[cue], cue.weight * _weigh_context(before))
    scores = dict.fromkeys(catalog.domains, 0.0)
    for slug in scores:
        own = [cue for cue in found if cue.domain == slug]
        # Weak cues are everyday words, which a long text collects by chance. Together they count as one.
        weak = max((found[cue] for cue in own if cue.weight == WEAK), default=0)
        scores[slug] = weak + sum(found[cue] for cue in own if cue.weight == STRONG)
    return scores


@lru_cache(maxsize=8)
def _build_index(cues: tuple[tuple[str, Cues], ...]) -> tuple[Index, frozenset[str]]:
    """Index the cues by their first word, and collect every word that they use."""
    index: Index = defaultdict(list)
    for slug, cue in cues:
        for phrases, weight in ((cue.strong, STRONG), (cue.weak, WEAK), (cue.unless, 0)):
            for words in map(split_words, phrases):
                index[words[0]].append(Cue(words, slug, weight))
    return dict(index), frozenset(word for found in index.values() for cue in found for word in cue.words)


def _find_cues(words: Sequence[str], index: Index) -> Iterator[tuple[Cue, str]]:
    """Yield each cue with the words before it. The longest wins: "machine learning" hides "learning"."""
    at = 0
    while at < len(words):
        candidates = (cue for form in sorted(list_base_forms(words[at])) for cue in index.get(form, ()))
        found = [cue for cue in candidates if starts_with(words[at : at + len(cue.words)], cue.words)]
        size = max((len(cue.words) for cue in found), default=1)
        by_weight = sorted((cue for cue in found if len(cue.words) == size), key=lambda cue: cue.weight)
        for cue in {cue.domain: cue for cue in by_weight}.values():
            yield cue, " ".join(words[max(0, at - 14) : at])
        at += size


def _weigh_context(before: str) -> float:
    if get_pattern("disowned").search(before) and is_negated(before):
        return 0
    return BACKGROUND_WEIGHT if get_pattern("background").search(before) else 1


def _score_meaning(text: str, catalog: Catalog, embed: Embed) -> dict[str, float]:
    """Score the text's similarity to each domain's mean example, less the mean of all domains."""
    examples = {
        slug: domain.cues.examples for slug, domain in catalog.domains.items() if domain.cues.examples
    }
    centres = {slug: embed_cached(embed, texts).mean(axis=0) for slug, texts in examples.items()}
    common = np.mean(list(centres.values()), axis=0)
    direction = _normalise(np.asarray(embed([text]))[0] - common)
    return {slug: float(_normalise(centre - common) @ direction) for slug, centre in centres.items()}


def _normalise(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
