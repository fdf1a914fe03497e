"""Measure a soul's drift, and the drift that a change would cause. Read-only; call in the owner's scope."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from identity import scope
from identity.drift import (
    core_values,
    default_core_values,
    measurement,
    set_baseline,
    snapshots,
    value_changes,
)
from identity.drift.distances import DriftCalculator
from identity.drift.file_core_values import FileMarks, list_passages
from identity.drift.measurement import FileText, TextChange
from identity.files import paths, revisions, roles
from identity.models import Baseline, Opinion, SelfFile, Soul
from identity.proposals.second_opinion import negations
from identity.proposals.second_opinion.prompt import Objection
from textlib import blocks


@dataclass(frozen=True)
class DriftStatus:
    """A soul's current files compared with its baseline."""

    soul: Soul
    baseline: Baseline
    affirmed: snapshots.Snapshot
    first_texts: snapshots.Snapshot
    """The first guarded text of each protected file that the baseline lacks."""
    present: snapshots.Snapshot
    marks: dict[int, FileMarks]
    now: measurement.Drift
    calculator: DriftCalculator = field(compare=False)

    @property
    def budget(self) -> float:
        return measurement.BUDGETS[self.soul.evolution]

    @property
    def over_budget(self) -> bool:
        return self.now.change > self.budget

    @property
    def additions_due(self) -> bool:
        """Whether enough was added that the owner is asked to read it."""
        return len(self.now.added) >= measurement.ADDITION_THRESHOLDS[self.soul.evolution]

    @property
    def moved(self) -> bool:
        return self.affirmed != self.present

    @property
    def seal(self) -> str:
        return set_baseline.compute_seal(self.baseline, self.present)

    @property
    def has_lost_values(self) -> bool:
        return any(each.lost and not paths.is_private(each.path) for each in self.marks.values())

    @cached_property
    def values_changed(self) -> list[TextChange]:
        """The core values that differ from their affirmed or first approved wording."""
        guarded = self.affirmed | self.first_texts
        edited = {file: was for file, was in guarded.items() if self.present.get(file) != was}
        before = self.calculator.load_texts(edited)
        after = self.calculator.load_texts(
            {file: self.present[file] for file in edited.keys() & self.present.keys()}
        )
        marked = {file: _list_earlier_values(text, self.marks.get(file)) for file, text in before.items()}
        return value_changes.compare(before, after, marked)


def _list_earlier_values(text: FileText, marks: FileMarks | None) -> list[str]:
    if marks is None:
        return default_core_values.list_default_values(text.content, text.path)
    wordings = {blocks.normalise_text(wording) for pair in marks.marked.items() for wording in pair}
    return [passage for passage in list_passages(text.content) if blocks.normalise_text(passage) in wordings]


@dataclass(frozen=True)
class Effect:
    """What a change does to one soul."""

    standing: DriftStatus
    after: measurement.Drift
    """The drift from the baseline once the change is applied."""
    values: tuple[TextChange, ...]
    """The core values that the change alters."""

    @property
    def over_budget(self) -> bool:
        return self.after.change > max(self.standing.now.change, self.standing.budget)


@dataclass(frozen=True)
class Assessment:
    """The effects of a change. It can quote private files: `visibility` says what a moderator may see."""

    effects: tuple[Effect, ...]
    """The effect on the assessed soul, then on the owner's other souls if a shared file changes."""
    step: measurement.Drift
    """The change by itself, within the files that it touches."""
    paths: tuple[str, ...]
    objections: tuple[Objection, ...] = ()
    """An LLM's objections, and one for each sentence that is a core value with its negation dropped."""

    @property
    def flagged(self) -> bool:
        return self.over_budget or bool(self.values or self.objections)

    @property
    def cause(self) -> str:
        """Why the change is flagged, worded to follow "This change"."""
        causes = {
            "changes a core value": self.values,
            "may go against a core value": self.objections and not self.values,
            "goes over the limit on change": self.over_budget,
        }
        return " and ".join(words for words, holds in causes.items() if holds)

    @property
    def values(self) -> tuple[TextChange, ...]:
        return tuple(dict.fromkeys(shift for effect in self.effects for shift in effect.values))

    @property
    def values_touched(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(shift.before for shift in self.values))

    @property
    def over_budget(self) -> bool:
        return any(effect.over_budget for effect in self.effects)


def get_status(soul: Soul, calculator: DriftCalculator | None = None) -> DriftStatus:
    calculator = calculator or DriftCalculator(soul)
    baseline = snapshots.list_baselines(soul)[-1]
    affirmed = snapshots.load_baseline(soul, baseline)
    present = snapshots.load_current(soul, affirmed)
    first_texts = snapshots.load_first_texts(baseline, affirmed, present)
    now = calculator.measure_cached(affirmed, present, first_texts)
    return DriftStatus(
        soul, baseline, affirmed, first_texts, present, core_values.get_marks(soul), now, calculator
    )


@dataclass(frozen=True)
class _Edits:
    """Texts before and after a change, by file id. A new file gets a negative id."""

    before: dict[int, FileText]
    after: dict[int, FileText]
    locked: set[int]


def assess(soul: Soul, changes: Mapping[str, str | None]) -> Assessment | None:
    """Assess new texts, keyed by stored path, against the current budget. A text of None archives the file.

    Return None if no text changes, or only private texts that hold no rules or core values.
    """
    if all(map(paths.is_private, changes)) and not _has_private_rules(soul, changes):
        return None
    calculator, edits = DriftCalculator(soul), _read_edits(soul, changes)
    effects = [_find_effect(get_status(soul, calculator), edits)]
    if shared := {path: text for path, text in changes.items() if paths.is_shared(path)}:
        others = Soul.objects.filter(owner_id=soul.owner_id, archived_at=None).exclude(pk=soul.pk)
        shared_edits = _read_edits(soul, shared)
        effects += [
            _find_effect(get_status(other, calculator), shared_edits)
            for other in others.order_by("name", "pk")
        ]
    step = measurement.measure(edits.before, edits.after)
    marks = (each for effect in effects for each in effect.standing.marks.values())
    reversals = negations.find(step.shifts, marks, changes)
    return Assessment(
        tuple(effects), step, tuple(changes), (*reversals, *_find_objections(soul, step.shifts))
    )


def _has_private_rules(soul: Soul, changes: Mapping[str, str | None]) -> bool:
    if any(roles.get_role(path) is roles.PRIVATE_INSTRUCTIONS for path in changes):
        return True
    keys = {paths.make_key(path) for path in changes}
    return bool(keys) and any(
        each.held and paths.make_key(each.path) in keys for each in core_values.get_marks(soul).values()
    )


def _read_edits(soul: Soul, changes: Mapping[str, str | None]) -> _Edits:
    texts = {paths.make_key(path): text for path, text in changes.items()}
    known = {
        file.key: file for file in revisions.list_all_files(soul).filter(key__in=texts).select_related("head")
    }
    live = [file for file in known.values() if file.live_revision]
    # A rename arrives as an archived path and a new path with the same text. The file keeps its id.
    leaving = {file.content: file for file in live if texts[file.key] is None}
    edits = _Edits({file.pk: FileText(file.path, file.content) for file in live}, {}, set())
    for number, (path, text) in enumerate(changes.items(), start=1):
        if text is not None:
            file = known.get(paths.make_key(path)) or leaving.pop(text, None) or SelfFile(pk=-number)
            edits.after[file.pk] = FileText(path, text)
            if file.locked:
                edits.locked.add(file.pk)
    return edits


def _find_effect(status: DriftStatus, edits: _Edits) -> Effect:
    after: dict[int, snapshots.RevisionInfo | FileText] = {
        file: version for file, version in status.present.items() if file not in edits.before
    }
    for file, text in edits.after.items():
        if snapshots.is_measured(text.path, kept=file in edits.locked or file in status.affirmed):
            after[file] = text
    total = status.calculator.measure_cached(status.affirmed, after, status.first_texts)
    marked = {file: each.held for file, each in status.marks.items()}
    return Effect(status, total, tuple(value_changes.compare(edits.before, edits.after, marked)))


def _find_objections(soul: Soul, shifts: Sequence[TextChange]) -> tuple[Objection, ...]:
    """Match objections by their quoted sentence, so that resending it in another proposal keeps the flag."""
    if not shifts:
        return ()
    # A flag must not depend on who asks. `for_moderator` decides later what a moderator is shown.
    with scope.on_behalf_of(soul.owner_id):
        opinions = Opinion.objects.filter(soul=soul).exclude(proposal=None).exclude(objections=[])
        stored = list(opinions.order_by("pk").values_list("objections", flat=True))
    distinct = dict.fromkeys(Objection(**fields) for listed in stored for fields in listed)
    return tuple(objection for objection in distinct if objection.applies_to(shifts))
