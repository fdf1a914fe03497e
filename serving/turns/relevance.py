"""Which memories a message calls for, on plain arrays. A score is 0 for one that should not surface."""

import math

import numpy as np

from memory.search.evidence import Evidence
from memory.search.keywords import Scores
from serving.turns.history import FADES_AFTER
from serving.turns.reading import ALIKE, COMMON, NAME, Reading, Stance, Weights
from serving.turns.subjects import Subject

ALIKE_WORD = 0.7
WORDS = 0.4
# What a memory must score to surface: by words alone, and by words and meaning.
BY_WORDS, BY_BOTH = 0.56, 0.42
PERSONAL_BY_WORDS, PERSONAL_BY_BOTH = 0.38, 0.26
# The more memories there are, the closer the nearest unrelated one.
FOR_A_TENFOLD = 0.09
# How much closer any two texts are for both naming the owner.
ANY_OF_THE_OWNER = 0.12
ON_SUBJECT, LINKED = 0.5, 0.2
ABOUT_SUBJECT = 0.05
CHANGES_SUBJECT = 1.8
NEARLY = 0.8
OF_THE_BEST = 0.6


def asked_terms(*weights: Weights) -> set[str]:
    return {alike for each in weights for term in each for alike in ALIKE.get(term, [term])}


def _rarity(having: int, total: int) -> float:
    """1 for a term that up to three memories have. A small soul is no guide to what is common."""
    total = max(total, 50)
    return min(1, math.log(1 + total / max(having, 1)) / math.log(1 + total / 3))


def _by_words(reading: Reading, evidence: Evidence) -> Scores:
    """Near 1 for a memory that has the two or three telling words of a message."""
    mass = np.zeros(len(evidence.ids), np.float32)
    for term, weight in reading.weights.items():
        found = np.zeros_like(mass) if term in ALIKE else None
        for other in ALIKE.get(term, [term]):
            if (rows := evidence.having.get(other)) is not None:
                worth = weight * _rarity(len(rows), len(mass)) ** 0.5
                if found is None:
                    mass[rows] += worth
                else:
                    found[rows] = np.maximum(found[rows], worth * (1 if other == term else ALIKE_WORD))
        if found is not None:
            mass += found
    # Less than in proportion, or a wordy message could never find anything.
    return np.minimum(mass / np.float32(max(sum(reading.weights.values()), 0.6) ** 0.65), 1.5)


def nearer(as_said: Scores | None, of_the_owner: Scores | None) -> Scores | None:
    if as_said is None or of_the_owner is None:
        return as_said
    return np.maximum(as_said, of_the_owner - np.float32(ANY_OF_THE_OWNER))


def direct(reading: Reading, evidence: Evidence, closeness: Scores | None) -> Scores:
    """How relevant each memory is to the message's own words. From 1 up, it is relevant enough."""
    words = _by_words(reading, evidence)
    crowd = 1 + FOR_A_TENFOLD * max(math.log10(len(words)) - 1, 0)
    alone, both = (PERSONAL_BY_WORDS, PERSONAL_BY_BOTH) if reading.personal else (BY_WORDS, BY_BOTH)
    scores = words / np.float32(alone * crowd)
    if closeness is not None:
        blended = (np.maximum(closeness, 0) + WORDS * words) / np.float32(both * crowd)
        scores = np.where(np.isnan(closeness), scores, blended)
    if evidence.timely is not None and reading.personal:
        # "What did I do yesterday?" has nothing else to go by.
        only_a_time = max(reading.weights.values(), default=0) < 1
        scores = scores * (1 + 0.3 * evidence.timely) + only_a_time * (evidence.timely == 1)
    return scores


def _on_subject(subject: Subject, evidence: Evidence, closeness: Scores | None) -> Scores:
    """From 0 to 1: each sign that a memory is on the subject closes a part of the gap."""
    doubt = np.ones(len(evidence.ids), np.float32)
    for term, weight in subject.weights.items():
        if (rows := evidence.having.get(term)) is not None:
            doubt[rows] *= 1 - weight * _rarity(len(rows), len(doubt)) ** 0.5
    if closeness is not None:
        doubt *= 1 - np.nan_to_num(closeness).clip(0, 1)
    for memory_id, sureness in subject.memories.items():
        if (row := evidence.row(memory_id)) is not None:
            doubt[row] = min(doubt[row], 1 - sureness)
    return 1 - doubt


def in_context(
    reading: Reading,
    subject: Subject,
    evidence: Evidence,
    own: Scores,
    near: Scores | None,
    earlier: Scores | None,
) -> tuple[Scores, bool]:
    """The scores, and whether the message was taken to go on with the subject.

    `near` is each memory's closeness to the message, and `earlier` to an exchange that was no turn.
    """
    alone = np.where(own >= 1, own, 0)
    if not (subject.weights or subject.memories):
        return alone, False
    topical = _on_subject(subject, evidence, earlier)
    # A slight link will do for a memory that has the message's own words as well.
    topical[topical < np.where(own >= 1, LINKED, ON_SUBJECT)] = 0
    for memory_id, age in subject.ages.items():
        if age > FADES_AFTER and (row := evidence.row(memory_id)) is not None and own[row] < 1:
            topical[row] = 0
    if not topical.any() or not _goes_on(reading, own, topical, near):
        return alone, False
    scores = np.where(topical > 0, np.maximum(topical, ON_SUBJECT), 0) * (1 + np.minimum(own, 2))
    if NAME in reading.weights.values():
        return scores + alone, True
    # "And her husband?" is not about everyone's husband.
    unanswered = reading.stance == Stance.MAY_LEAN and own[topical > 0].max() < 1
    return np.maximum(scores, alone * unanswered), True


def _goes_on(reading: Reading, own: Scores, topical: Scores, closeness: Scores | None) -> bool:
    if reading.stance == Stance.LEANS:
        return True
    within, best = float(own[topical > 0].max()), float(own.max())
    if best >= CHANGES_SUBJECT and best > within * CHANGES_SUBJECT:
        return False
    near = np.array([]) if closeness is None else closeness[(topical > 0) & ~np.isnan(closeness)]
    if near.size:
        return within >= NEARLY or near.max() >= (ABOUT_SUBJECT if reading.personal else 3 * ABOUT_SUBJECT)
    return within >= NEARLY or reading.personal or max(reading.weights.values()) <= COMMON
