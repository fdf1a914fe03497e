from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import add_never_cache_headers
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from identity.accounts import accounts, usernames
from identity.admin.base import AdminOnlyModelAdmin, get_actor
from identity.errors import Conflict
from identity.models import User
from identity.views.tokens import get_site_url


class UserForm(forms.ModelForm):
    groups = forms.ModelMultipleChoiceField(
        Group.objects.filter(name=accounts.MODERATORS),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Moderators decide on other people’s proposals.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        group = accounts.get_moderators_group()
        # Staff who were created outside the admin are moderators too, and join the group on the next save.
        self.initial["groups"] = [group] if self.instance.is_staff else []

    def clean_username(self) -> str:
        name = User.normalize_username(self.cleaned_data["username"])
        if name != self.instance.username:
            try:
                usernames.require_free(name, for_user=self.instance)
            except Conflict as taken:
                raise forms.ValidationError(taken.message) from taken
        return name


@admin.register(User)
class UserAdmin(AdminOnlyModelAdmin):
    form = UserForm
    list_display = ["username", "role", "is_active", "last_login"]
    list_filter = ["is_active", "is_staff"]
    search_fields = ["username"]
    ordering = ["username"]
    fields = ["username", "is_active", "groups", "is_superuser", "time_zone", "last_login", "date_joined"]
    actions_list = ["invite"]
    actions_detail = ["reset_password"]

    @display(label=True)
    def role(self, user: User) -> str:
        return user.role

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        # Admins cannot remove their own rights, so at least one admin remains.
        own = ["is_active", "is_superuser"] if obj == request.user else []
        return ["time_zone", "last_login", "date_joined", *own]

    def get_form(self, request: HttpRequest, obj: User | None = None, **kwargs: Any) -> Any:
        labels = {"is_superuser": "Admin"}
        help_texts = {
            "is_active": "Without this neither they nor their tools can sign in. Nothing is deleted.",
            "is_superuser": "A moderator who also manages accounts, souls, approval rules and models.",
        }
        return super().get_form(request, obj, **kwargs, labels=labels, help_texts=help_texts)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        accounts.rename(get_actor(request), obj, obj.username)
        moderator = bool(form.cleaned_data["groups"])
        accounts.set_role(
            get_actor(request), obj, active=obj.is_active, moderator=moderator, admin=obj.is_superuser
        )

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """Do nothing: `set_role` has already saved the group."""

    @action(description="Invite someone", url_path="invite", permissions=["change"])
    def invite(self, request: HttpRequest) -> HttpResponse:
        link = accounts.create_invitation_link(get_actor(request)) if request.method == "POST" else ""
        return self._render_link_page(
            request, "Invite someone", "Whoever opens it chooses a username and a password.", link
        )

    @action(description="Password link", url_path="password-link", permissions=["change"])
    def reset_password(self, request: HttpRequest, object_id: str) -> HttpResponse:
        user = get_object_or_404(User, pk=object_id if object_id.isdecimal() else 0)
        link = accounts.create_reset_link(get_actor(request), user) if request.method == "POST" else ""
        about = (
            f"Whoever opens it sets a new password for {user}. It replaces any earlier link."
            f" {user} is told when it is made, and when it is used."
        )
        return self._render_link_page(request, f"Password link for {user}", about, link)

    def _render_link_page(self, request: HttpRequest, title: str, about: str, link: str) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": title,
            "about": about,
            "days": accounts.LINK_LIFETIME.days,
            "link": link and get_site_url(request) + link,
        }
        response = render(request, "admin/account_link.html", context)
        add_never_cache_headers(response)
        return response
