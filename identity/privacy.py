"""What of an owner's files and proposals is kept from moderators."""

from typing import Any

from django.db.models import Q

from identity import frontmatter, paths
from identity.models import Proposal
from identity.models.souls import STATED_EVOLUTION
from identity.quotations import Quotations

RECENT_OBSERVATIONS = 200
"""How many are looked for in a proposal, besides those that it cites."""


def match_private_paths(field: str = "key") -> Q:
    """`paths.is_private` as a filter."""
    return Q(*((f"{field}__istartswith", start) for start in paths.PRIVATE), _connector=Q.OR)


# An act has a path and no key.
PRIVATE_FILE = match_private_paths("key") | match_private_paths("path")
KEPT_FROM_MODERATORS = PRIVATE_FILE | Q(quotes_private=True)


def abridge_derivation(content: str) -> str:
    """The record quotes the owner's description. A moderator gets the one line that has an effect."""
    stated = STATED_EVOLUTION.search(frontmatter.parse(content).head)
    return f"evolution: {stated[2]}\n" if stated else ""


def find_quoted(proposal: Any) -> list[Any]:
    """The unshared observations that a proposal repeats in its texts, reasons or the agent's comments.

    It takes a migration's model too.
    """
    unshared = proposal.soul.observations.filter(shared=False)
    cited = list(proposal.observations.filter(shared=False))
    candidates = {*cited, *unshared.order_by("-pk")[:RECENT_OBSERVATIONS]}
    if not candidates:
        return []
    versions = [proposal, *proposal.earlier_texts.select_related("base")]
    said = [text for version in versions for text in (version.content, version.reason)]
    said += proposal.comments.filter(by_agent=True).values_list("text", flat=True)
    in_the_file = {version.base.content for version in versions if version.base}
    quotations = Quotations("\n".join(said), "\n".join(in_the_file))
    return [
        each
        for each in sorted(candidates, key=lambda each: each.pk)
        if quotations.has_part_of(each.text) or (each in cited and quotations.has_all_of(each.text))
    ]


def check_quotations(proposal: Proposal) -> None:
    """Call inside `changing(soul)`, after a change to what the proposal says or cites."""
    proposal.quotes_private = bool(find_quoted(proposal))
    proposal.save(update_fields=["quotes_private"])
