from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from identity import audit, audit_sentences
from identity.admin.base import AdminOnlyModelAdmin, get_actor, retitle
from identity.models import AuditEntry
from identity.views.audit import make_csv_response


class SoulFilter(admin.SimpleListFilter):
    """Filter by any owner's soul. Django's own filter would list only the admin's souls."""

    title = parameter_name = "soul"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        entries = model_admin.get_queryset(request).exclude(soul=None)
        return [
            (slug, slug)
            for slug in entries.order_by("soul__slug").values_list("soul__slug", flat=True).distinct()
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        return queryset.filter(soul__slug=self.value()) if self.value() else queryset


class EventFilter(admin.SimpleListFilter):
    title = "what happened"
    parameter_name = "verb__exact"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [(verb, audit_sentences.name_event(verb)) for verb in AuditEntry.Verb.values]

    def queryset(self, request: HttpRequest, queryset: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        return queryset.filter(verb=self.value()) if self.value() else queryset


@admin.register(AuditEntry)
class AuditAdmin(AdminOnlyModelAdmin):
    list_display = ["created_at", "owner", "soul", "who", "what_happened"]
    list_filter = [
        SoulFilter,
        EventFilter,
        ("actor", retitle(admin.AllValuesFieldListFilter, "who")),
        "created_at",
    ]
    list_select_related = ["owner", "soul"]
    list_display_links = None
    date_hierarchy = "created_at"
    search_fields = ["actor", "subject", "owner__username"]
    fields = list_display
    actions = ["export"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditEntry]:
        return audit.list_all(get_actor(request))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(ordering="actor")
    def who(self, entry: AuditEntry) -> str:
        return audit_sentences.describe_actor(entry.actor)

    @admin.display(ordering="verb")
    def what_happened(self, entry: AuditEntry) -> str:
        return f"{audit_sentences.describe_verb(entry.verb)} {audit_sentences.describe_subject(entry)}"

    @admin.action(description="Download the selected entries as CSV", permissions=["view"])
    def export(self, request: HttpRequest, selected: QuerySet[AuditEntry]) -> HttpResponse:
        return make_csv_response(selected, "soulkeep")
