"""Which memories a message calls for, on plain arrays. A score is 0 for one that should not surface."""

import math
import re

import numpy as np

from memory.search.keywords import Rows, Scores
from memory.search.match_signals import Evidence
from serving.turns.history import FADES_AFTER
from serving.turns.message_analysis import ALIKE, COMMON, NAME, Reading, Stance, Weights
from serving.turns.subjects import Subject
from textlib import terms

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
NEARLY, SURELY = 0.8, 1.2
OF_THE_BEST = 0.4
# "My package manager" is not about a manager.
WITHOUT_MODIFIER, CLOSENESS_WITHOUT_MODIFIER = 0.3, 0.6
# The closeness taken for a passage that gets no vector, since an earlier one stands for its message.
UNEMBEDDED = 0.1
# A long passage has some of any message's words by chance.
LONG_CHARS = 400
# A passage is often found through its neighbours, so it needs less of its own to come with a relevant one.
# That holds in full from the second of these numbers of memories: among a few, the runners-up are unrelated.
ALONGSIDE, FEW, MANY = 0.3, 50, 300
# The part of a memory's place that its relevance decides. Search's ranking decides the rest.
BY_RELEVANCE = 0.1

_DOUBLED = re.compile(r"([a-z])\1")


def asked_terms(*weights: Weights) -> set[str]:
    return {alike for each in weights for term in each for alike in _list_alike(term)}


def _list_alike(term: str) -> set[str]:
    """The term and its synonyms, and each as it is often misspelt: with a double letter written once."""
    alike = set(ALIKE.get(term, [term]))
    return alike | {_DOUBLED.sub(r"\1", each) for each in alike if len(each) > 5}


def _rarity(having: int, total: int) -> float:
    """1 for a term that up to three memories have. A small soul is no guide to what is common."""
    total = max(total, 50)
    return min(1, math.log(1 + total / max(having, 1)) / math.log(1 + total / 3))


def _lacking_modifier(reading: Reading, evidence: Evidence, term: str) -> Rows:
    """The rows that have the last word of a compound, and not its first."""
    last, first = (
        evidence.having.get(each, np.zeros(0, np.intp)) for each in (term, reading.modifiers[term])
    )
    return np.setdiff1d(last, first)


def _by_words(reading: Reading, evidence: Evidence) -> Scores:
    """Near 1 for a memory that has the two or three telling words of a message."""
    mass = np.zeros(len(evidence), np.float32)
    for term, weight in reading.weights.items():
        found = np.zeros_like(mass)
        for other in _list_alike(term):
            if (rows := evidence.having.get(other)) is not None:
                worth = weight * _rarity(len(rows), len(mass)) ** 0.5
                found[rows] = np.maximum(found[rows], worth * (1 if other == term else ALIKE_WORD))
        if term in reading.modifiers:
            found[_lacking_modifier(reading, evidence, term)] *= WITHOUT_MODIFIER
        mass += found
    # Less than in proportion, or a wordy message could never find anything.
    return np.minimum(mass / np.float32(max(sum(reading.weights.values()), 0.6) ** 0.65), 1.5)


def nearer(as_said: Scores | None, of_the_owner: Scores | None) -> Scores | None:
    if as_said is None or of_the_owner is None:
        return as_said
    return np.maximum(as_said, of_the_owner - np.float32(ANY_OF_THE_OWNER))


def _names_the_owner(reading: Reading, evidence: Evidence) -> bool:
    """By their own name, or by one that comes up all the time."""
    names = {term for term, weight in reading.weights.items() if weight == NAME}
    many, owner = max(10, len(evidence) / 30), evidence.soul.owner
    own_names = terms.of_text(f"{owner.username} {owner.first_name}")
    return any(name in own_names or len(evidence.having.get(name, ())) >= many for name in names)


def direct(reading: Reading, evidence: Evidence, closeness: Scores | None) -> Scores:
    """How relevant each memory is to the message's own words. From 1 up, it is relevant enough."""
    context = evidence.scored.context
    words = _by_words(reading, evidence)
    words /= np.sqrt(
        np.maximum(context.chars * context.passages / np.float32(LONG_CHARS), 1), dtype=np.float32
    )
    crowd = 1 + FOR_A_TENFOLD * max(math.log10(len(words)) - 1, 0)
    personal = reading.personal or _names_the_owner(reading, evidence)
    alone, both = (PERSONAL_BY_WORDS, PERSONAL_BY_BOTH) if personal else (BY_WORDS, BY_BOTH)
    # Talk has more words by chance than facts do.
    scores = words / np.where(context.passages, np.float32(alone * crowd**2), np.float32(alone * crowd))
    if closeness is not None:
        closeness = np.where(context.expects_vector, closeness, np.float32(UNEMBEDDED))
        for term in reading.modifiers:
            closeness[_lacking_modifier(reading, evidence, term)] *= CLOSENESS_WITHOUT_MODIFIER
        blended = (np.maximum(closeness, 0) + WORDS * words) / np.float32(both * crowd)
        scores = np.where(np.isnan(closeness), scores, blended)
    if timing := evidence.scored.timing:
        scores = scores * (1 + 0.3 * timing.timely * personal) * ~timing.misdated
    return scores.astype(np.float32)


def rank(evidence: Evidence, own: Scores) -> Scores:
    """Once any memory is relevant enough, those that nearly are come too, in the order of a search."""
    if own.max() < 1:
        return np.zeros_like(own)
    alongside = np.interp(len(own), (FEW, MANY), (NEARLY, ALONGSIDE))
    fits = own >= np.where(evidence.scored.context.passages, alongside, NEARLY)
    totals = evidence.scored.totals * fits
    by_search = totals / max(totals.max(), 1e-6)
    scores = ((1 - BY_RELEVANCE) * by_search + BY_RELEVANCE * own / own.max()) * fits
    # A far better match does not push out one that surely bears, such as a second allergy.
    return np.where(own >= SURELY, np.maximum(scores, OF_THE_BEST + 0.05 * (1 + scores)), scores)


def rank_by_date(evidence: Evidence) -> Scores:
    totals = evidence.scored.totals
    return evidence.find_dated() * (1 + 0.1 * totals / max(totals.max(), 1e-6))


def _on_subject(subject: Subject, evidence: Evidence, closeness: Scores | None) -> Scores:
    """From 0 to 1: each sign that a memory is on the subject closes a part of the gap."""
    doubt = np.ones(len(evidence), np.float32)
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
) -> Scores | None:
    """The scores, if the message goes on with the subject.

    `near` is each memory's closeness to the message, and `earlier` to an exchange that was no turn.
    """
    alone = np.where(own >= 1, own, 0)
    if not (subject.weights or subject.memories):
        return None
    topical = _on_subject(subject, evidence, earlier)
    # A slight link will do for a memory that has the message's own words as well.
    topical[topical < np.where(own >= 1, LINKED, ON_SUBJECT)] = 0
    for memory_id, age in subject.ages.items():
        if age > FADES_AFTER and (row := evidence.row(memory_id)) is not None and own[row] < 1:
            topical[row] = 0
    if not topical.any() or not _goes_on(reading, own, topical, near):
        return None
    scores = np.where(topical > 0, np.maximum(topical, ON_SUBJECT), 0) * (1 + np.minimum(own, 2))
    if NAME in reading.weights.values():
        return scores + alone
    # "And her husband?" is not about everyone's husband.
    unanswered = reading.stance == Stance.MAY_LEAN and own[topical > 0].max() < 1
    return np.maximum(scores, alone * unanswered)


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
