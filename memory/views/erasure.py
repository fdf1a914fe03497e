"""The pages on which the owner erases words, and restores hidden ones."""

from collections.abc import Callable, Collection
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import Form, PageRequest, get_post_data, paginate, render_form, soul_page
from memory.forgetting import erasure, erasure_preview, hiding, pending
from memory.memories import memories


class EraseForm(Form):
    sure = forms.BooleanField(
        label="I understand that this cannot be undone", error_messages={"required": "Tick this to erase it."}
    )


def erase_and_report(request: PageRequest, erase: Callable[[], None], success: str) -> None:
    """Run `erase`, then show `success` and any clean-up that is still pending."""
    erase()
    messages.success(request, success)
    unfinished = pending.describe(request.user.pk)
    if unfinished:
        messages.info(request, unfinished)


@soul_page
def erase_memory(request: PageRequest, soul: Soul, memory_id: int) -> HttpResponse:
    memory = memories.get(request.actor, soul, memory_id)
    form = EraseForm(get_post_data(request))
    if form.is_valid():
        erase_and_report(
            request,
            lambda: erasure.erase_memory(request.actor, soul, memory.pk, _get_chosen(request)),
            "Erased.",
        )
        return redirect("memories", soul.slug)
    plan = erasure.plan_memory(request.actor, soul, memory.pk)
    return _render_confirmation(request, soul, form, plan, back=memory.get_absolute_url())


@soul_page
def erase_hidden(request: PageRequest, soul: Soul, hiding_id: int) -> HttpResponse:
    form = EraseForm(get_post_data(request))
    if form.is_valid():
        erase_and_report(
            request,
            lambda: erasure.erase_hiding(request.actor, soul, hiding_id, _get_chosen(request)),
            "Erased.",
        )
        return redirect("hidden", soul.slug)
    plan = erasure.plan_hiding(request.actor, soul, hiding_id)
    return _render_confirmation(request, soul, form, plan, back=reverse("hidden", args=[soul.slug]))


def _get_chosen(request: PageRequest) -> Collection[str] | None:
    """Return the ticked choices, or None if the form had no list.

    A browser sends nothing when no box is ticked, so the field `listed` shows that the list was there.
    """
    return request.POST.getlist("also") if "listed" in request.POST else None


def _render_confirmation(
    request: PageRequest, soul: Soul, form: EraseForm, plan: erasure.Plan, back: str
) -> HttpResponse:
    chosen = _get_chosen(request)
    ticked = {each.key for each in plan.choices if each.suggested} if chosen is None else chosen
    context: dict[str, Any] = {"soul": soul, "plan": plan, "ticked": ticked, "back": back}
    return render_form(
        request,
        "memories/erase.html",
        form,
        certain=erasure_preview.group_choices(soul, plan.certain),
        **context,
    )


@soul_page
def hidden(request: PageRequest, soul: Soul) -> HttpResponse:
    page = paginate(request, hiding.list_hidings(request.actor, soul).prefetch_related("texts"), 20)
    context = {"soul": soul, "page": page, "unfinished": pending.describe(soul.owner_id)}
    return render(request, "memories/hidden.html", context)


@require_POST
@soul_page
def restore(request: PageRequest, soul: Soul, hiding_id: int) -> HttpResponse:
    hiding.restore(request.actor, soul, hiding_id)
    messages.success(request, f"Restored. {soul.name} can recall it again.")
    return redirect("hidden", soul.slug)
