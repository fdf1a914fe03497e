from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from identity.accounts import tokens
from identity.admin.base import AdminOnlyModelAdmin, get_actor, retitle
from identity.models import Soul, Token
from identity.proposals import policies
from identity.souls import souls


@admin.register(Soul)
class SoulAdmin(AdminOnlyModelAdmin):
    list_display = ["name", "short_name", "owner", "policy", "personality", "created_at", "archived_at"]
    list_filter = [
        "policy",
        ("self_space", retitle(admin.BooleanFieldListFilter, "personality")),
        ("archived_at", admin.EmptyFieldListFilter),
    ]
    list_select_related = ["owner"]
    search_fields = ["name", "slug", "owner__username"]
    readonly_fields = ["short_name", "owner", "personality", "may_change", "created_at", "archived_at"]
    fields = ["name", "policy", *readonly_fields]
    actions = ["archive", "bring_back"]
    view_on_site = False

    @admin.display(ordering="slug")
    def short_name(self, soul: Soul) -> str:
        return soul.slug

    @admin.display(ordering="self_space")
    def personality(self, soul: Soul) -> str:
        return "On" if soul.self_space else "Off"

    @admin.display(description="how freely it may change")
    def may_change(self, soul: Soul) -> str:
        return soul.get_evolution_display()

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        # With a hidden initial value, a field that the owner changed meanwhile is not overwritten.
        return super().formfield_for_dbfield(db_field, request, show_hidden_initial=True, **kwargs)

    def save_model(self, request: HttpRequest, obj: Soul, form: Any, change: bool) -> None:
        if "name" in form.changed_data:
            souls.rename(get_actor(request), obj, form.cleaned_data["name"])
        if "policy" in form.changed_data:
            policies.assign(get_actor(request), obj, form.cleaned_data["policy"])

    @admin.action(description="Archive the selected souls", permissions=["change"])
    def archive(self, request: HttpRequest, selected: QuerySet[Soul]) -> None:
        for soul in selected:
            souls.set_archived(get_actor(request), soul, True)
        self.message_user(request, "Archived. Their access tokens are refused until they are brought back.")

    @admin.action(description="Bring back the selected souls", permissions=["change"])
    def bring_back(self, request: HttpRequest, selected: QuerySet[Soul]) -> None:
        for soul in selected:
            souls.set_archived(get_actor(request), soul, False)
        self.message_user(request, "Brought back. Their access tokens work again.")


@admin.register(Token)
class TokenAdmin(AdminOnlyModelAdmin):
    list_display = ["name", "soul", "owner", "access", "last_used_at", "created_at"]
    list_filter = ["read_only", ("revoked_at", admin.EmptyFieldListFilter)]
    list_select_related = ["soul", "owner"]
    list_display_links = None
    search_fields = ["name", "soul__name", "owner__username"]
    fields = list_display
    actions = ["revoke"]

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    @admin.action(description="Revoke the selected access tokens", permissions=["view"])
    def revoke(self, request: HttpRequest, selected: QuerySet[Token]) -> None:
        for token in selected:
            tokens.revoke(get_actor(request), token)
        self.message_user(request, "Revoked. Tools that use them can no longer connect.")
