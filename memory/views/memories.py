"""The pages that add, show, edit and link one memory."""

from contextlib import nullcontext

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import (
    Form,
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
    text = TextField(label="Memory", rows=4, help_text="One fact. A key or password in it is masked.")
    date = DayField(help_text="When it happened, if that matters.")
    source = forms.CharField(
        required=False, help_text="A label for memories from one conversation or document."
    )


class LinkForm(Form):
    kind = forms.ChoiceField(label="This memory", choices=Link.Kind, initial=Link.Kind.RELATES)
    target = forms.IntegerField(
        label="Memory number", min_value=1, widget=forms.TextInput({"inputmode": "numeric"})
    )


@soul_page
def add(request: PageRequest, soul: Soul) -> HttpResponse:
    form = MemoryForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            given, began = form.cleaned_data, timezone.now()
            fact = memories.Fact(given["text"], get_day_start(given["date"]), given["source"])
            [memory] = memories.remember(request.actor, soul, [fact])
            messages.success(
                request, "Remembered." if memory.created_at >= began else "This was known already."
            )
            return redirect(memory)
    return render_form(request, "memories/edit.html", form, soul=soul)


@soul_page
def detail(request: PageRequest, soul: Soul, memory_id: int) -> HttpResponse:
    """Show a memory with its links, entities and history, and a form to link it to another."""
    memory, form = memories.get(request.actor, soul, memory_id), LinkForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            links.add(request.actor, soul, memory.pk, form.cleaned_data["kind"], form.cleaned_data["target"])
            return redirect(memory)
    return render_form(
        request,
        "memories/detail.html",
        form,
        soul=soul,
        memory=memory,
        page=paginate(request, links.list_for_memory(memory)),
        successor=memory.links_in.filter(kind=Link.Kind.SUPERSEDES).last(),
        entities=entities.list_for_memory(memory),
        facts=memory.facts.filter(hidden=False).order_by("pk") if memory.is_passage else (),
        importance=importance.compute_current(memory, activity_days.count(soul.owner_id)),
        corrections=memory.corrections.order_by("-pk"),
        folded_in=memory.merges_in.filter(undone_at=None).select_related("folded"),
        folded_into=memory.merges_out.filter(undone_at=None).last(),
    )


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
            return redirect("hidden", soul.slug)
    return redirect(memory)


@require_POST
@soul_page
def unlink(request: PageRequest, soul: Soul, memory_id: int, link_id: int) -> HttpResponse:
    memory = memories.get(request.actor, soul, memory_id)
    links.remove(request.actor, soul, link_id)
    return redirect(memory)
