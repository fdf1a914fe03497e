from typing import Any

from django import template

from identity.actors import Actor
from identity.models import Proposal, User
from memory.relationship import kinds, status

register = template.Library()


@register.inclusion_tag("relationship/verdict.html")
def critique(proposal: Proposal, user: User) -> dict[str, Any]:
    """Show the critic's results for a portrait, user model or persona proposal that no person wrote."""
    kind = kinds.find_by_path(proposal.path)
    if kind is None or proposal.by_person:
        return {}
    return {"kind": kind, "soul": proposal.soul, "critique": status.find_critique(Actor(user), proposal.pk)}
