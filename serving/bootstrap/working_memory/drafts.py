"""The part of working memory that asks the agent for the due drafts that no LLM has written."""

from identity.actors import Actor
from identity.models import Soul
from memory.relationship import schedule
from serving.interfaces import Interface


def format_part(actor: Actor, soul: Soul, interface: Interface = Interface.REST) -> str:
    due = schedule.list_due_for_agent(actor, soul) if interface.lets_write(actor) else []
    if not due:
        return ""
    names = ", ".join(f"`{facet.kind}`" for facet in due)
    steps = interface.choose(
        f"`GET relationship/{due[0].kind}`, then `POST relationship/{due[0].kind}/drafts`",
        "`relationship_brief`, then `draft_relationship`",
    )
    return (
        f"## Drafts that are due\n\nWhen the owner's own work allows, draft: {names}. "
        f"Call {steps}. A person decides.\n"
    )
