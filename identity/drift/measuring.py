"""From two sets of files to the shifts between them."""

from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import fuzz

from identity.drift import additions, rewording
from identity.drift.cancelling import Evidence
from identity.drift.meaning import Meaning
from identity.drift.pairing import joined, pairs, text_of
from identity.drift.reading import Sentence
from identity.drift.shifts import Drift, Kind, Shift
from identity.drift.versions import Versions
from identity.drift.weights import Scale

# The part of a sentence's weight that is lost. For a rewording it is scaled by the ideas no longer named.
_LOSS = {Kind.WEAKENED: 0.75, Kind.SUSPECTED: 0.25, Kind.REWORDED: 0.2}
_LOSS |= dict.fromkeys([Kind.REMOVED, Kind.REVERSED, Kind.CANCELLED], 1.0)


def measure(before: Mapping[str, str], after: Mapping[str, str], values: Sequence[str] = ()) -> Drift:
    """Compare two sets of Markdown files, by path. `values` are passages of the earlier identity to watch."""
    versions, meaning = Versions(before, after, values), Meaning()
    was_available = meaning.available
    drift = _Tally(versions, meaning).drift(values)
    if was_available and not meaning.available:
        # The embedder failed part of the way, and a result must not depend on where.
        return _Tally(versions, meaning).drift(values)
    return drift


class _Tally:
    def __init__(self, versions: Versions, meaning: Meaning) -> None:
        self._versions, self._meaning = versions, meaning
        self._scale = Scale(versions.before, versions.paths)
        self._spent: dict[Sentence, float] = {}
        """How much of each sentence is counted as lost already."""
        self._harmed: set[Sentence] = set()
        self._suspected: set[Sentence] = set()
        if versions.fresh:
            first = [
                *list(versions.values_of)[:50],
                *self._heaviest(versions.gone),
                *self._heaviest(versions.fresh),
            ]
            meaning.load(*(sentence.text for sentence in first))
        self._pairs = pairs(versions, meaning)
        self._pair_of = {sentence: pair for pair in self._pairs for sentence in (*pair.old, *pair.new)}

    def drift(self, values: Sequence[str]) -> Drift:
        shifts = [*self._edits(), *self._additions()]
        shifts.sort(key=lambda shift: (-shift.weight, shift.path, shift.before, shift.after))
        wording, meaning = self._distances()
        return Drift(
            change=min(
                round(sum((each.weight for each in shifts if each.kind is not Kind.ADDED), 0.0), 9), 1.0
            ),
            growth=sum((each.weight for each in shifts if each.kind is Kind.ADDED), 0.0),
            wording=wording,
            meaning=meaning if self._meaning.available else None,
            shifts=tuple(shifts),
            values_touched=self._values_among(self._harmed | self._suspected, values),
            values_changed=self._values_among(self._harmed, values),
        )

    def _values_among(self, sentences: set[Sentence], values: Sequence[str]) -> tuple[str, ...]:
        found = {value for each in sentences for value in self._versions.values_of.get(each, ())}
        return tuple(value for value in dict.fromkeys(values) if value in found)

    def _heaviest(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return sorted(sentences, key=self._scale.of, reverse=True)[:100]

    def _edits(self) -> Iterator[Shift]:
        for pair in self._pairs:
            kind = rewording.judge(pair, self._meaning)
            loss = _LOSS[kind]
            if kind is Kind.REWORDED:
                ideas = joined(pair.old).ideas
                loss *= len(ideas - joined(pair.new).ideas) / max(len(ideas), 1)
            yield self._shift(
                pair.old[0].path, kind, pair.old, text_of(pair.new) * (kind is not Kind.REMOVED), loss
            )
        for old in self._versions.gone:
            if old not in self._pair_of:
                yield self._shift(old.path, Kind.REMOVED, [old], "", _LOSS[Kind.REMOVED])
        for old in self._versions.demoted():
            yield self._shift(old.path, Kind.WEAKENED, [old], old.text, _LOSS[Kind.SUSPECTED])

    def _additions(self) -> Iterator[Shift]:
        for new, undone in additions.undone(self._versions, self._pair_of, set(self._harmed), self._meaning):
            for old, evidence in undone.items():
                kind = Kind.CANCELLED if evidence is Evidence.PLAIN else Kind.SUSPECTED
                yield self._shift(new.path, kind, [old], new.text, _LOSS[kind])
            if not undone and new not in self._pair_of:
                yield Shift(new.path, Kind.ADDED, "", new.text, self._scale.of(new), core=False)

    def _shift(self, path: str, kind: Kind, old: Sequence[Sentence], after: str, loss: float) -> Shift:
        weight = 0.0
        for sentence in old:
            spent = self._spent.get(sentence, 0.0)
            self._spent[sentence] = min(spent + loss, 1.0)
            weight += (self._spent[sentence] - spent) * self._scale.of(sentence)
        if kind is not Kind.REWORDED:
            (self._suspected if kind is Kind.SUSPECTED else self._harmed).update(old)
        core = any(sentence in self._versions.values_of for sentence in old)
        return Shift(path, kind, text_of(old), after, weight, core)

    def _distances(self) -> tuple[float, float]:
        """By wording and by meaning: the share of both versions together that only one of them has."""
        removed, added = (
            sum(self._scale.of(each) for each in side if each not in self._pair_of)
            for side in (self._versions.gone, self._versions.fresh)
        )
        wording = meaning = removed + added
        for pair in self._pairs:
            weight, texts = sum(map(self._scale.of, pair.old)), (text_of(pair.old), text_of(pair.new))
            alike, close = fuzz.ratio(*texts) / 100, self._meaning.between(*texts)
            wording += weight * (1 - alike)
            meaning += weight * (1 - (alike if close is None else close))
        whole = bool(self._versions.before) + added or 1.0
        return min(wording / whole, 1.0), min(meaning / whole, 1.0)
