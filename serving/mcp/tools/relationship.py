"""The tools for drafting the portrait, the user model and the persona."""

from typing import Annotated, Any, Literal

from identity.actors import Actor
from identity.models import Soul
from memory.models import Citation
from memory.relationship import briefs, drafts
from serving.api.relationship import JudgedDraft
from serving.mcp.tools.base import Result, listed_as, reading, writing

Kind = Literal["portrait", "user-model", "persona"]

_STRING = {"type": "string"}
_CITED = {
    "type": "object",
    "properties": {
        "id": _STRING,
        "quote": _STRING,
        "grade": {**_STRING, "enum": Citation.Grade.values},
        "strength": {**_STRING, "enum": Citation.Strength.values},
    },
    "required": ["id"],
}
_CLAIM = {
    "type": "object",
    "properties": {
        "text": _STRING,
        "evidence": {"type": "array", "items": _CITED},
        "section": _STRING,
        "replaces": _STRING,
    },
    "required": ["text", "evidence"],
}


@reading()
def relationship_brief(actor: Actor, soul: Soul, kind: Kind) -> Result:
    """Get the task and the evidence for `draft_relationship`. The portrait says who your owner is, the user
    model how they work with you, and the persona how you are to behave.
    """
    return briefs.for_agent(actor, soul, kind)


@writing()
def draft_relationship(
    actor: Actor, soul: Soul, kind: Kind, claims: Annotated[Any, listed_as(_CLAIM)]
) -> Result:
    """Submit claims as `relationship_brief` describes. Those that pass a critic become a proposal.

    To mend one that is `dropped`, send the whole list again. An empty list says that there is nothing to add.
    """
    return dict(JudgedDraft(drafts.submit(actor, soul, kind, claims)).data)


TOOLS = (relationship_brief, draft_relationship)
