"""How a first meeting begins, and how its invitation ends: it is decided, or it is skipped."""

from identity import privacy, scope
from identity.actors import Actor
from identity.drift import set_baseline, snapshots
from identity.models import Proposal, Revision, Soul
from identity.proposals import flags, review_details
from identity.transactions import Verb, changing, record

Status = Proposal.Status


def begin(actor: Actor, soul: Soul) -> None:
    """Note that the agent has the brief, so that what it proposes next goes to the owner first."""
    actor.require_writer(soul)
    if soul.first_meeting and not privacy.is_meeting_under_way(soul):
        with changing(soul):
            record(actor, soul, Verb.MEETING_STARTED)


def dismiss(actor: Actor, soul: Soul) -> None:
    """End the invitation, if it is open. Its pending proposals stay, as ordinary changes."""
    actor.require_writer(soul)
    with changing(soul):
        if soul.first_meeting:
            record(actor, soul, Verb.MEETING_SKIPPED)
            _end_invitation(soul)


def finish_if_decided(actor: Actor, proposal: Proposal) -> None:
    """Call inside `changing(soul)`, after `proposal` was approved, rejected or withdrawn."""
    if not proposal.first_meeting:
        return
    soul = proposal.soul
    # A moderator may decide the last member without seeing the others.
    with scope.on_behalf_of(soul.owner_id):
        soul.refresh_from_db(fields=["first_meeting"])
        members = list(soul.proposals.filter(group=proposal.group).values_list("status", "result"))
        statuses = {status for status, _ in members}
        undecided = statuses.intersection(Proposal.OPEN)
        if not soul.first_meeting or undecided or statuses == {Status.WITHDRAWN}:
            return
        record(actor, soul, Verb.MEETING_FINISHED)
        _move_baseline(soul, [result for _, result in members if result])
        _end_invitation(soul)


def _move_baseline(soul: Soul, revision_ids: list[int]) -> None:
    affirmed = snapshots.affirmed(soul, snapshots.history(soul)[-1])
    approved = snapshots.state_of(snapshots.versions(Revision.objects.filter(pk__in=revision_ids)), affirmed)
    # The owner may have affirmed a later text of a file while the rest of the meeting waited.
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


def _end_invitation(soul: Soul) -> None:
    soul.first_meeting = False
    soul.save(update_fields=["first_meeting"])
    for proposal in soul.proposals.filter(first_meeting=True, status=Status.PENDING):
        if offer := review_details.offer(proposal):
            proposal.flagged = flags.raised(soul, offer.texts)
            proposal.save(update_fields=["flagged"])
