"""The pages that list, rename and dismiss entities and their aliases."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from identity.models import Soul
from identity.views.base import (
    Form,
    PageRequest,
    get_post_data,
    paginate,
    render_form,
    show_refusals_on,
    soul_page,
)
from memory.extraction import names
from memory.memories import entities, memories
from memory.views.memory_search import build_page_context


class NameForm(Form):
    name = forms.CharField(widget=forms.TextInput({"dir": "auto"}))


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    form = NameForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            return redirect("entity", soul.slug, entities.add(request.actor, soul, **form.cleaned_data).pk)
    query, dismissed = request.GET.get("q", ""), "dismissed" in request.GET
    rows = entities.list_entities(request.actor, soul, query, dismissed=dismissed).order_by(
        "-mentioned", "name"
    )
    page = paginate(request, rows)
    return render_form(
        request, "memories/entities.html", form, soul=soul, page=page, query=query, dismissed=dismissed
    )


@soul_page
def detail(request: PageRequest, soul: Soul, entity_id: int) -> HttpResponse:
    entity, form = entities.get(request.actor, soul, entity_id), NameForm(get_post_data(request))
    if form.is_valid():
        with show_refusals_on(form):
            change = entities.rename if "rename" in request.POST else entities.add_alias
            change(request.actor, soul, entity.pk, form.cleaned_data["name"])
            return redirect("entity", soul.slug, entity.pk)
    found = build_page_context(
        request, memories.list_memories(request.actor, soul).filter(mentions__entity=entity)
    )
    aliases = entity.aliases.exclude(key=names.make_key(entity.name)).order_by("pk")
    return render_form(
        request, "memories/entity.html", form, soul=soul, entity=entity, aliases=aliases, **found
    )


@require_POST
@soul_page
def set_dismissed(request: PageRequest, soul: Soul, entity_id: int) -> HttpResponse:
    entities.set_dismissed(request.actor, soul, entity_id, "dismiss" in request.POST)
    return redirect("entity", soul.slug, entity_id)


@require_POST
@soul_page
def split_off(request: PageRequest, soul: Soul, entity_id: int, alias_id: int) -> HttpResponse:
    entities.split_off(request.actor, soul, entity_id, alias_id)
    return redirect("entity", soul.slug, entity_id)
