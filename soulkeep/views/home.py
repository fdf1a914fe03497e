"""The list of a person's souls, and each soul's home."""

from django.db.models import Max, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import render

from identity.accounts import tokens
from identity.models import Goal, Proposal, Soul, Token
from identity.proposals import proposals, queue, reviews
from identity.souls import goals, souls
from identity.views.base import PageRequest, paginate, soul_page
from memory import reminders
from memory.memories import memories
from memory.sessions import sessions
from serving import waiting
from transfer import connected_tools

SHOWN_OF_EACH = 4


def list_souls(request: PageRequest) -> HttpResponse:
    used = Token.objects.filter(soul=OuterRef("pk")).values("soul")
    rows = souls.list_souls(request.actor).annotate(
        last_seen=Subquery(used.annotate(last=Max("last_used_at")).values("last"))
    )
    context = {
        "page": paginate(request, rows.filter(archived_at=None)),
        "archived": rows.exclude(archived_at=None),
        # An admin is often the only owner, and comes here for their souls.
        "queue": queue.get_page(request.actor, queue.QueueFilter({"show": "mine"}))
        if request.actor.role == "moderator"
        else None,
    }
    return render(request, "souls/home.html", context)


@soul_page
def soul_home(request: PageRequest, soul: Soul) -> HttpResponse:
    actor = request.actor
    usable = tokens.list_tokens(actor, soul).filter(revoked_at=None)
    conversations = sessions.list_sessions(actor, soul)
    in_use = memories.list_memories(actor, soul).filter(archived_at=None)
    open_proposals = proposals.list_proposals(actor, soul).filter(status__in=Proposal.OPEN)
    context = {
        "soul": soul,
        "last_seen": usable.aggregate(last=Max("last_used_at"))["last"],
        "tools": dict.fromkeys(
            tool.title for tool in connected_tools.list_connected(actor, soul) if tool.title
        ),
        "has_talked": conversations.filter(imported=False).exists() or in_use.exists(),
        "meeting": soul.first_meeting and open_proposals.filter(first_meeting=True).first(),
        "proposal_count": reviews.list_waiting_for(actor).filter(soul=soul).count(),
        "waiting": {name: rows.count() for name, rows in waiting.list_waiting(actor, soul)._asdict().items()},
        "conversations": conversations.order_by("-active_at")[:SHOWN_OF_EACH],
        "learned": in_use.filter(kind="fact")[:SHOWN_OF_EACH]
        or in_use.filter(speaker="user")[:SHOWN_OF_EACH],
        "goals": goals.list_goals(actor, soul).filter(status=Goal.Status.ACTIVE),
        "reminders": reminders.list_due(actor, soul)[:SHOWN_OF_EACH],
        "activity": soul.audit_entries.order_by("-pk")[:SHOWN_OF_EACH],
    }
    return render(request, "souls/overview.html", context)
