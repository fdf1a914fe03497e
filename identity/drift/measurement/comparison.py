"""Find the sentences that differ between two sets of files."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from rapidfuzz import fuzz, process

from identity.drift.measurement.file_sentences import FileText, Sentence, list_sentences
from identity.drift.measurement.results import ChangeKind, Drift, TextChange
from identity.drift.measurement.weights import SentenceWeights
from identity.files import roles

Files = Mapping[int, FileText]
"""Texts by any id that a file keeps when it is renamed."""

_MIN_SIMILARITY = 60
# With more pairs than this to compare, a changed sentence is listed as one removed and one added.
_MAX_PAIRS = 250_000


def measure(before: Files, after: Files, first_texts: Files | None = None) -> Drift:
    """Compare two sets of files.

    `first_texts` holds the first text of each file created since `before`. Such a file counts as added, and
    later edits to it count as changes too.
    """
    reader = _Comparer()
    shifts = [shift for _, shift in reader.compare(before, after)]
    if first_texts and any(after.get(file) != text for file, text in first_texts.items()):
        # Measured separately, so that a new file takes no weight from the earlier ones.
        later = reader.compare({**before, **first_texts}, after)
        shifts += [shift for file, shift in later if file in first_texts and shift.kind != ChangeKind.ADDED]
    changed = sorted(
        (shift for shift in shifts if shift.kind != ChangeKind.ADDED), key=lambda shift: -shift.weight
    )
    added = [shift for shift in shifts if shift.kind == ChangeKind.ADDED]
    change, growth = (round(sum((shift.weight for shift in part), 0.0), 9) for part in (changed, added))
    return Drift(min(change, 1.0), growth, tuple(changed), tuple(added))


class _Comparer:
    """Compares sets of files, splitting each text into sentences only once."""

    def __init__(self) -> None:
        self._read = cache(list_sentences)

    def compare(self, before: Files, after: Files) -> Iterator[tuple[int, TextChange]]:
        scale = SentenceWeights((text.path, self._read(text)) for text in sorted(before.values()))
        either = {**before, **after}
        edited = [file for file in either if before.get(file) != after.get(file)]
        edited.sort(key=lambda file: (roles.ALL.index(roles.get_role(either[file].path)), either[file].path))
        gone, fresh = {}, {}
        for file in edited:
            gone[file], fresh[file] = self._find_differences(before.get(file), after.get(file))
        # A sentence that left one file for another has only moved, unless it also left the prompt.
        arrived, left = set(), set()
        for file in fresh.keys() & after:
            whole = after[file].loads_whole
            arrived |= {(each.key, whole) for each in fresh[file]}
        for file in gone.keys() & before:
            whole = before[file].loads_whole
            left |= {(each.key, load) for each in gone[file] for load in (False, whole)}
            gone[file] = [
                each for each in gone[file] if arrived.isdisjoint([(each.key, True), (each.key, whole)])
            ]
        for file in edited:
            path, whole = either[file].path, either[file].loads_whole
            new = [each for each in fresh[file] if (each.key, whole) not in left]
            for was, now in _pair_sentences(gone[file], new):
                if was:
                    kind = ChangeKind.CHANGED if now else ChangeKind.REMOVED
                    weight = scale.weigh(before[file].path, was)
                    yield file, TextChange(path, kind, was.text, now.text if now else "", weight)
                elif now:
                    yield (
                        file,
                        TextChange(path, ChangeKind.ADDED, "", now.text, scale.weigh(path, now), now.block),
                    )

    def _find_differences(
        self, before: FileText | None, after: FileText | None
    ) -> tuple[list[Sentence], list[Sentence]]:
        """Return the removed and the added sentences: all of them if the file's load mode changed."""
        old, new = (self._read(text) if text else [] for text in (before, after))
        if before and after and before.loads_whole != after.loads_whole:
            return old, new
        old_keys, new_keys = ({each.key for each in side} for side in (old, new))
        removed = [each for each in old if each.key not in new_keys]
        added = [each for each in new if each.key not in old_keys]
        return removed, added


def _pair_sentences(
    gone: Sequence[Sentence], fresh: Sequence[Sentence]
) -> Iterator[tuple[Sentence | None, Sentence | None]]:
    """Pair each removed sentence with the most similar added one, then yield the other added sentences."""
    free = {number: each.text for number, each in enumerate(fresh)}
    affordable = len(gone) * len(fresh) <= _MAX_PAIRS
    for old in gone:
        best = affordable and process.extractOne(
            old.text, free, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY
        )
        if best:
            del free[best[2]]
        # A match with the same text was commented out or struck through, so the sentence is removed.
        yield old, fresh[best[2]] if best and best[0] != old.text else None
    yield from ((None, fresh[number]) for number in free)
