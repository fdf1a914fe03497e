"""Measure the drift after each change, for the plot. A long history is sampled, and results are stored."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from identity.actors import Actor
from identity.drift import distances, snapshots
from identity.drift.assessments import DriftStatus
from identity.drift.snapshots import RevisionInfo, Snapshot
from identity.files import revisions
from identity.models import Baseline, BaselineFile, Proposal, Reading, Revision, Soul

MAX_BASELINES = 8
UNSAMPLED_EVENTS = 24
MAX_SAMPLES = 32

Event = Baseline | RevisionInfo
Item = TypeVar("Item")


@dataclass(frozen=True)
class Point:
    """The drift at a baseline or after a revision."""

    moment: datetime
    change: float
    growth: float
    baseline: Baseline | None = None
    revision: Revision | None = None
    proposal: Proposal | None = None


@dataclass(frozen=True)
class Timeline:
    points: list[Point]
    changes: int
    """The number of changes since the first point."""
    unmeasured: int
    """Points left for the next request."""
    earlier_baselines: int

    @property
    def shown_changes(self) -> int:
        return sum(point.revision is not None for point in self.points)

    @property
    def sampled(self) -> bool:
        return self.shown_changes + self.unmeasured < self.changes


def build_timeline(actor: Actor, standing: DriftStatus, seconds: float) -> Timeline:
    """Build the timeline, spending about `seconds` on points that have no stored measurement."""
    soul = standing.soul
    actor.require_owner(soul)
    history, versions = snapshots.list_baselines(soul), _list_measured_revisions(soul)
    shown = history[-MAX_BASELINES:]
    later = [version for version in versions if version.created_at > shown[0].created_at]
    events: list[Event] = [*later, *shown]
    events.sort(key=lambda event: event.created_at)
    heads = {version.file_id: version for version in versions if version.created_at <= shown[0].created_at}
    calculator = distances.DriftCalculator(soul)
    sampled = _replay(soul, versions, heads, events)
    wanted = [(event, inputs, calculator.compute_fingerprint(*inputs)) for event, inputs in sampled]

    known = {reading.digest: reading for reading in soul.readings.all()}
    deadline, fresh = time.monotonic() + seconds, list[Reading]()
    unknown = (inputs for _, inputs, digest in wanted if digest not in known)
    calculator.read_ahead(snapshot for inputs in unknown if inputs[0] != inputs[1] for snapshot in inputs)
    for _, (before, after, first_texts), digest in _order_coarse_to_fine(wanted):
        if before == after:
            known[digest] = Reading(change=0, growth=0)
        elif digest not in known and (not fresh or time.monotonic() < deadline):
            found = calculator.measure(before, after, first_texts)
            known[digest] = Reading(
                owner_id=soul.owner_id, soul=soul, digest=digest, change=found.change, growth=found.growth
            )
            fresh.append(known[digest])
    if fresh:
        soul.readings.exclude(digest__in=[digest for *_, digest in wanted]).delete()
        Reading.objects.bulk_create(fresh, ignore_conflicts=True)

    measured = [(event, known[digest]) for event, _, digest in wanted if digest in known]
    changes = len({version.created_at for version in later})
    return Timeline(_build_points(measured), changes, len(wanted) - len(measured), len(history) - len(shown))


def _order_coarse_to_fine(items: Sequence[Item]) -> list[Item]:
    """Put the last item first, then ever closer ones, so that an unfinished plot has the right shape."""
    steps_back = sorted(range(len(items)), key=lambda back: (back != 0, -(back & -back)))
    return [items[-1 - back] for back in steps_back]


def _list_measured_revisions(soul: Soul) -> list[RevisionInfo]:
    affirmed = set(BaselineFile.objects.filter(baseline__soul=soul).values_list("revision__file", flat=True))
    files = revisions.list_all_files(soul).values_list("pk", "path", "locked")
    measured = [
        pk for pk, path, locked in files if pk in affirmed or snapshots.is_measured(path, kept=locked)
    ]
    return snapshots.list_revisions(Revision.objects.filter(file__in=measured))


def _replay(
    soul: Soul, versions: Sequence[RevisionInfo], heads: Snapshot, events: Sequence[Event]
) -> Iterator[tuple[Event, tuple[Snapshot, Snapshot, Snapshot]]]:
    """Yield each sampled event with the baseline in force, the files after it, and new files' first texts."""
    # The stride is a power of two, so a longer history samples points that are already measured.
    stride = 1 << (max(len(events) - UNSAMPLED_EVENTS, 0) // MAX_SAMPLES).bit_length()
    baseline_snapshots = iter(
        snapshots.load_baselines(soul, [event for event in events if isinstance(event, Baseline)])
    )
    affirmed: Snapshot = {}
    since = soul.created_at
    for index, event in enumerate(events):
        if isinstance(event, Baseline):
            affirmed, since = next(baseline_snapshots), event.created_at
        else:
            heads[event.file_id] = event
        near = events[index : index + 2]
        at_a_baseline = any(isinstance(each, Baseline) for each in near)
        if not at_a_baseline and near[1:] and near[1].created_at == event.created_at:
            # The revisions of one rollback are one step.
            continue
        if at_a_baseline or index % stride == 0 or index >= len(events) - UNSAMPLED_EVENTS:
            written = {
                file: first for file, first in affirmed.items() if first.created_at <= event.created_at
            }
            state = snapshots.build_snapshot(heads.values(), affirmed)
            later = state.keys() - written.keys()
            so_far = (
                each for each in versions if each.file_id in later and each.created_at <= event.created_at
            )
            yield event, (written, state, snapshots.find_first_texts(so_far, since))


def _build_points(measured: list[tuple[Event, Reading]]) -> list[Point]:
    ids = [event.pk for event, _ in measured if isinstance(event, RevisionInfo)]
    found = Revision.objects.defer("content").select_related("file").in_bulk(ids)
    proposals = {p.result_id: p for p in Proposal.objects.filter(result__in=ids).defer("content")}
    return [
        Point(event.created_at, reading.change, reading.growth, baseline=event)
        if isinstance(event, Baseline)
        else Point(
            event.created_at, reading.change, reading.growth, None, found[event.pk], proposals.get(event.pk)
        )
        for event, reading in measured
    ]
