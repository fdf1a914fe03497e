"""The page that lists and searches memories."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from identity.models import Soul
from identity.views.base import Form, PageRequest, paginate, render_form, show_refusals_on, soul_page
from memory import search
from memory.memories import entities, memories
from memory.models import Link, Memory

HITS_PER_PAGE = 30


class DayField(forms.DateField):
    # Years at the calendar's very ends overflow when they are moved to another zone.
    default_validators = [MinValueValidator(date(2, 1, 1)), MaxValueValidator(date(9998, 12, 31))]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"), **kwargs)


def get_day_start(day: date | None) -> datetime | None:
    return timezone.make_aware(datetime.combine(day, time.min)) if day else None


class QueryForm(Form):
    q = forms.CharField(
        label="Search",
        required=False,
        widget=forms.SearchInput({"autocomplete": "off", "dir": "auto", "placeholder": "Search memories"}),
    )


class SearchForm(QueryForm):
    kind = forms.ChoiceField(
        required=False, choices=[("", "All"), ("fact", "Facts"), ("passage", "Passages")]
    )
    since = DayField(label="From")
    until = DayField(label="To")
    entity = forms.CharField(label="Person or thing", required=False)
    source = forms.CharField(required=False)
    archived = forms.NullBooleanField(
        label="Archived",
        required=False,
        widget=forms.Select(choices=[("", "Include"), ("false", "Leave out"), ("true", "Only")]),
    )
    conversation = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)

    @property
    def has_filters(self) -> bool:
        return bool(set(self.changed_data) - {"q", "conversation"})

    def filters(self, request: PageRequest, soul: Soul) -> search.Filters:
        given = self.cleaned_data
        source = f"session {given['conversation']}" if given["conversation"] else given["source"]
        return search.Filters(
            since=get_day_start(given["since"]),
            until=timezone.make_aware(datetime.combine(given["until"], time.max)) if given["until"] else None,
            entity_id=entities.get_by_name(request.actor, soul, given["entity"]).pk
            if given["entity"]
            else None,
            source=source or None,
            archived=given["archived"],
            kind=given["kind"] or None,
        )


@soul_page
def listing(request: PageRequest, soul: Soul) -> HttpResponse:
    """Show the search results, or the newest memories if there is no query. The filters apply to both."""
    form, found = SearchForm(request.GET), dict[str, Any]()
    if form.is_valid():
        with show_refusals_on(form):
            filters = form.filters(request, soul)
            if query := form.cleaned_data["q"]:
                results = search.search(
                    request.actor, soul, query, limit=HITS_PER_PAGE, filters=filters, explain=True
                )
                found = {"hits": results.hits, "by_words_only": bool(results.notice), "most": HITS_PER_PAGE}
            else:
                rows = _apply_filters(memories.list_memories(request.actor, soul), filters)
                only_refused = "refused" in request.GET
                if only_refused:
                    rows = rows.filter(pk__in=_list_refused_to_mend(request, soul))
                found = build_page_context(request, rows) | {"only_refused": only_refused}
    if request.actor.is_admin:
        found["suggested_model"] = search.suggest_model(request.actor, soul)
    return render_form(request, "memories/list.html", form, **found, **_get_indexing_context(request, soul))


def build_page_context(request: PageRequest, rows: QuerySet[Memory]) -> dict[str, Any]:
    """Build the context for a page of memories, in the same shape as search hits."""
    page = paginate(request, rows, HITS_PER_PAGE)
    superseding = Link.objects.filter(target__in=list(page), kind=Link.Kind.SUPERSEDES)
    successors = dict(superseding.values_list("target_id", "source_id"))
    hits = [{"memory": memory, "superseded_by": successors.get(memory.pk)} for memory in page]
    return {"page": page, "hits": hits}


def _apply_filters(rows: QuerySet[Memory], filters: search.Filters) -> QuerySet[Memory]:
    lookups = {
        "kind": filters.kind,
        "dated__gte": filters.since,
        "dated__lte": filters.until,
        "mentions__entity": filters.entity_id,
        "source": filters.source,
        "archived_at__isnull": None if filters.archived is None else not filters.archived,
    }
    given = {lookup: value for lookup, value in lookups.items() if value is not None}
    return rows.alias(dated=Coalesce("occurred_at", "created_at")).filter(**given)


@soul_page
def progress(request: PageRequest, soul: Soul) -> HttpResponse:
    return render(request, "memories/progress.html", _get_indexing_context(request, soul))


def _get_indexing_context(request: PageRequest, soul: Soul) -> dict[str, Any]:
    status = search.get_status(request.actor, soul)
    return {
        "soul": soul,
        "status": status,
        "is_admin": request.actor.is_admin,
        "is_indexing": status.embedder == "loading" or (status.embedder == "ready" and status.unindexed > 0),
        "indexed": status.memories - status.unindexed,
        "refused": _list_refused_to_mend(request, soul).count(),
    }


def _list_refused_to_mend(request: PageRequest, soul: Soul) -> QuerySet[Memory]:
    """Anyone can reword a fact, but only another embedder helps a passage, and that takes an admin."""
    refused = search.list_refused(request.actor, soul)
    return refused if request.actor.is_admin else refused.filter(kind=Memory.Kind.FACT)
