"""Score each memory's relevance to a message, on plain arrays. A memory that must not surface scores 0."""

import math
import re

import numpy as np

from memory.search.keywords import Rows, Scores
from memory.search.match_signals import MatchSignals
from serving.turns.history import FADES_AFTER_TURNS
from serving.turns.message_analysis import (
    COMMON_WEIGHT,
    NAME_WEIGHT,
    SYNONYMS,
    MessageAnalysis,
    Stance,
    Weights,
)
from serving.turns.subjects import Subject
from textlib import terms

SYNONYM_WEIGHT = 0.7
WORDS_WEIGHT = 0.4
# What a memory must score to surface: by words alone, and by words and meaning.
BY_WORDS, BY_BOTH = 0.56, 0.42
PERSONAL_BY_WORDS, PERSONAL_BY_BOTH = 0.38, 0.26
# Thresholds rise by this for ten times the memories, since the nearest unrelated memory gets closer.
RISE_PER_TENFOLD = 0.09
# The closeness that any two texts gain when both name the owner.
OWNER_CLOSENESS = 0.12
# The subject score that a memory needs: alone, and if it also matches the message.
ON_SUBJECT, LINKED = 0.5, 0.2
# How close a message must be to a memory on the subject, to continue that subject.
ABOUT_SUBJECT = 0.05
# A match this strong, and this many times the best match on the subject, changes the subject.
CHANGES_SUBJECT = 1.8
NEARLY_RELEVANT, CLEARLY_RELEVANT = 0.8, 1.2
MIN_SHARE_OF_BEST = 0.4
# "My package manager" is not about a manager.
WITHOUT_MODIFIER, CLOSENESS_WITHOUT_MODIFIER = 0.3, 0.6
# The closeness assumed for a passage that has no vector because an earlier passage of its message has one.
UNEMBEDDED = 0.1
# A long passage has some of any message's words by chance.
LONG_CHARS = 400
# A passage is often found through its neighbours, so it needs a lower score to surface beside a relevant
# memory. The threshold falls between FEW and MANY memories: among a few, the runners-up are unrelated.
ALONGSIDE, FEW, MANY = 0.3, 50, 300
# The weight of relevance in a memory's rank. The search score decides the rest.
RELEVANCE_WEIGHT = 0.1

_DOUBLED = re.compile(r"([a-z])\1")


def expand_terms(*weights: Weights) -> set[str]:
    return {alike for each in weights for term in each for alike in _list_alike(term)}


def _list_alike(term: str) -> set[str]:
    """List the term and its synonyms, each also misspelt with a double letter written once."""
    alike = set(SYNONYMS.get(term, [term]))
    return alike | {_DOUBLED.sub(r"\1", each) for each in alike if len(each) > 5}


def _measure_rarity(having: int, total: int) -> float:
    """Return 1 for a term in up to three memories, less if commoner. A small soul counts as 50 memories."""
    total = max(total, 50)
    return min(1, math.log(1 + total / max(having, 1)) / math.log(1 + total / 3))


def _find_without_modifier(reading: MessageAnalysis, evidence: MatchSignals, term: str) -> Rows:
    """Find the rows that have the last word of a compound, and not its first."""
    last, first = (
        evidence.having.get(each, np.zeros(0, np.intp)) for each in (term, reading.modifiers[term])
    )
    return np.setdiff1d(last, first)


def _score_words(reading: MessageAnalysis, evidence: MatchSignals) -> Scores:
    """Score by shared terms: near 1 for a memory that has the message's two or three key words."""
    mass = np.zeros(len(evidence), np.float32)
    for term, weight in reading.weights.items():
        found = np.zeros_like(mass)
        for other in _list_alike(term):
            if (rows := evidence.having.get(other)) is not None:
                worth = weight * _measure_rarity(len(rows), len(mass)) ** 0.5
                found[rows] = np.maximum(found[rows], worth * (1 if other == term else SYNONYM_WEIGHT))
        if term in reading.modifiers:
            found[_find_without_modifier(reading, evidence, term)] *= WITHOUT_MODIFIER
        mass += found
    # The divisor grows slower than the message, or a long message could never match anything.
    return np.minimum(mass / np.float32(max(sum(reading.weights.values()), 0.6) ** 0.65), 1.5)


def combine_closeness(as_said: Scores | None, of_the_owner: Scores | None) -> Scores | None:
    if as_said is None or of_the_owner is None:
        return as_said
    return np.maximum(as_said, of_the_owner - np.float32(OWNER_CLOSENESS))


def _names_the_owner(reading: MessageAnalysis, evidence: MatchSignals) -> bool:
    """Return whether the message has the owner's name, or a name that is in many memories."""
    names = {term for term, weight in reading.weights.items() if weight == NAME_WEIGHT}
    many, owner = max(10, len(evidence) / 30), evidence.soul.owner
    own_names = terms.analyze_text(f"{owner.username} {owner.first_name}")
    return any(name in own_names or len(evidence.having.get(name, ())) >= many for name in names)


def score_directly(reading: MessageAnalysis, evidence: MatchSignals, closeness: Scores | None) -> Scores:
    """Score each memory against the message alone. A score of 1 or more is enough to surface."""
    context = evidence.scored.context
    words = _score_words(reading, evidence)
    words /= np.sqrt(
        np.maximum(context.chars * context.passages / np.float32(LONG_CHARS), 1), dtype=np.float32
    )
    crowd = 1 + RISE_PER_TENFOLD * max(math.log10(len(words)) - 1, 0)
    personal = reading.personal or _names_the_owner(reading, evidence)
    alone, both = (PERSONAL_BY_WORDS, PERSONAL_BY_BOTH) if personal else (BY_WORDS, BY_BOTH)
    # Passages match more words by chance than facts do.
    scores = words / np.where(context.passages, np.float32(alone * crowd**2), np.float32(alone * crowd))
    if closeness is not None:
        closeness = np.where(context.expects_vector, closeness, np.float32(UNEMBEDDED))
        for term in reading.modifiers:
            closeness[_find_without_modifier(reading, evidence, term)] *= CLOSENESS_WITHOUT_MODIFIER
        blended = (np.maximum(closeness, 0) + WORDS_WEIGHT * words) / np.float32(both * crowd)
        scores = np.where(np.isnan(closeness), scores, blended)
    if timing := evidence.scored.timing:
        scores = scores * (1 + 0.3 * timing.timely * personal) * ~timing.misdated
    return scores.astype(np.float32)


def rank(evidence: MatchSignals, own: Scores) -> Scores:
    """Rank mostly by search score. If any memory is relevant enough, include the nearly relevant too."""
    if own.max() < 1:
        return np.zeros_like(own)
    alongside = np.interp(len(own), (FEW, MANY), (NEARLY_RELEVANT, ALONGSIDE))
    fits = own >= np.where(evidence.scored.context.passages, alongside, NEARLY_RELEVANT)
    totals = evidence.scored.totals * fits
    by_search = totals / max(totals.max(), 1e-6)
    scores = ((1 - RELEVANCE_WEIGHT) * by_search + RELEVANCE_WEIGHT * own / own.max()) * fits
    # A far better match must not push out a clearly relevant memory, such as a second allergy.
    return np.where(
        own >= CLEARLY_RELEVANT, np.maximum(scores, MIN_SHARE_OF_BEST + 0.05 * (1 + scores)), scores
    )


def rank_by_date(evidence: MatchSignals) -> Scores:
    totals = evidence.scored.totals
    return evidence.find_dated() * (1 + 0.1 * totals / max(totals.max(), 1e-6))


def _score_subject(subject: Subject, evidence: MatchSignals, closeness: Scores | None) -> Scores:
    """Score from 0 to 1 how likely each memory is on the subject, treating the signals as independent."""
    doubt = np.ones(len(evidence), np.float32)
    for term, weight in subject.weights.items():
        if (rows := evidence.having.get(term)) is not None:
            doubt[rows] *= 1 - weight * _measure_rarity(len(rows), len(doubt)) ** 0.5
    if closeness is not None:
        doubt *= 1 - np.nan_to_num(closeness).clip(0, 1)
    for memory_id, confidence in subject.memories.items():
        if (row := evidence.row(memory_id)) is not None:
            doubt[row] = min(doubt[row], 1 - confidence)
    return 1 - doubt


def score_in_context(
    reading: MessageAnalysis,
    subject: Subject,
    evidence: MatchSignals,
    own: Scores,
    near: Scores | None,
    earlier: Scores | None,
) -> Scores | None:
    """Score each memory against the message and its subject. Return None if the subject has changed.

    `near` is each memory's closeness to the message, and `earlier` its closeness to `subject.unsearched`.
    """
    alone = np.where(own >= 1, own, 0)
    if not (subject.weights or subject.memories):
        return None
    topical = _score_subject(subject, evidence, earlier)
    # A weak link to the subject is enough for a memory that also matches the message.
    topical[topical < np.where(own >= 1, LINKED, ON_SUBJECT)] = 0
    for memory_id, age in subject.ages.items():
        if age > FADES_AFTER_TURNS and (row := evidence.row(memory_id)) is not None and own[row] < 1:
            topical[row] = 0
    if not topical.any() or not _continues_subject(reading, own, topical, near):
        return None
    scores = np.where(topical > 0, np.maximum(topical, ON_SUBJECT), 0) * (1 + np.minimum(own, 2))
    if NAME_WEIGHT in reading.weights.values():
        return scores + alone
    # "And her husband?" is not about everyone's husband.
    unanswered = reading.stance == Stance.MAYBE_FOLLOW_UP and own[topical > 0].max() < 1
    return np.maximum(scores, alone * unanswered)


def _continues_subject(
    reading: MessageAnalysis, own: Scores, topical: Scores, closeness: Scores | None
) -> bool:
    if reading.stance == Stance.FOLLOW_UP:
        return True
    within, best = float(own[topical > 0].max()), float(own.max())
    if best >= CHANGES_SUBJECT and best > within * CHANGES_SUBJECT:
        return False
    near = np.array([]) if closeness is None else closeness[(topical > 0) & ~np.isnan(closeness)]
    if near.size:
        return within >= NEARLY_RELEVANT or near.max() >= (
            ABOUT_SUBJECT if reading.personal else 3 * ABOUT_SUBJECT
        )
    return within >= NEARLY_RELEVANT or reading.personal or max(reading.weights.values()) <= COMMON_WEIGHT
