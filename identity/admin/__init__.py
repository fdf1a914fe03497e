"""The admin. It changes nothing itself: each action calls the service that the site calls."""

from django.contrib import admin
from django.contrib.auth.models import Group

from identity.admin import proposals, souls, users, webhooks
from identity.admin.proposals import pending_badge

__all__ = ["pending_badge", "proposals", "souls", "users", "webhooks"]

admin.site.unregister(Group)
