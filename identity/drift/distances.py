"""Measure the drift between two snapshots of a soul, and cache the result."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version

from django.core.cache import cache

from identity.drift import measurement, snapshots
from identity.drift.measurement import FileText
from identity.drift.snapshots import RevisionInfo, Snapshot
from identity.models import Revision, Soul
from textlib import digests

CACHE_SECONDS = 3600
# Cached drift results and core values are pickled. Raise this when one of their classes moves or changes.
CACHE_VERSION = 2
READ_AHEAD_CHARS = 8_000_000
_RELEASE = version("soulkeep")

FileTexts = Mapping[int, RevisionInfo | FileText]
"""Stored or proposed texts, by the file's id."""


def _list_identifiers(files: FileTexts) -> list[object]:
    # The id alone is not unique: SQLite reuses it after a transaction is rolled back.
    return [
        (file, entry.pk, entry.created_at.microsecond) if isinstance(entry, RevisionInfo) else (file, *entry)
        for file, entry in sorted(files.items())
    ]


class DriftCalculator:
    """Measures the drift of one owner's souls for one request, reading each revision's text at most once."""

    def __init__(self, soul: Soul) -> None:
        self._contents: dict[int, str] = {}
        self._erased_at = snapshots.find_last_erasure(soul)

    def compute_fingerprint(self, before: FileTexts, after: FileTexts, first_texts: FileTexts) -> str:
        """Hash every input of a measurement, so that a result stored under the hash is never stale."""
        return digests.hash_values(
            *map(_list_identifiers, (before, after, first_texts)), _RELEASE, self._erased_at
        )

    def measure_cached(
        self, before: FileTexts, after: FileTexts, first_texts: FileTexts
    ) -> measurement.Drift:
        if before == after:
            return measurement.measure({}, {})
        key = f"drift:{CACHE_VERSION}:{self.compute_fingerprint(before, after, first_texts)}"
        measured: measurement.Drift | None = cache.get(key)
        if measured is None:
            measured = self.measure(before, after, first_texts)
            cache.set(key, measured, CACHE_SECONDS)
        return measured

    def measure(self, before: FileTexts, after: FileTexts, first_texts: FileTexts) -> measurement.Drift:
        # Archiving a file that the baseline never had is a return to the baseline.
        in_use = {file: entry for file, entry in first_texts.items() if file in after}
        return measurement.measure(self.load_texts(before), self.load_texts(after), self.load_texts(in_use))

    def read_ahead(self, states: Iterable[Snapshot]) -> None:
        """Load in one query the texts that several measurements will need, up to `READ_AHEAD_CHARS`."""
        rows = Revision.objects.filter(pk__in={version.pk for files in states for version in files.values()})
        room = READ_AHEAD_CHARS
        for pk, content in rows.values_list("pk", "content").iterator(20):
            self._contents[pk] = content
            room -= len(content)
            if room < 0:
                break

    def load_texts(self, files: FileTexts) -> dict[int, FileText]:
        stored = {entry.pk for entry in files.values() if isinstance(entry, RevisionInfo)}
        unread = Revision.objects.only("content").in_bulk(stored - self._contents.keys())
        self._contents |= {pk: revision.content for pk, revision in unread.items()}
        return {
            file: FileText(entry.path, self._contents[entry.pk]) if isinstance(entry, RevisionInfo) else entry
            for file, entry in files.items()
        }
