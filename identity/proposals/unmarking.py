"""Turn the owner's unmarking of a core value into a proposal where the policy needs a moderator."""

from django.utils.text import Truncator

from identity.actors import Actor
from identity.errors import Proposed
from identity.files import change_sets, paths
from identity.models import Proposal, SelfFile, Soul
from identity.proposals import lifecycle, policies

UNMARK = Proposal.Act.UNMARK
MAX_QUOTED_CHARS = 200


def propose_if_needed(actor: Actor, soul: Soul, file: SelfFile, value: str) -> None:
    """Return if the owner may unmark `value` alone, or else raise `Proposed`. Call inside `lock_soul`."""
    if not policies.needs_moderator(soul, [file.path]):
        return
    proposal = soul.proposals.filter(
        status=Proposal.Status.PENDING, act=UNMARK, path=file.path, content=value
    ).first()
    if proposal is None:
        quoted = Truncator(value).chars(MAX_QUOTED_CHARS)
        proposal = Proposal(
            owner_id=soul.owner_id,
            soul=soul,
            act=UNMARK,
            path=file.path,
            content=value,
            reason=f"The owner wants “{quoted}” to stop being a core value.",
            shared=paths.is_shared(file.path),
            # The owner has just asked for this, so where their approval is needed too, it is given.
            first_approver=actor.user,
            first_seal=change_sets.ChangeSet(UNMARK).seal,
        )
        lifecycle.submit(actor, proposal)
    raise Proposed(proposal.pk)
