"""The tools for drafting the portrait, the user model and the persona."""

from typing import Annotated, Any, Literal

from api.mcp.tools.base import Result, describe_array, read_tool, write_tool
from api.rest.relationship import JudgedDraft
from identity.actors import Actor
from identity.models import Soul
from memory.relationship import briefs, drafts

Kind = Literal["portrait", "user-model", "persona"]


@read_tool()
def relationship_brief(actor: Actor, soul: Soul, kind: Kind) -> Result:
    """Get the task for `draft_relationship`."""
    return briefs.build_for_agent(actor, soul, kind)


@write_tool()
def draft_relationship(
    actor: Actor, soul: Soul, kind: Kind, claims: Annotated[Any, describe_array({"type": "object"})]
) -> Result:
    """Submit all claims, in the brief's form."""
    return dict(JudgedDraft(drafts.submit(actor, soul, kind, claims)).data)


TOOLS = (relationship_brief, draft_relationship)
