"""Filters and tags for the pages on which proposals are decided."""

from typing import Any

from django import template

from identity.proposals import close_ups, titles
from identity.views.decisions import READY_REASONS

register = template.Library()
register.filter("proposal_title", titles.get_title)
register.filter("close_up", close_ups.fold_context)


@register.inclusion_tag("proposals/reject.html")
def reject_button(label: str = "Reject", member: int | None = None) -> dict[str, Any]:
    """Show a button that sends the note, or offers ready reasons while the note is empty."""
    decision = f"reject:{member}" if member else "reject"
    return {"label": label, "decision": decision, "sheet": f"reasons-{member or 0}", "reasons": READY_REASONS}
