from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from identity.accounts import accounts
from identity.admin.base import AdminOnlyModelAdmin, get_actor
from identity.models import User

admin.site.unregister(Group)


class MembersForm(forms.ModelForm):
    members = forms.ModelMultipleChoiceField(
        User.objects.filter(is_superuser=False).order_by("username"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="They decide on other owners’ proposals, and see no memories, conversations or "
        "private files. Admins are always members.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["members"] = User.objects.filter(is_staff=True, is_superuser=False)


@admin.register(Group)
class ModeratorsAdmin(AdminOnlyModelAdmin):
    """Edits the members of the Moderators group. Their rights are fixed, so it offers no permissions."""

    form = MembersForm
    fields = ["name", "members"]
    readonly_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Group]:
        return Group.objects.filter(pk=accounts.get_moderators_group().pk)

    def save_model(self, request: HttpRequest, obj: Group, form: Any, change: bool) -> None:
        chosen = set(form.cleaned_data["members"])
        for user in chosen | set(form.initial["members"]):
            accounts.set_role(
                get_actor(request), user, active=user.is_active, moderator=user in chosen, admin=False
            )
