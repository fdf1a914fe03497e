"""Asking the agent for the drafts that no route has written."""

from identity.actors import Actor
from identity.models import Soul
from memory.relationship import facets


def part(actor: Actor, soul: Soul) -> str:
    if not (due := facets.for_the_agent(actor, soul)):
        return ""
    names = ", ".join(f"`{facet.kind}`" for facet in due)
    return (
        f"## Drafts that are due\n\nWhen the owner's own work allows, draft: {names}. "
        f"Call `relationship_brief`, then `draft_relationship`; over REST, `GET relationship/{due[0].kind}`, "
        f"then `POST relationship/{due[0].kind}/drafts`. A person decides.\n"
    )
