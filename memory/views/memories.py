"""The pages that add, show and edit one memory."""

from contextlib import nullcontext

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import (
    PageRequest,
    TextField,
    get_post_data,
    match_line_endings,
    paginate,
    render_form,
    show_refusals_on,
    soul_page,
)
from identity.views.merge_form import MergingForm
from memory.extraction import facts
from memory.forgetting import hiding, removal
from memory.memories import activity_days, entities, importance, links, memories
from memory.models import Link
from memory.views.memory_search import DayField, get_day_start


class MemoryForm(MergingForm):
    text = TextField(label="Memory", rows=4, help_text="One fact, such as “My sister Anna lives in Porto”.")
    date = DayField(help_text="Optional. When it happened.")
    source = forms.CharField(required=False, help_text="Optional. Where it comes from, such as “diary”.")


@soul_page
def add(request: PageRequest, soul: Soul) -> HttpResponse:
    form = MemoryForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            given, began = form.cleaned_data, timezone.now()
            fact = memories.Fact(given["text"], get_day_start(given["date"]), given["source"])
            [memory] = memories.remember(request.actor, soul, [fact])
            is_new = memory.created_at >= began
            messages.success(request, "Remembered." if is_new else f"{soul.name} knew this already.")
            return redirect(memory)
    return render_form(request, "memories/edit.html", form, soul=soul)


@soul_page
def detail(request: PageRequest, soul: Soul, memory_id: int) -> HttpResponse:
    memory = memories.get(request.actor, soul, memory_id)
    context = {
        "soul": soul,
        "memory": memory,
        "page": paginate(request, links.list_for_memory(memory)),
        "successor": memory.links_in.filter(kind=Link.Kind.SUPERSEDES).last(),
        "entities": entities.list_for_memory(memory),
        "facts": memory.facts.filter(hidden=False).order_by("pk") if memory.is_passage else (),
        "importance": importance.compute_current(memory, activity_days.count(soul.owner_id)),
        "corrections": memory.corrections.order_by("-pk"),
        "merges": memory.merges_in.filter(undone_at=None).select_related("folded"),
        "merged_into": memory.merges_out.filter(undone_at=None).last(),
    }
    return render(request, "memories/detail.html", context)


@soul_page
def edit(request: PageRequest, soul: Soul, memory_id: int) -> HttpResponse:
    with removal.removing(soul) if request.method == "POST" else nullcontext():
        memory = memories.get(request.actor, soul, memory_id)
        if memory.is_passage:
            messages.info(request, "A passage records what was said, and cannot be edited.")
            return redirect(memory)
        day = timezone.localdate(memory.occurred_at) if memory.occurred_at else None
        form = MemoryForm(get_post_data(request), initial={"text": memory.text, "date": day})
        del form.fields["source"]
        # A date that was set after the form was opened is merged in, so the form need not send one.
        form.fields["date"].required = bool(day and form.data.get("opened_date", day))
        if form.is_valid():
            with show_refusals_on(form):
                text = match_line_endings(memory.text, form.cleaned_data["text"])
                # The form shows the day alone, so an unchanged day must keep the stored time.
                moment = (
                    get_day_start(form.cleaned_data["date"]) if form.cleaned_data["date"] != day else None
                )
                return redirect(memories.correct(request.actor, soul, memory.pk, text, moment))
    return render_form(request, "memories/edit.html", form, soul=soul, memory=memory)


@require_POST
@soul_page
def set_state(request: PageRequest, soul: Soul, memory_id: int) -> HttpResponse:
    memory = memories.get(request.actor, soul, memory_id)
    match request.POST.get("do"):
        case "pin" | "unpin" as action:
            memories.set_pinned(request.actor, soul, memory.pk, action == "pin")
        case "archive" | "restore" as action:
            memories.set_archived(request.actor, soul, memory.pk, action == "archive")
        case "keep":
            memory = facts.keep_passage(request.actor, soul, memory.pk)
            messages.success(request, "Kept as a fact.")
        case "hide":
            hiding.forget(request.actor, soul, memory.pk)
            messages.success(request, f"Hidden from {soul.name}. You can restore it or erase it here.")
            return redirect("hidden", soul.slug)
    return redirect(memory)
