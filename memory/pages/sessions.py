from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.pages.base import PageRequest, page_of, soul_page
from memory import sessions
from memory.forgetting.erasure import erase_session
from memory.pages.erasure import report


@soul_page
def timeline(request: PageRequest, soul: Soul) -> HttpResponse:
    rows = sessions.listing(request.actor, soul).defer("summary", "handoff").order_by("-active_at", "-pk")
    page = page_of(request, rows)
    return render(request, "sessions/timeline.html", {"soul": soul, "page": page})


@soul_page
def detail(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    session = sessions.get(request.actor, soul, session_id)
    context = {
        "soul": soul,
        "session": session,
        "memories": session.memories.select_related("soul").order_by("pk"),
        "page": page_of(request, session.messages.all(), 100),
        "quiet_minutes": settings.SOULKEEP_QUIET_MINUTES,
    }
    return render(request, "sessions/detail.html", context)


@require_POST
@soul_page
def erase(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    done = "The session is erased. Any facts that it gave are still under Memory."
    report(request, lambda: erase_session(request.actor, soul, session_id), done)
    return redirect("sessions", soul.slug)
