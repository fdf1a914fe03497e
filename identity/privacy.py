"""Decide which of an owner's files and proposals are hidden from moderators."""

from typing import Any

from django.db.models import Case, F, OuterRef, Q, Subquery, When

from identity.files import paths
from identity.models import AuditEntry, EarlierText, Proposal, SelfFile, Soul
from identity.models.souls import STATED_EVOLUTION
from textlib import frontmatter, markdown
from textlib.quotations import Quotations

MAX_RECENT_OBSERVATIONS = 200
"""How many recent observations a proposal is searched for, besides those that it cites."""
RELEASED_REASON = "The owner has approved this text. The agent's reason stays private."


def match_private_paths(field: str = "key") -> Q:
    """Build the query filter that corresponds to `paths.is_private`."""
    return Q(*((f"{field}__istartswith", start) for start in paths.PRIVATE), _connector=Q.OR)


# A proposal that is not a text change has a path and no key.
PRIVATE_FILE = match_private_paths("key") | match_private_paths("path")
HIDDEN_FROM_MODERATORS = PRIVATE_FILE | Q(quotes_private=True) | Q(owner_only=True)
OF_HIDDEN_PROPOSAL = Q(proposal__quotes_private=True) | Q(proposal__owner_only=True)


def is_meeting_under_way(soul: Soul) -> bool:
    started = AuditEntry.objects.filter(soul=soul, verb=AuditEntry.Verb.MEETING_STARTED)
    return soul.first_meeting and started.exists()


def abridge_derivation(content: str) -> str:
    """Keep only the derivation record's `evolution` line, since the rest quotes the owner's description."""
    stated = STATED_EVOLUTION.search(frontmatter.parse(content).head)
    return f"evolution: {stated[2]}\n" if stated else ""


def find_quoted(proposal: Any) -> list[Any]:
    """Find the unshared observations that a proposal repeats in its texts, reasons or the agent's comments.

    A migration calls this with its historical model.
    """
    unshared = proposal.soul.observations.filter(shared=False)
    cited = list(proposal.observations.filter(shared=False))
    candidates = {*cited, *unshared.order_by("-pk")[:MAX_RECENT_OBSERVATIONS]}
    if not candidates:
        return []
    versions = [proposal, *_drop_private(proposal.earlier_texts.select_related("base"))]
    texts = [text for version in versions for text in (version.content, version.reason)]
    texts += [comment.text for comment in _drop_private(proposal.comments.filter(by_agent=True))]
    in_the_file = {version.base.content for version in versions if version.base}
    quotations = Quotations("\n".join(texts), "\n".join(in_the_file))
    return [
        observation
        for observation in sorted(candidates, key=lambda observation: observation.pk)
        if quotations.has_part_of(observation.text)
        or (observation in cited and quotations.has_all_of(observation.text))
    ]


def _drop_private(rows: Any) -> list[Any]:
    # An earlier migration's models lack the field.
    return [row for row in rows if not getattr(row, "private", False)]


def check_quotations(proposal: Proposal) -> None:
    """Call inside `lock_soul(soul)`, after a change to what the proposal says or cites."""
    proposal.quotes_private = bool(find_quoted(proposal))
    proposal.save(update_fields=["quotes_private"])


def quotes_owner(proposal: Proposal, *texts: str) -> bool:
    """Tell whether the agent's new words repeat the owner's description or private instructions."""
    known = [proposal.base.content if proposal.base else "", proposal.content if proposal.released else ""]
    quotations = Quotations("\n".join(texts), "\n".join(known))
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
    """Hide the proposal from moderators until the owner approves it. The caller saves the proposal."""
    proposal.reason = proposal.own_reason
    proposal.owner_only, proposal.released = True, False
    proposal.first_approver, proposal.first_seal = None, ""


def release(proposal: Proposal) -> None:
    """Show moderators the text, but not the reason. The caller saves the proposal.

    The reason is overwritten, so it must have been copied to an `EarlierText`.
    """
    proposal.earlier_texts.update(private=True)
    proposal.comments.update(private=True)
    proposal.reason, proposal.owner_only, proposal.released = RELEASED_REASON, False, True
    proposal.quotes_private = bool(find_quoted(proposal))


def select_own_reason() -> Case:
    """Build `Proposal.own_reason` as an annotation, for the owner's and the agent's lists."""
    kept = EarlierText.objects.filter(proposal=OuterRef("pk"), private=True).order_by("-pk")
    return Case(When(released=True, then=Subquery(kept.values("reason")[:1])), default=F("reason"))
