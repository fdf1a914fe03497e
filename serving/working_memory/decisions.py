"""What reviewers made of the agent's proposals."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from identity import proposals
from identity.actors import Actor
from identity.models import Proposal, Soul
from memory import sentences
from serving.working_memory.fitting import NOTE_CHARS, day, fitted

DECISION_CHARS = 1800
DECISION_DAYS = 14
DECISIONS_SHOWN = 20


def part(actor: Actor, soul: Soul) -> str:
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
    entries = [_decision(proposal, owner.zone) for proposal in decided[:DECISIONS_SHOWN]]
    more = "\nNot shown: {:,} earlier. `GET proposals` lists them all.\n"
    return fitted("## Decisions on proposals\n\n", entries, decided, more, DECISION_CHARS)


def _decision(proposal: Proposal, zone: ZoneInfo) -> str:
    if proposal.status == Proposal.Status.CONFLICT:
        outcome = "is in conflict: the file changed first. Read it again, and propose anew if still needed."
    else:
        outcome = f"was {proposal.status}" + (", with the reviewer's edits." if proposal.edited else ".")
    if note := " ".join(proposal.note.split()):
        outcome += f" The reviewer said: {sentences.shortened(note, NOTE_CHARS)}"
        outcome += f" (`GET proposals/{proposal.pk}` has the rest.)" if len(note) > NOTE_CHARS else ""
    when = day(proposal.decided_at or proposal.created_at, zone)
    return f"- {when}: proposal {proposal.pk} for `{proposal.shown_path}` {outcome}\n"
