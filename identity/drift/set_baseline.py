"""Create, affirm and copy a soul's baselines."""

from collections.abc import Mapping

from identity.actors import Actor
from identity.drift import core_values, snapshots
from identity.errors import Stale
from identity.files import paths, revisions
from identity.models import Baseline, BaselineFile, Revision, Soul
from identity.transactions import Verb, lock_soul, record
from textlib import digests


def create_first_baseline(soul: Soul) -> None:
    """Make a new soul's current files its first baseline. Call it again if more files are added."""
    soul.baselines.all().delete()
    _insert(soul, [version.pk for version in snapshots.load_current(soul, {}).values()])


def compute_seal(baseline: Baseline, present: snapshots.Snapshot) -> str:
    """Hash the baseline and revisions that a page showed, to detect a change before the owner affirms."""
    return digests.hash_values(baseline.pk, sorted(present.items()))


def affirm(actor: Actor, soul: Soul, shown: str) -> Baseline:
    """Make the current files the baseline, if `shown` is still their seal."""
    actor.require_owner(soul)
    with lock_soul(soul):
        baseline = snapshots.list_baselines(soul)[-1]
        present = snapshots.load_current(soul, snapshots.load_baseline(soul, baseline))
        if compute_seal(baseline, present) != shown:
            raise Stale(
                f"{soul.name} changed while you were reading. Nothing was confirmed. Read it once more."
            )
        record(actor, soul, Verb.BASELINE_AFFIRMED)
        protected = snapshots.build_snapshot(present.values(), {})
        return store_baseline(soul, [version.pk for version in protected.values()], affirmed_by=str(actor))


def copy_baselines(soul: Soul, twin: Soul, clones: Mapping[int, Revision]) -> None:
    """Give a copy its original's baselines and core values. `clones` maps old revision ids to the copies."""
    for baseline in snapshots.list_baselines(soul):
        old = [version.pk for version in snapshots.load_baseline(soul, baseline).values()]
        new = [clones[pk].pk if pk in clones else pk for pk in old]
        _insert(twin, new, affirmed_by=baseline.affirmed_by, created_at=baseline.created_at)
    twin_files = dict(revisions.list_all_files(twin).values_list("path", "pk"))
    core_values.store_marks(
        twin, {twin_files[each.path]: each for each in core_values.get_marks(soul).values()}
    )


def store_baseline(soul: Soul, revision_ids: list[int], **fields: object) -> Baseline:
    """Store a baseline, and reset its core values to their current wording. Hold the soul's lock."""
    affirmed = set(revision_ids)
    heads = snapshots.load_current(soul, {})
    settled = {
        file: each.as_affirmed()
        for file, each in core_values.get_marks(soul).items()
        if not paths.is_private(each.path) and (file not in heads or heads[file].pk in affirmed)
        if each != each.as_affirmed()
    }
    core_values.store_marks(soul, settled)
    return _insert(soul, revision_ids, **fields)


def _insert(soul: Soul, revision_ids: list[int], **fields: object) -> Baseline:
    baseline = soul.baselines.create(owner_id=soul.owner_id, **fields)
    BaselineFile.objects.bulk_create(
        BaselineFile(owner_id=soul.owner_id, baseline=baseline, revision_id=pk) for pk in revision_ids
    )
    return baseline
