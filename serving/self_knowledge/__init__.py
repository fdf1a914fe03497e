"""True statements about how Soulkeep works, for an agent to give about itself."""

from collections.abc import Iterable
from typing import Any

from django.template.loader import render_to_string

from identity.actors import Actor
from identity.models import Soul
from serving.self_knowledge import live, statements

SKILL_NAME = "soulkeep-self-knowledge"


def describe(actor: Actor, soul: Soul, tools: Iterable[str]) -> dict[str, Any]:
    """Return all the statements. The caller passes the MCP tools' names, since `api` is a higher layer."""
    actor.require_reader(soul)
    written = statements.load()
    every = [
        *statements.list_by_tier("design"),
        *live.list_facts(actor, soul, tools),
        *statements.list_by_tier("uncertain"),
    ]
    return {
        "tiers": written["tiers"],
        "rules": written["rules"],
        "statements": [{name: part for name, part in vars(each).items() if part} for each in every],
    }


def render_skill() -> str:
    """Render a portable SKILL.md. It is the same for every soul, and holds no live fact."""
    context = {**statements.load(), "name": SKILL_NAME}
    return render_to_string("self_knowledge/SKILL.md", context).rstrip() + "\n"
