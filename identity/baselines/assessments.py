"""How far a soul has drifted, and how far a change would take it. Reads only, in the owner's scope."""

from collections.abc import Mapping
from dataclasses import dataclass

from identity import drift, paths, revisions
from identity.baselines import affirming, marks, states
from identity.baselines.distances import Ruler, Side, Text
from identity.models import Baseline, Soul


@dataclass(frozen=True)
class Standing:
    """A soul against its baseline."""

    soul: Soul
    baseline: Baseline
    affirmed: states.State
    present: states.State
    values: marks.Marks
    now: drift.Drift

    @property
    def budget(self) -> float:
        return drift.BUDGETS[self.soul.evolution]

    @property
    def over_budget(self) -> bool:
        return self.now.change > self.budget

    @property
    def moved(self) -> bool:
        return self.affirmed != self.present

    @property
    def seal(self) -> str:
        return affirming.seal(self.baseline, self.present)


@dataclass(frozen=True)
class Effect:
    """What a change does to one soul."""

    standing: Standing
    after: drift.Drift
    """From the baseline."""
    step: drift.Drift
    """From the present: the change by itself."""
    values_touched: tuple[str, ...]

    @property
    def over_budget(self) -> bool:
        adds = self.step.change > 0 and self.after.change > self.standing.now.change
        return adds and self.after.change > self.standing.budget


@dataclass(frozen=True)
class Assessment:
    effects: tuple[Effect, ...]
    """On the soul that was asked about, then on the others that a change to the shared layer reaches."""
    touched: tuple[Text, ...]
    """The files that the change touches: as they were affirmed, as they are, and as they would be."""

    @property
    def flagged(self) -> bool:
        return self.over_budget or bool(self.values_touched)

    @property
    def values_touched(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value for effect in self.effects for value in effect.values_touched))

    @property
    def over_budget(self) -> bool:
        return any(effect.over_budget for effect in self.effects)


def standing(soul: Soul, ruler: Ruler | None = None) -> Standing:
    baseline = states.history(soul)[-1]
    affirmed = states.affirmed(soul, baseline)
    present, values = states.present(soul, affirmed), marks.current(soul)
    now = (ruler or Ruler()).cached(affirmed, present, values.as_affirmed)
    return Standing(soul, baseline, affirmed, present, values, now)


def assess(soul: Soul, changes: Mapping[str, str | None]) -> Assessment | None:
    """Judge new texts, by stored path, under the budget now in force. None stands for an archived file.

    There is no assessment where no text changes, or only a private one.
    """
    if all(map(paths.is_private, changes)):
        return None
    ruler = Ruler()
    stood = standing(soul, ruler)
    after = _applied(stood, changes, ruler)
    effects = [_effect(stood, after, ruler)]
    if shared := {path: text for path, text in changes.items() if paths.is_shared(path)}:
        others = Soul.objects.filter(owner_id=soul.owner_id, archived_at=None).exclude(pk=soul.pk)
        for other in others.order_by("name", "pk"):
            reached = standing(other, ruler)
            effects.append(_effect(reached, _applied(reached, shared, ruler), ruler))
    files = {file for file in (*stood.present, *after) if stood.present.get(file) != after.get(file)}
    sides = (stood.affirmed, stood.present, after)
    touched = (ruler.texts({file: side[file] for file in files & side.keys()}) for side in sides)
    return Assessment(tuple(effects), tuple(text for texts in touched for text in texts.values()))


def _effect(stood: Standing, after: Side, ruler: Ruler) -> Effect:
    total = ruler.cached(stood.affirmed, after, stood.values.as_affirmed)
    step = ruler.cached(stood.present, after, tuple(stood.values.marked))
    return Effect(stood, total, step, tuple(dict.fromkeys([*step.values_touched, *_leaving(stood, after)])))


def _leaving(stood: Standing, after: Side) -> list[str]:
    """The values that would leave the identity, however harmless the measure finds their going."""
    was, now = (
        next((entry for entry in side.values() if entry.path == paths.IDENTITY), None)
        for side in (stood.present, after)
    )
    if was is None or isinstance(now, states.Version):
        return []
    lost = set(stood.values.lost)
    return [value for value in stood.values.after(now.content if now else "").lost if value not in lost]


def _applied(stood: Standing, changes: Mapping[str, str | None], ruler: Ruler) -> Side:
    named = revisions.files_of(stood.soul).filter(key__in=[paths.key(path) for path in changes])
    known = {key: (pk, locked) for key, pk, locked in named.values_list("key", "pk", "locked")}
    leaving = {known.get(paths.key(path), (0,))[0] for path, text in changes.items() if text is None}
    gone = ruler.texts({file: stood.present[file] for file in leaving & stood.present.keys()})
    # A rename comes as one path emptied and a new one with the same text, and stays the same file.
    renamed = {text.content: (file, stood.present[file].locked) for file, text in gone.items()}
    after: dict[int, states.Version | Text] = {
        file: version for file, version in stood.present.items() if file not in leaving
    }
    for number, (path, text) in enumerate(changes.items(), start=1):
        if text is not None:
            file, locked = known.get(paths.key(path)) or renamed.pop(text, (-number, False))
            if states.counts(path, kept=locked or file in stood.affirmed):
                after[file] = Text(path, text)
    return after
