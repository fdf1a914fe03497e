"""The chat page. It polls for a running reply in short requests, so none ties up a thread of the pool."""

import uuid
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect, retarget, trigger_client_event

from chat import conversations, transcript
from chat.views import proposal_preview, recall
from identity.errors import Refusal
from identity.models import Soul
from identity.views.base import PageRequest, paginate, soul_page
from memory.forgetting import hiding
from memory.models import Session
from serving import turns

ENTRIES_PER_PAGE = 30
CONVERSATIONS_LISTED = 15


@soul_page
def latest(request: PageRequest, soul: Soul) -> HttpResponse:
    session = conversations.list_conversations(request.actor, soul).filter(closed_at=None).first()
    if session and conversations.find_route():
        return redirect("chat-conversation", soul.slug, session.pk)
    return _render_chat(request, soul, None)


@soul_page
def conversation(request: PageRequest, soul: Soul, session_id: int | None = None) -> HttpResponse:
    session = None if session_id is None else conversations.get(request.actor, soul, session_id)
    if request.method != "POST":
        return _render_chat(request, soul, session)
    typed = request.POST.get("message", "").replace("\r\n", "\n")
    key = request.POST.get("key") or _create_key()
    try:
        session = session or conversations.begin(request.actor, soul, typed, key)
        pk = session.pk
        return _run_action(
            request, soul, session, lambda: conversations.send(request.actor, soul, pk, typed, key)
        )
    except Refusal as refusal:
        return _render_chat(request, soul, session if session_id else None, typed=typed, refusal=refusal)


@require_POST
@soul_page
def retry(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    session = conversations.get(request.actor, soul, session_id)
    try:
        return _run_action(
            request, soul, session, lambda: conversations.retry(request.actor, soul, session_id)
        )
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return _redirect_to(request, soul, session)


@require_POST
@soul_page
def stop(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    session = conversations.get(request.actor, soul, session_id)
    return _run_action(request, soul, session, lambda: conversations.stop(request.actor, soul, session_id))


@require_POST
@soul_page
def close(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    conversations.close(request.actor, soul, session_id)
    return redirect("chat-conversation", soul.slug, session_id)


@soul_page
def poll(request: PageRequest, soul: Soul, session_id: int) -> HttpResponse:
    """Return nothing, the draft alone or the whole thread, by how far the page's copy is behind."""
    session = conversations.get(request.actor, soul, session_id)
    reply = conversations.find_running_reply(request.actor, soul, session_id)
    if not reply or request.GET.get("seen") != f"{reply.pk}.{reply.version}":
        return retarget(_render_chat(request, soul, session), "#thread")
    if request.GET.get("chars") == str(len(reply.draft)):
        return HttpResponse(status=204)
    return render(request, "chat/draft.html", {"soul": soul, "session": session, "reply": reply})


def _run_action(request: PageRequest, soul: Soul, session: Session, act: Callable[[], None]) -> HttpResponse:
    """Run an action on the conversation, then render the thread or redirect to it."""
    try:
        act()
    except turns.Busy as busy:
        messages.warning(
            request,
            f"{soul.name} is busy with another message, here or in another tool. Yours is kept. "
            f"Try again in {busy.retry_after} s.",
        )
    address = reverse("chat-conversation", args=[soul.slug, session.pk])
    if not request.htmx or request.htmx.current_url_abs_path != address:
        response = _redirect_to(request, soul, session)
    else:
        response = _render_chat(request, soul, conversations.get(request.actor, soul, session.pk))
    return trigger_client_event(response, "chat:stored")


def _redirect_to(request: PageRequest, soul: Soul, session: Session) -> HttpResponse:
    address = reverse("chat-conversation", args=[soul.slug, session.pk])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def _render_chat(request: PageRequest, soul: Soul, session: Session | None, **context: Any) -> HttpResponse:
    context |= {"soul": soul, "session": session, "route": conversations.find_route(), "key": _create_key()}
    if session:
        page = paginate(request, transcript.list_newest_first(session.pk), ENTRIES_PER_PAGE)
        entries = transcript.load_entries(page)[::-1]
        replies = [step.message for entry in entries for step in entry.steps if step.message]
        hiding.reveal([*(entry.message for entry in entries), *replies])
        running = any(entry.reply and entry.reply.running for entry in entries)
        context |= {"page": page, "entries": entries, "running": running}
    context["conversations"] = conversations.list_conversations(request.actor, soul)[:CONVERSATIONS_LISTED]
    template = "chat/thread.html" if request.htmx else "chat/page.html"
    return render(request, template, context, status=400 if "refusal" in context else 200)


def _create_key() -> str:
    return uuid.uuid4().hex


urlpatterns = [
    path("souls/<slug:slug>/chat/", latest, name="chat"),
    path("souls/<slug:slug>/chat/new/", conversation, name="chat-new"),
    path("souls/<slug:slug>/chat/recall/", recall.recall, name="chat-recall"),
    path("souls/<slug:slug>/chat/<int:session_id>/", conversation, name="chat-conversation"),
    path("souls/<slug:slug>/chat/<int:session_id>/news/", poll, name="chat-news"),
    path("souls/<slug:slug>/chat/<int:session_id>/stop/", stop, name="chat-stop"),
    path("souls/<slug:slug>/chat/<int:session_id>/retry/", retry, name="chat-retry"),
    path("souls/<slug:slug>/chat/<int:session_id>/close/", close, name="chat-close"),
    path("proposals/<int:proposal_id>/try/", proposal_preview.trial, name="chat-trial"),
]
