"""Template tags for the review page: the change in prompt size, hidden text, comments and neighbours."""

from itertools import groupby
from typing import Any

from django import template
from django.urls import reverse

from identity.files import paths, rendering
from identity.models import Proposal
from identity.proposals import comments, queue
from identity.proposals.review_details import Review
from identity.views import decisions
from serving.bootstrap import size_change
from textlib import hidden_text as hidden

register = template.Library()
register.filter("as_html", rendering.render)

# The limit is for each kind of finding, so that a flood of links cannot push a comment off the page.
FINDINGS_SHOWN = 50
FINDING_CHARS = 2000


@register.inclusion_tag("proposals/footprint.html")
def prompt_size(review: Review) -> dict[str, Any]:
    if not review.seal:
        return {}
    footprint = size_change.measure(review)
    loads_whole = any(file.switches and file.after and file.after.load == "whole" for file in footprint.files)
    return {"footprint": footprint, "review": review, "loads_whole": loads_whole}


@register.inclusion_tag("proposals/hidden.html")
def hidden_text(review: Review, in_group: bool = False) -> dict[str, Any]:
    changes = list(review.changes)
    if review.unreviewed:
        # Approval accepts the agent's earlier lines too, so what they hide counts as added.
        reviewed = "".join(piece.text for piece in review.unreviewed.pieces if piece.kind != "added")
        changes[0] = changes[0]._replace(before=reviewed)
    proposal = review.proposal
    found = [
        (paths.get_display_path(path, proposal.soul.self_space) if len(changes) > 1 else "", finding)
        for path, before, after in changes
        for finding in hidden.find_added(before, after)
    ]
    # The reason is shown as it was typed, so only invisible characters can hide in it.
    in_reason = hidden.find_added("", review.reason)
    found += [("the reason", finding) for finding in in_reason if finding.kind == hidden.Kind.INVISIBLE]
    found.sort(key=lambda pair: list(hidden.Kind).index(pair[1].kind))
    kinds = [(kind, list(group)) for kind, group in groupby(found, lambda pair: pair[1].kind)]
    return {
        "total": len(found),
        "kinds": [(kind, group[:FINDINGS_SHOWN], len(group[FINDINGS_SHOWN:])) for kind, group in kinds],
        "in_group": in_group,
        "chars": FINDING_CHARS,
    }


@register.inclusion_tag("proposals/thread.html", takes_context=True)
def conversation(context: template.Context, review: Review) -> dict[str, Any]:
    return {
        "proposal": review.proposal,
        "comments": comments.list_for_reviewer(context["request"].actor, review.proposal.pk),
        "unsent": context["decision"].initial["comment"],
        "user": context["user"],
    }


@register.inclusion_tag("proposals/neighbours.html", takes_context=True)
def neighbours(context: template.Context, proposal: Proposal) -> dict[str, Any]:
    request = context["request"]
    in_admin = request.resolver_match.namespace == "admin"
    page = "admin:identity_proposal_change" if in_admin else "proposal"
    query = decisions.get_filters(request)
    previous, following = (
        reverse(page, args=[pk], query=query) if pk else ""
        for pk in queue.find_neighbours(request.actor, queue.QueueFilter(query), proposal.pk)
    )
    if in_admin:
        back = {"label": "All proposals", "url": reverse("admin:identity_proposal_changelist")}
    else:
        back = decisions.find_way_back(request)
    return {"back": back, "previous": previous, "next": following}
