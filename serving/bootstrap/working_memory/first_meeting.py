"""The part of working memory that invites a new soul's agent to its first meeting."""

from identity.actors import Actor
from identity.models import Proposal, Soul
from serving.interfaces import Interface

INVITATION = (
    "## First meeting\n\n"
    "Your files are still stock text. The owner's task always comes first. When it is done, or if there is "
    "none, offer once to ask a few questions, so that you can set your goals and propose files that fit this "
    "job. Do not offer it where no person is present, or in a group chat. If they agree, get the brief: "
    "call {brief}. If they want none, call {dismiss}.\n"
)


def format_part(actor: Actor, soul: Soul, interface: Interface) -> str:
    if not (soul.first_meeting and interface.lets_write(actor)):
        return ""
    if soul.proposals.filter(first_meeting=True, status=Proposal.Status.PENDING).exists():
        return ""
    return INVITATION.format(
        brief=interface.choose("`GET first-meeting`", "`first_meeting`"),
        dismiss=interface.choose("`POST first-meeting/dismiss`", "it with `dismiss`"),
    )
