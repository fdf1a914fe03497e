"""What of an owner's files and proposals is kept from moderators."""

from typing import Any

from django.db.models import Case, F, OuterRef, Q, Subquery, When

from identity.files import paths
from identity.models import AuditEntry, EarlierText, Proposal, SelfFile, Soul
from identity.models.souls import STATED_EVOLUTION
from textlib import frontmatter, markdown
from textlib.quotations import Quotations

RECENT_OBSERVATIONS = 200
"""How many are looked for in a proposal, besides those that it cites."""
RELEASED_REASON = "The owner has approved this text. The agent's reason stays private."


def match_private_paths(field: str = "key") -> Q:
    """`paths.is_private` as a filter."""
    return Q(*((f"{field}__istartswith", start) for start in paths.PRIVATE), _connector=Q.OR)


# An act has a path and no key.
PRIVATE_FILE = match_private_paths("key") | match_private_paths("path")
KEPT_FROM_MODERATORS = PRIVATE_FILE | Q(quotes_private=True) | Q(owner_only=True)
OF_HIDDEN_PROPOSAL = Q(proposal__quotes_private=True) | Q(proposal__owner_only=True)


def is_meeting_under_way(soul: Soul) -> bool:
    started = AuditEntry.objects.filter(soul=soul, verb=AuditEntry.Verb.MEETING_STARTED)
    return soul.first_meeting and started.exists()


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
    versions = [proposal, *_drop_private(proposal.earlier_texts.select_related("base"))]
    said = [text for version in versions for text in (version.content, version.reason)]
    said += [comment.text for comment in _drop_private(proposal.comments.filter(by_agent=True))]
    in_the_file = {version.base.content for version in versions if version.base}
    quotations = Quotations("\n".join(said), "\n".join(in_the_file))
    return [
        each
        for each in sorted(candidates, key=lambda each: each.pk)
        if quotations.has_part_of(each.text) or (each in cited and quotations.has_all_of(each.text))
    ]


def _drop_private(rows: Any) -> list[Any]:
    # An earlier migration's models lack the field.
    return [row for row in rows if not getattr(row, "private", False)]


def check_quotations(proposal: Proposal) -> None:
    """Call inside `lock_soul(soul)`, after a change to what the proposal says or cites."""
    proposal.quotes_private = bool(find_quoted(proposal))
    proposal.save(update_fields=["quotes_private"])


def quotes_owner(proposal: Proposal, *said: str) -> bool:
    """Whether the agent's new words repeat the owner's description or private instructions."""
    known = [proposal.base.content if proposal.base else "", proposal.content if proposal.released else ""]
    quotations = Quotations("\n".join(said), "\n".join(known))
    files = SelfFile.objects.filter(
        soul=proposal.soul, key__in=[paths.DESCRIPTION, paths.PRIVATE_INSTRUCTIONS]
    )
    for content in files.values_list("head__content", flat=True):
        body = frontmatter.parse(content).body
        without_headings = "\n".join(line for line in body.splitlines() if not markdown.parse_heading(line))
        if quotations.has_part_of(body) or quotations.has_all_of(without_headings):
            return True
    return False


def keep_for_owner(proposal: Proposal) -> None:
    """Hide the proposal from moderators until the owner approves it. It is not saved."""
    proposal.reason = proposal.own_reason
    proposal.owner_only, proposal.released = True, False
    proposal.first_approver, proposal.first_seal = None, ""


def release(proposal: Proposal) -> None:
    """Let moderators see the text alone. The reason must be in an earlier text by now. It is not saved."""
    proposal.earlier_texts.update(private=True)
    proposal.comments.update(private=True)
    proposal.reason, proposal.owner_only, proposal.released = RELEASED_REASON, False, True
    proposal.quotes_private = bool(find_quoted(proposal))


def select_own_reason() -> Case:
    """`Proposal.own_reason` as an annotation, for the owner's and the agent's lists."""
    kept = EarlierText.objects.filter(proposal=OuterRef("pk"), private=True).order_by("-pk")
    return Case(When(released=True, then=Subquery(kept.values("reason")[:1])), default=F("reason"))
