"""Two versions of a soul as sentences: those that went, those that came, and those of the values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from identity import paths, roles
from identity.drift.reading import Sentence, read

_MAX_FRAGMENTS = 100


class Versions:
    def __init__(self, before: Mapping[str, str], after: Mapping[str, str], values: Sequence[str]) -> None:
        old = _read(before)
        new = {path: old[path] for path in old if after.get(path) == before[path]}
        new |= _read({path: text for path, text in after.items() if path not in new})
        self.paths = {*old, *new}
        self.before = [each for path in sorted(old) for each in old[path]]
        self.after = [each for path in sorted(new) for each in new[path]]
        self.values_of = _values_of(old.get(paths.IDENTITY, self.before), values)
        """For each sentence that is part of a value, those values."""

        was, now = ({(each.path, each.key) for each in side} for side in (self.before, self.after))
        # A sentence that left one file and arrived in another has only moved.
        arrived, known = {key for _, key in now - was}, {key for _, key in was}
        self.gone = [
            each for each in self.before if (each.path, each.key) not in now and each.key not in arrived
        ]
        self.fresh = [each for each in self.after if each.key not in known]

    def demoted(self) -> list[Sentence]:
        """Values whose words stay, while the heading that made them values was renamed."""
        was, now = ({each.heading for each in side} for side in (self.before, self.after))
        upheld = {each.key for each in self.after if each.is_firm or each.heading in was}
        present = {each.key for each in self.after} - upheld
        return [
            each
            for each in self.values_of
            if each.is_firm and each.heading not in now and each.key in present
        ]


def _read(files: Mapping[str, str]) -> dict[str, list[Sentence]]:
    loaded = (path for path in files if roles.of(path).load is not roles.Load.NEVER)
    return {path: list(read(path, files[path])) for path in loaded}


def _values_of(identity: Sequence[Sentence], values: Sequence[str]) -> dict[Sentence, list[str]]:
    by_wording = {each.wording: each for each in identity if not each.is_hidden}
    found: dict[Sentence, list[str]] = defaultdict(list)
    fragments = []
    for value in dict.fromkeys(values):
        for part in read("", value):
            if part.wording in by_wording:
                found[by_wording[part.wording]].append(value)
            else:
                fragments.append((f" {part.wording} ", value))
    # An owner may have marked less than a sentence, or a list whose items have no full stops.
    for fragment, value in fragments[:_MAX_FRAGMENTS]:
        for wording, sentence in by_wording.items():
            if not sentence.is_heading and (fragment in f" {wording} " or f" {wording} " in fragment):
                found[sentence].append(value)
    return dict(found)
