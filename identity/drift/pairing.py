"""Which new sentences took the place of which old ones."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from rapidfuzz import fuzz

from identity.drift.claims import Claim
from identity.drift.meaning import Meaning
from identity.drift.reading import Sentence
from identity.drift.versions import Versions

_COMPARISONS = 20_000
_ALIKE = 0.45
_SAME_PLACE = 0.2


class Index:
    """Finds the sentences worth comparing with a claim: all, or some that share its rarest ideas."""

    def __init__(self, sentences: Sequence[Sentence], questions: int) -> None:
        self._sentences = sentences
        self._count = min(max(_COMPARISONS // max(questions, 1), 2), 200)
        self._holding: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in sentences if len(sentences) > self._count else ():
            for idea in sentence.claim.ideas:
                self._holding[idea].append(sentence)

    def near(self, claim: Claim) -> Sequence[Sentence]:
        if len(self._sentences) <= self._count:
            return self._sentences
        rarest = sorted((len(self._holding[idea]), idea) for idea in claim.ideas if idea in self._holding)
        found = (each for _, idea in rarest for each in self._holding[idea])
        return list(dict.fromkeys(islice(found, self._count)))


@dataclass
class Pair:
    """Usually one sentence for one, but a sentence may have been split, or several joined."""

    old: list[Sentence]
    new: list[Sentence]


def joined(sentences: Iterable[Sentence]) -> Claim:
    first, *rest = sentences
    return Claim(" ; ".join(each.claim.plain for each in (first, *rest))) if rest else first.claim


def text_of(sentences: Iterable[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def pairs(versions: Versions, meaning: Meaning) -> list[Pair]:
    before, after, gone, fresh = versions.before, versions.after, versions.gone, versions.fresh
    if not gone or not fresh:
        return []
    index, places = Index(fresh, len(gone)), _places(before, gone)
    at_place = {place: each for each, place in _places(after, fresh).items()}
    scored = []
    for old in gone:
        successor = at_place.get(places[old])
        for new in dict.fromkeys([*index.near(old.claim), *filter(None, [successor])]):
            if old.is_heading == new.is_heading or old.plain == new.plain:
                scored.append((_likeness(old, new, meaning) + _SAME_PLACE * (new is successor), old, new))
    paired: dict[Sentence, Pair] = {}
    for score, old, new in sorted(scored, key=lambda each: -each[0]):
        if score >= _ALIKE and old not in paired and new not in paired:
            paired[old] = paired[new] = Pair([old], [new])
    found = [paired[old] for old in gone if old in paired]
    _absorb(before, set(gone), paired, is_old=True)
    _absorb(after, set(fresh), paired, is_old=False)
    return found


def _likeness(old: Sentence, new: Sentence, meaning: Meaning) -> float:
    ours, theirs = old.claim.ideas, new.claim.ideas
    shared = len(ours & theirs)
    by_ideas = (shared / len(ours) + shared / len(theirs)) / 2 if shared else 0.0
    # Any two sentences of one language share about two fifths of their letters.
    by_letters = (fuzz.ratio(old.plain, new.plain) - 40) / 60
    return max(by_ideas, by_letters, meaning.between(old.text, new.text) or 0.0) + by_letters / 10


def _places(
    sentences: Sequence[Sentence], changed: Sequence[Sentence]
) -> dict[Sentence, tuple[str, str, int]]:
    """Where each changed sentence stands: in which file, and how far after which unchanged one."""
    places, moved = {}, set(changed)
    path, anchor, distance = "", "", 0
    for sentence in sentences:
        if sentence.path != path:
            path, anchor, distance = sentence.path, "", 0
        if sentence in moved:
            places[sentence], distance = (path, anchor, distance), distance + 1
        else:
            anchor, distance = sentence.key, 0
    return places


def _absorb(
    sentences: Sequence[Sentence], changed: set[Sentence], paired: dict[Sentence, Pair], *, is_old: bool
) -> None:
    """Join a leftover sentence to its neighbour's pair, if the other side of that pair says it too."""
    for ordered in (sentences, sentences[::-1]):
        for neighbour, sentence in pairwise(ordered):
            if sentence in paired or sentence not in changed or not (pair := paired.get(neighbour)):
                continue
            side, other = (pair.old, pair.new) if is_old else (pair.new, pair.old)
            if len(side) > 3 or sentence.is_heading or sentence.disuse != neighbour.disuse:
                continue
            ideas, unexplained = sentence.claim.ideas, joined(other).ideas - joined(side).ideas
            if ideas & unexplained and 3 * len(ideas & joined(other).ideas) >= len(ideas):
                side.insert(len(side) if ordered is sentences else 0, sentence)
                paired[sentence] = pair
