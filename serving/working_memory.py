"""What the agent should know about the recent past."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from django.template.loader import render_to_string

from identity import proposals
from identity.actors import Actor
from identity.models import Proposal, Soul
from serving import sections

DECISION_DAYS = 14
DECISIONS_SHOWN = 20


def compose(actor: Actor, soul: Soul) -> Iterator[sections.Section]:
    owner = soul.owner
    # From a midnight, so that the window moves once a day and not between two fetches.
    since = datetime.combine(owner.today - timedelta(days=DECISION_DAYS), time.min, owner.zone)
    decided = (
        proposals.listing(actor, soul)
        .filter(decided_at__gte=since)
        .exclude(status=Proposal.Status.WITHDRAWN)
        .defer("content", "reason")
        .order_by("-decided_at", "-pk")
    )
    if recent := list(decided[: DECISIONS_SHOWN + 1]):
        context = {
            "decisions": recent[:DECISIONS_SHOWN],
            "more": len(recent) > DECISIONS_SHOWN,
            "zone": owner.zone,
        }
        yield sections.whole("working-memory", render_to_string("bootstrap/working_memory.md", context))
