"""Start and end a soul's first meeting. It ends when its proposals are decided, or when it is skipped."""

from identity import privacy, scope
from identity.actors import Actor
from identity.drift import set_baseline, snapshots
from identity.models import Proposal, Revision, Soul
from identity.proposals import flags, review_details
from identity.transactions import Verb, lock_soul, record

Status = Proposal.Status


def begin(actor: Actor, soul: Soul) -> None:
    """Record that the agent has started the meeting, so that its next proposals go to the owner first."""
    actor.require_writer(soul)
    if soul.first_meeting and not privacy.is_meeting_under_way(soul):
        with lock_soul(soul):
            record(actor, soul, Verb.MEETING_STARTED)


def dismiss(actor: Actor, soul: Soul) -> None:
    """Skip the first meeting, if it is still open. Its pending proposals stay, as ordinary changes."""
    actor.require_writer(soul)
    with lock_soul(soul):
        if soul.first_meeting:
            record(actor, soul, Verb.MEETING_SKIPPED)
            _end_meeting(soul)


def finish_if_decided(actor: Actor, proposal: Proposal) -> None:
    """End the first meeting once all its proposals are decided.

    Call inside `lock_soul`, after `proposal` was approved, rejected or withdrawn.
    """
    if not proposal.first_meeting:
        return
    soul = proposal.soul
    # A moderator may decide the group's last proposal without being able to see the others.
    with scope.on_behalf_of(soul.owner_id):
        soul.refresh_from_db(fields=["first_meeting"])
        members = list(soul.proposals.filter(group=proposal.group).values_list("status", "result"))
        statuses = {status for status, _ in members}
        undecided = statuses.intersection(Proposal.OPEN)
        if not soul.first_meeting or undecided or statuses == {Status.WITHDRAWN}:
            return
        record(actor, soul, Verb.MEETING_FINISHED)
        _move_baseline(soul, [result for _, result in members if result])
        _end_meeting(soul)


def _move_baseline(soul: Soul, revision_ids: list[int]) -> None:
    """Make the meeting's approved revisions part of the drift baseline."""
    affirmed = snapshots.load_baseline(soul, snapshots.list_baselines(soul)[-1])
    approved = snapshots.build_snapshot(
        snapshots.list_revisions(Revision.objects.filter(pk__in=revision_ids)), affirmed
    )
    # The owner may have put a later revision in the baseline while other proposals of the meeting waited.
    newer = {
        file: version
        for file, version in approved.items()
        if file not in affirmed or affirmed[file].number < version.number
    }
    if newer:
        # The owner approved each of these texts, whoever decided last.
        owner = Actor(soul.owner)
        kept = [version.pk for version in (affirmed | newer).values()]
        set_baseline.store_baseline(soul, kept, affirmed_by=str(owner))
        record(owner, soul, Verb.BASELINE_AFFIRMED)


def _end_meeting(soul: Soul) -> None:
    soul.first_meeting = False
    soul.save(update_fields=["first_meeting"])
    for proposal in soul.proposals.filter(first_meeting=True, status=Status.PENDING):
        if preview := review_details.preview_approval(proposal):
            proposal.flagged = flags.is_flagged(soul, preview.texts)
            proposal.save(update_fields=["flagged"])
