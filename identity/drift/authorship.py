"""Who wrote each passage of a file, and through which proposal."""

from dataclasses import dataclass

from identity.actors import Actor
from identity.drift import lineage, snapshots
from identity.files import files, roles
from identity.models import Proposal, Revision, SelfFile, Soul

# Limits on how much of a file's history is read.
MAX_REVISIONS = 2_000
MAX_CHARS = 8_000_000


@dataclass(frozen=True)
class PassageGroup:
    """Consecutive passages that the same revision added."""

    passages: list[str]
    revision: Revision
    proposal: Proposal | None
    or_earlier: bool
    """True if this is the oldest revision read, so the passages may be older."""
    since_baseline: bool


def list_measured_files(actor: Actor, soul: Soul) -> list[SelfFile]:
    """List the files that drift is measured on, in the order of their roles."""
    actor.require_owner(soul)
    present = snapshots.load_current(soul, snapshots.load_baseline(soul, snapshots.list_baselines(soul)[-1]))
    found = SelfFile.objects.in_bulk(present).values()
    return sorted(found, key=lambda file: (roles.ALL.index(file.role), file.key))


def read_passages(actor: Actor, soul: Soul, path: str) -> tuple[SelfFile, list[str]]:
    file = files.get_for_owner(actor, soul, path)
    return file, lineage.split_passages(file.content)


def group_by_revision(actor: Actor, soul: Soul, file: SelfFile, wanted: list[str]) -> list[PassageGroup]:
    """Credit each passage to the first revision that had it, so that a restore or rename gets no credit."""
    actor.require_owner(soul)
    first, oldest = _find_first_revisions(file, set(wanted))
    history = file.revisions.defer("content").filter(number__in=set(first.values()))
    by_number = {revision.number: revision for revision in history}
    approved = Proposal.objects.filter(result__in=by_number.values()).defer("content")
    proposals = {proposal.result_id: proposal for proposal in approved}
    affirmed = snapshots.load_baseline(soul, snapshots.list_baselines(soul)[-1]).get(file.pk)
    found: list[PassageGroup] = []
    for passage in wanted:
        revision = by_number[first[passage]]
        if not found or found[-1].revision != revision:
            since = affirmed is None or revision.number > affirmed.number
            or_earlier = oldest > 1 and revision.number == oldest
            found.append(PassageGroup([], revision, proposals.get(revision.pk), or_earlier, since))
        found[-1].passages.append(passage)
    return found


def _find_first_revisions(file: SelfFile, wanted: set[str]) -> tuple[dict[str, int], int]:
    """Return the number of the earliest revision with each passage, and the oldest number read."""
    history = file.revisions.filter(number__lte=file.revision).order_by("-number")[:MAX_REVISIONS]
    first: dict[str, int] = {}
    oldest, chars = file.revision, 0
    for oldest, content in history.values_list("number", "content").iterator(20):
        first |= dict.fromkeys(wanted.intersection(lineage.split_passages(content)), oldest)
        chars += len(content)
        if chars > MAX_CHARS:
            break
    return first, oldest
