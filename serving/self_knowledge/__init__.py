"""What the agent can truthfully say about how it works."""

from collections.abc import Iterable
from typing import Any

from django.template.loader import render_to_string

from identity.actors import Actor
from identity.models import Soul
from serving.self_knowledge import live, statements

SKILL_NAME = "soulkeep-self-knowledge"


def describe(actor: Actor, soul: Soul, tools: Iterable[str]) -> dict[str, Any]:
    """`tools` are the names of those on offer, one of which calls this."""
    actor.require_reader(soul)
    written = statements.written()
    every = [*statements.of_tier("design"), *live.facts(actor, soul, tools), *statements.of_tier("uncertain")]
    return {
        "tiers": written["tiers"],
        "rules": written["rules"],
        "statements": [{name: part for name, part in vars(each).items() if part} for each in every],
    }


def skill() -> str:
    """A portable SKILL.md. It is the same for every soul, and holds no live fact."""
    context = {**statements.written(), "name": SKILL_NAME}
    return render_to_string("self_knowledge/SKILL.md", context).rstrip() + "\n"
