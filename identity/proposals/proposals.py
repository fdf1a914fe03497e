"""Submit, revise and withdraw proposals. `reviews` approves or rejects them."""

from collections.abc import Collection

from django.db.models import QuerySet

from identity import limits, masking, privacy, scope
from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Conflict, Forbidden, Invalid, NotFound, Stale
from identity.files import files, goals_file, paths, revisions, roles
from identity.models import Evidence, Proposal, SelfFile, Soul
from identity.proposals import flags, lifecycle
from identity.proposals.second_opinion import requests as opinion_requests
from identity.souls import first_meeting
from identity.transactions import Verb, lock_soul

Status = Proposal.Status


def list_proposals(actor: Actor, soul: Soul) -> QuerySet[Proposal]:
    actor.require_reader(soul)
    return soul.proposals.order_by("-pk")


def get(actor: Actor, soul: Soul, proposal_id: int) -> Proposal:
    if proposal := list_proposals(actor, soul).filter(pk=proposal_id).first():
        return proposal
    raise NotFound(f"There is no proposal {proposal_id}. List the proposals to see their ids.")


def propose(
    actor: Actor,
    soul: Soul,
    path: str,
    content: str,
    base_revision: int | None,
    reason: str,
    observations: Collection[int] = (),
    *,
    meeting: bool = False,
) -> Proposal:
    """Submit a proposal. `proposal_groups` sets `meeting` if the proposal is part of a first meeting."""
    actor.require_writer(soul)
    limits.validate_file(content)
    limits.validate_text(reason, "A proposal's reason", limits.MAX_NOTE_BYTES)
    flagged = flags.is_flagged(soul, {roles.canonicalize(path): content}, meeting=meeting)
    with lock_soul(soul):
        file = _get_proposable_file(actor, soul, path, content)
        content, reason = _mask_secrets(actor, soul, file, content, reason)
        proposal = Proposal(
            owner_id=soul.owner_id,
            soul=soul,
            path=file.path,
            key=file.key,
            content=content,
            reason=reason,
            shared=paths.is_shared(file.path),
            first_meeting=meeting,
        )
        _rebase(proposal, file, base_revision, flagged)
        # An agent may send the meeting's files one by one, though its instructions ask for a group.
        proposal.owner_only = meeting or (
            not actor.is_person
            and (privacy.is_meeting_under_way(soul) or privacy.quotes_owner(proposal, content, reason))
        )
        lifecycle.submit(actor, proposal)
        _cite_observations(proposal, set(observations))
    tokens.record_sent(actor, "a proposal")
    return proposal


def revise(
    actor: Actor,
    soul: Soul,
    proposal_id: int,
    content: str,
    base_revision: int | None,
    reason: str = "",
    observations: Collection[int] = (),
) -> Proposal:
    """Replace the text of an open proposal. A new reason replaces the old one; observations are added."""
    actor.require_writer(soul)
    limits.validate_file(content)
    limits.validate_text(reason, "A proposal's reason", limits.MAX_NOTE_BYTES, required=False)
    with scope.owner(soul.owner_id):
        proposal = _get_revisable(actor, soul, proposal_id)
        flagged = flags.is_flagged(soul, {proposal.path: content}, meeting=proposal.is_meeting_open)
    with lock_soul(soul):
        proposal = _get_revisable(actor, soul, proposal_id)
        file = _get_proposable_file(actor, soul, proposal.path, content)
        content, reason = _mask_secrets(actor, soul, file, content, reason)
        if proposal.earlier_texts.count() >= limits.MAX_PROPOSAL_REVISIONS:
            raise Conflict(
                f"A proposal may be revised {limits.MAX_PROPOSAL_REVISIONS} times. "
                "Withdraw it and send another.",
                code="too_many_revisions",
            )
        lifecycle.replace_text(actor, proposal, content)
        _rebase(proposal, file, base_revision, flagged)
        if proposal.released or (not actor.is_person and privacy.quotes_owner(proposal, content, reason)):
            privacy.keep_for_owner(proposal)
        proposal.reason = proposal.own_reason = reason if reason.strip() else proposal.reason
        lifecycle.reopen(proposal)
        proposal.note, proposal.edited = "", False
        proposal.save()
        _cite_observations(proposal, set(observations))
        lifecycle.log(actor, proposal, Verb.PROPOSAL_REVISED)
        opinion_requests.request_for_proposal(proposal)
    return proposal


def _get_revisable(actor: Actor, soul: Soul, proposal_id: int) -> Proposal:
    proposal = _get_changeable(actor, soul, proposal_id)
    if actor.is_person and not proposal.by_person:
        raise Forbidden("This proposal is the agent's. Approve it with your edits, or ask in a comment.")
    if not proposal.is_text:
        raise Invalid("Only a text can be revised. Withdraw this proposal, and ask again.")
    require_open(proposal)
    return proposal


def _get_changeable(actor: Actor, soul: Soul, proposal_id: int) -> Proposal:
    proposal = get(actor, soul, proposal_id)
    if proposal.by_person and not actor.is_person:
        raise Forbidden("A person made this proposal, so only they can change it. Send one of your own.")
    return proposal


def _get_proposable_file(actor: Actor, soul: Soul, path: str, content: str) -> SelfFile:
    file = revisions.get_or_build_file(soul, path)
    if not actor.is_person:
        revisions.require_proposable(soul, file)
    if file.role is roles.GOALS:
        goals_file.parse(content)
    return file


def _mask_secrets(actor: Actor, soul: Soul, file: SelfFile, content: str, reason: str) -> tuple[str, str]:
    if actor.is_person:
        return content, reason
    return files.mask_secrets(soul, file, content), masking.mask(soul, reason)


def _rebase(proposal: Proposal, file: SelfFile, base_revision: int | None, flagged: bool) -> None:
    """Set the proposal's base and flag. `flagged` was measured before the lock, on the text as sent."""
    proposal.base = None
    if base_revision and file.live_revision:
        proposal.base = file.revisions.filter(number=base_revision).first()
    if proposal.base is None:
        files.require_current(file, base_revision)
    merged = lifecycle.merge_with_file(proposal, file)
    if merged is None:
        raise Stale(
            f"This passage has changed since revision {base_revision}. "
            f"Read the file again, and propose against revision {file.revision}."
        )
    if file.live_revision and merged == file.content:
        raise Invalid(
            "The file already says this. Send its whole text with your change in it.", code="no_change"
        )
    if merged != proposal.content:
        flagged = flags.is_flagged(proposal.soul, {file.path: merged}, meeting=proposal.is_meeting_open)
    proposal.flagged = flagged


def _cite_observations(proposal: Proposal, ids: set[int]) -> None:
    found = set(proposal.soul.observations.filter(pk__in=ids).values_list("pk", flat=True))
    if missing := ids - found:
        raise Invalid(
            f"There is no observation {min(missing)}. Record it first, and cite the id that you get."
        )
    cited = (
        Evidence(owner_id=proposal.owner_id, proposal=proposal, observation_id=pk) for pk in sorted(found)
    )
    Evidence.objects.bulk_create(cited, ignore_conflicts=True)
    privacy.check_quotations(proposal)


def withdraw(actor: Actor, soul: Soul, proposal_id: int) -> Proposal:
    actor.require_writer(soul)
    with lock_soul(soul):
        proposal = _get_changeable(actor, soul, proposal_id)
        require_open(proposal)
        lifecycle.close(actor, proposal, Status.WITHDRAWN)
        first_meeting.finish_if_decided(actor, proposal)
    return proposal


def require_pending(proposal: Proposal) -> None:
    if proposal.in_conflict:
        raise Conflict(
            "The file has changed where this proposal changes it, so it can no longer apply as it is."
        )
    require_open(proposal)


def require_open(proposal: Proposal) -> None:
    if not proposal.is_open:
        raise Conflict(f"This proposal is already {proposal.status}.", code="already_decided")
