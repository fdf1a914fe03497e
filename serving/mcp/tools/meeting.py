"""The tool for a new soul's first meeting."""

from typing import Annotated

from identity.actors import Actor
from identity.first_meeting import dismiss as end_invitation
from identity.models import Soul
from presets import meeting
from serving.mcp.tools.base import Result, about, writing


@writing(repeatable=True)
def first_meeting(
    actor: Actor, soul: Soul, dismiss: Annotated[bool, about("The owner wants no meeting.")] = False
) -> Result:
    """Get the brief for the first meeting that your bootstrap invites."""
    if dismiss:
        end_invitation(actor, soul)
    return [meeting.write_brief(actor, soul) or "The first meeting is over. Propose any change as usual."]
