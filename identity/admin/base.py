"""Base classes that decide who may use an admin page."""

from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from identity import scope
from identity.actors import Actor
from identity.views.base import PageRequest


def get_actor(request: HttpRequest) -> Actor:
    return cast(PageRequest, request).actor


def retitle(list_filter: type[admin.FieldListFilter], title: str) -> type[admin.FieldListFilter]:
    """Return a list filter that shows `title` in place of its field's name."""

    def __init__(self: admin.FieldListFilter, *args: Any, **kwargs: Any) -> None:
        list_filter.__init__(self, *args, **kwargs)
        self.title = title

    return type(list_filter.__name__, (list_filter,), {"__init__": __init__})


class AdminOnlyModelAdmin(ModelAdmin):
    """Shows admins the rows of all owners. Rows cannot be added or deleted."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        with scope.all_owners():
            return super().get_queryset(request)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_authenticated and get_actor(request).is_admin

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class InstallationAdmin(AdminOnlyModelAdmin):
    """For the installation's own settings, which belong to no owner and which an admin adds and removes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)
