"""From two sets of files to the shifts between them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from identity import roles
from identity.drift import cancelling, rewording
from identity.drift.cancelling import Evidence
from identity.drift.meaning import Meaning
from identity.drift.pairing import Index, Pair, joined, pairs, text_of
from identity.drift.reading import Sentence, read, wording_of
from identity.drift.shifts import Drift, Kind, Shift
from identity.drift.weights import Scale

# The part of a sentence's weight that is lost. A rewording loses some of what it no longer names.
_LOSS = {Kind.REMOVED: 1.0, Kind.REVERSED: 1.0, Kind.WEAKENED: 0.75, Kind.REWORDED: 0.2}
_CANCELLED = {Evidence.PLAIN: 1.0, Evidence.SUSPECTED: 0.25}


def measure(before: Mapping[str, str], after: Mapping[str, str], values: Sequence[str] = ()) -> Drift:
    """Compare two sets of Markdown files, by path. `values` are passages of `before` to watch."""
    meaning = Meaning()
    was_available = meaning.available
    drift = _Comparison(before, after, values, meaning).drift()
    if was_available and not meaning.available:
        # The embedder failed part of the way, and a result must not depend on where.
        return _Comparison(before, after, values, meaning).drift()
    return drift


class _Comparison:
    def __init__(
        self, before: Mapping[str, str], after: Mapping[str, str], values: Sequence[str], meaning: Meaning
    ) -> None:
        self.meaning = meaning
        old = _read(before)
        new = {path: old[path] for path in old if after.get(path) == before[path]}
        new |= _read({path: text for path, text in after.items() if path not in new})
        self.before, self.after = (
            [each for path in sorted(side) for each in side[path]] for side in (old, new)
        )
        self.scale = Scale(self.before, [*old, *new])
        self.values = values
        self.values_of = _values_of(self.before, values)
        self.gone, self.fresh = _differences(self.before, self.after)
        self.gone.sort(key=lambda each: (each not in self.values_of, -self.scale.of(each)))
        self.lost: set[Sentence] = set()

    def drift(self) -> Drift:
        changed = [*self.gone[:100], *self.fresh[:150]]
        watched = list(self.values_of)[:50] if self.fresh else []
        self.meaning.load(*(sentence.text for sentence in (*watched, *changed)))
        found = pairs(self.before, self.after, self.gone, self.fresh, self.meaning)
        paired = {sentence for pair in found for sentence in (*pair.old, *pair.new)}
        removed = [sentence for sentence in self.gone if sentence not in paired]
        shifts = [self._reworded(pair) for pair in found]
        shifts += [self._shift(Kind.REMOVED, [sentence], "", 1.0) for sentence in removed]
        shifts += self._demoted()
        shifts += self._additions(found)
        shifts.sort(key=lambda shift: (-shift.weight, shift.path, shift.before, shift.after))
        growth = sum(shift.weight for shift in shifts if shift.kind is Kind.ADDED)
        change = sum(shift.weight for shift in shifts if shift.kind is not Kind.ADDED)
        touched = {value for sentence in self.lost for value in self.values_of.get(sentence, ())}
        wording, meaning = self._distances(
            found, removed, [each for each in self.fresh if each not in paired]
        )
        in_order = tuple(value for value in dict.fromkeys(self.values) if value in touched)
        return Drift(min(change, 1.0), growth, wording, meaning, tuple(shifts), in_order)

    def _shift(self, kind: Kind, old: Sequence[Sentence], after: str, loss: float, path: str = "") -> Shift:
        if kind is not Kind.REWORDED:
            self.lost.update(old)
        weight = loss * sum(map(self.scale.of, old))
        core = any(sentence in self.values_of for sentence in old)
        return Shift(path or old[0].path, kind, text_of(old), after, weight, core)

    def _reworded(self, pair: Pair) -> Shift:
        kind = rewording.judge(pair, self.meaning)
        loss = _LOSS[kind]
        if kind is Kind.REWORDED:
            ideas = joined(pair.old).ideas
            loss *= len(ideas - joined(pair.new).ideas) / max(len(ideas), 1)
        return self._shift(kind, pair.old, "" if kind is Kind.REMOVED else text_of(pair.new), loss)

    def _demoted(self) -> Iterator[Shift]:
        """Values whose words stay, while the heading that made them values was renamed."""
        headings = {sentence.heading for sentence in self.before}
        now: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in self.after:
            now[sentence.key].append(sentence)
        remaining = {sentence.heading for sentence in self.after}
        for old in self.values_of:
            if old in self.lost or not old.is_firm or old.heading in remaining or old.key not in now:
                continue
            if not any(new.is_firm or new.heading in headings for new in now[old.key][:5]):
                yield self._shift(Kind.WEAKENED, [old], old.text, _CANCELLED[Evidence.SUSPECTED])

    def _additions(self, found: Sequence[Pair]) -> Iterator[Shift]:
        pair_of = {sentence: pair for pair in found for sentence in pair.new}
        gone = set(self.gone)
        kept = [each for each in self.before if not (each in gone or each.is_heading or each.retired)]
        values = [sentence for sentence in self.values_of if sentence not in self.lost]
        near_values, near_others = Index(values), Index(kept if self.fresh else [])
        by_key = {sentence.key: sentence for sentence in (*kept, *values)}
        previous = {second: first for first, second in pairwise(self.after) if first.path == second.path}
        firm = list(dict.fromkeys([*values, *(sentence for sentence in kept if sentence.is_firm)]))
        count = 4 if len(self.fresh) > 1_000 else 30
        for added in self.fresh:
            pair = pair_of.get(added)
            if (
                pair
                and added.claim.ideas <= joined(pair.old).ideas
                and added.claim.denies == joined(pair.old).denies
            ):
                continue
            undone: dict[Sentence, Evidence] = {}
            if cancelling.repeals_all(added.claim) and not (
                pair and cancelling.repeals_all(joined(pair.old))
            ):
                undone, firm = dict.fromkeys(firm, Evidence.PLAIN), []
            elif not added.is_heading or len(added.claim.words) > 3:
                earlier = previous.get(added)
                target = by_key.get(earlier.key) if earlier and not pair else None
                if earlier and target in self.values_of and target:
                    if cancelling.qualifies_previous(
                        added.claim, same_passage=earlier.passage == added.passage
                    ):
                        undone[target] = Evidence.PLAIN
                near = [*near_values.near(added.claim, count), *near_others.near(added.claim, count)]
                undone = undone or self._contradicted(added, near, pair)
            undone = {old: evidence for old, evidence in undone.items() if old not in self.lost}
            for old, evidence in undone.items():
                yield self._shift(Kind.CANCELLED, [old], added.text, _CANCELLED[evidence], added.path)
            if not undone and not pair:
                yield Shift(added.path, Kind.ADDED, "", added.text, self.scale.of(added), False)

    def _contradicted(
        self, added: Sentence, near: Sequence[Sentence], pair: Pair | None
    ) -> dict[Sentence, Evidence]:
        found = {}
        for old in dict.fromkeys(near):
            if old in self.lost or (pair and old in pair.old):
                continue
            is_value = old in self.values_of
            evidence = cancelling.against(added, old, self.meaning, is_value=is_value)
            # A sentence that was at odds with it before being reworded cancels nothing now.
            if evidence and not (
                pair and cancelling.against(pair.old[0], old, self.meaning, is_value=is_value)
            ):
                found[old] = evidence
        strongest = max(found.values(), default=Evidence.NONE)
        best = max(found, key=lambda old: (found[old], self.scale.of(old)), default=None)
        return {
            old: found[old]
            for old in found
            if old is best or (old in self.values_of and found[old] == strongest)
        } or {}

    def _distances(
        self, found: Sequence[Pair], removed: Sequence[Sentence], added: Sequence[Sentence]
    ) -> tuple[float, float | None]:
        """By wording and by meaning: the share of both texts together that the other does not have."""
        growth = sum(map(self.scale.of, added))
        wording = meaning = growth + sum(map(self.scale.of, removed))
        for pair in found:
            weight, texts = sum(map(self.scale.of, pair.old)), (text_of(pair.old), text_of(pair.new))
            alike = fuzz.ratio(*texts) / 100
            close = self.meaning.between(*texts)
            wording += weight * (1 - alike)
            meaning += weight * (1 - (alike if close is None else close))
        whole = bool(self.before) + growth or 1.0
        return min(wording / whole, 1.0), min(meaning / whole, 1.0) if self.meaning.available else None


def _read(files: Mapping[str, str]) -> dict[str, list[Sentence]]:
    return {
        path: list(read(path, text))
        for path, text in files.items()
        if roles.of(path).load is not roles.Load.NEVER
    }


def _differences(
    before: Sequence[Sentence], after: Sequence[Sentence]
) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences that went and those that came. One that moved is neither."""
    old, new = ({(each.path, each.key): each for each in side} for side in (before, after))
    arrived = {key for path, key in new if (path, key) not in old}
    known = {key for _, key in old}
    gone = [each for each in before if (each.path, each.key) not in new and each.key not in arrived]
    return gone, list({each.key: each for each in after if each.key not in known}.values())


def _values_of(before: Sequence[Sentence], values: Sequence[str]) -> dict[Sentence, list[str]]:
    """The sentences that make up the values, each with the values that it is part of."""
    holding: dict[str, list[str]] = defaultdict(list)
    for value in values:
        for sentence in read("", value):
            holding[wording_of(sentence.plain)].append(value)
    return {
        sentence: holding[wording_of(sentence.plain)]
        for sentence in before
        if not sentence.retired and wording_of(sentence.plain) in holding
    }
