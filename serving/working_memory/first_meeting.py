"""Inviting a new soul's agent to its first meeting."""

from identity.actors import Actor
from identity.models import Proposal, Soul

INVITATION = (
    "## First meeting\n\n"
    "Your files are still stock text. The owner's task always comes first. When it is done, or if there is "
    "none, offer once to ask a few questions, so that you can set your goals and propose files that fit this "
    "job. Do not offer it where no person is present, or in a group chat. If they agree, get the brief: call "
    "`first_meeting`, or `GET first-meeting`. If they want none, call it with `dismiss`, or "
    "`POST first-meeting/dismiss`.\n"
)


def part(actor: Actor, soul: Soul) -> str:
    if not soul.first_meeting or (actor.token and actor.token.read_only):
        return ""
    waiting = soul.proposals.filter(first_meeting=True, status=Proposal.Status.PENDING)
    return "" if waiting.exists() else INVITATION
