"""The pages that list, show and erase sessions."""

from typing import Any, NamedTuple

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from identity.files import rendering
from identity.models import Soul
from identity.views.base import PageRequest, paginate, soul_page
from memory.forgetting import marks
from memory.forgetting.erasure import erase_session
from memory.forgetting.text_fields import MESSAGES, SESSIONS
from memory.models import HiddenText, Memory, Message, Session
from memory.sessions import sessions
from memory.templatetags.marks import shorten_marks
from memory.views.erasure import erase_and_report

MESSAGES_PER_PAGE = 100


@soul_page
def timeline(request: PageRequest, soul: Soul) -> HttpResponse:
    rows = (
        sessions.list_sessions(request.actor, soul).defer("summary", "handoff").order_by("-active_at", "-pk")
    )
    page = paginate(request, rows)
    return render(request, "sessions/timeline.html", {"soul": soul, "page": page})


class _TextPart(NamedTuple):
    text: str
    is_hidden: bool = False


@soul_page
def detail(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    """Show a session. With `?message=ID`, open the page that has that message."""
    session = sessions.get(request.actor, soul, session_id)
    wanted = _parse_id(request.GET.get("message", ""))
    number: int | str | None = request.GET.get("page")
    if wanted and not number:
        number = session.messages.filter(pk__lt=wanted).count() // MESSAGES_PER_PAGE + 1
    page = Paginator(session.messages.all(), MESSAGES_PER_PAGE).get_page(number)
    hidden = _read_hidden(session, list(page))
    context = {
        "soul": soul,
        "session": session,
        "title": _split(session.title, hidden),
        "summary": _format_note(session.summary, hidden),
        "handoff": _format_note(session.handoff, hidden),
        "facts": session.memories.filter(kind=Memory.Kind.FACT).select_related("soul").order_by("pk"),
        "page": page,
        "said": [(message, _split(message.text, hidden)) for message in page],
        "wanted": wanted,
        "has_hidden": bool(hidden),
        "quiet_minutes": settings.SOULKEEP_QUIET_MINUTES,
    }
    return render(request, "sessions/detail.html", context)


def _parse_id(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= 18 else None


def _read_hidden(session: Session, messages: list[Message]) -> dict[str, str]:
    """Map each placeholder in the session's summary, handoff and `messages` to its hidden text."""
    own = Q(table=SESSIONS.label, row=session.pk) | Q(table=MESSAGES.label, row__in=[m.pk for m in messages])
    return {
        marks.format_hidden(tag): text
        for tag, text in HiddenText.objects.filter(own).values_list("tag", "text")
    }


def _format_note(text: str, hidden: dict[str, str]) -> dict[str, Any]:
    """Render a summary's or handoff's Markdown. One with hidden words is split as plain text instead."""
    if any(mark in text for mark in hidden):
        return {"parts": _split(rendering.to_plain_text(text), hidden)}
    return {"html": rendering.render(shorten_marks(text))}


def _split(text: str, hidden: dict[str, str]) -> list[_TextPart]:
    """Split `text` into visible and hidden parts, replacing each placeholder with its text."""
    parts, position = [], 0
    for mark in marks.HIDDEN.finditer(text):
        if mark[0] in hidden:
            parts += [_TextPart(text[position : mark.start()]), _TextPart(hidden[mark[0]], is_hidden=True)]
            position = mark.end()
    return [part for part in (*parts, _TextPart(text[position:])) if part.text]


@require_POST
@soul_page
def erase(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    done = "The conversation is erased. Any facts that came from it are still under Memories."
    erase_and_report(request, lambda: erase_session(request.actor, soul, session_id), done)
    return redirect("sessions", soul.slug)
