"""The tool for a new soul's first meeting."""

from api.mcp.tools.base import Result, write_tool
from identity.actors import Actor
from identity.models import Soul
from identity.souls.first_meeting import dismiss as end_invitation
from presets import first_meeting as meeting


@write_tool(when=lambda actor, soul: soul.first_meeting)
def first_meeting(actor: Actor, soul: Soul, dismiss: bool = False) -> Result:
    """Get its brief, or `dismiss` it if unwanted."""
    if dismiss:
        end_invitation(actor, soul)
    brief = meeting.write_brief(actor, soul, over_rest=False)
    return [brief or "The first meeting is over. Propose any change as usual."]
