"""The pages that link a memory to another, found by searching, and unlink it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from identity.actors import Actor
from identity.models import Soul
from identity.views.base import Form, PageRequest, get_post_data, render_form, show_refusals_on, soul_page
from memory import search
from memory.memories import links, memories
from memory.models import Link, Memory
from memory.views.memory_search import QueryForm

MAX_CANDIDATES = 10


class LinkForm(Form):
    kind = forms.ChoiceField(
        label="This memory",
        choices=[(kind.value, f"{kind.label} the other") for kind in Link.Kind],
        initial=Link.Kind.RELATES,
        # Each search replaces the form, and must not undo this choice.
        widget=forms.Select({"hx-preserve": "true"}),
    )
    target = forms.IntegerField(min_value=1, error_messages={"required": "Choose the other memory."})


@soul_page
def add(request: PageRequest, soul: Soul, memory_id: int) -> HttpResponse:
    memory, form = memories.get(request.actor, soul, memory_id), LinkForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            links.add(request.actor, soul, memory.pk, form.cleaned_data["kind"], form.cleaned_data["target"])
            messages.success(request, "Linked.")
            return redirect(memory)
    query, candidates = QueryForm(request.GET), []
    if query.is_valid():
        with show_refusals_on(query):
            candidates = _find_candidates(request.actor, soul, memory, query.cleaned_data["q"])
    return render_form(
        request, "memories/link.html", form, soul=soul, memory=memory, search=query, candidates=candidates
    )


def _find_candidates(actor: Actor, soul: Soul, memory: Memory, query: str) -> list[Memory]:
    """Return the other memories that match the query, or without one those that are most like `memory`."""
    hits = search.search(actor, soul, query or memory.text, limit=MAX_CANDIDATES + 1).hits
    return [hit.memory for hit in hits if hit.memory.pk != memory.pk][:MAX_CANDIDATES]


@require_POST
@soul_page
def remove(request: PageRequest, soul: Soul, memory_id: int, link_id: int) -> HttpResponse:
    memory = memories.get(request.actor, soul, memory_id)
    links.remove(request.actor, soul, link_id)
    messages.success(request, "Unlinked. Both memories stay.")
    return redirect(memory)
