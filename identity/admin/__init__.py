"""The admin. It changes nothing itself: each action calls the service that the site calls."""

from identity.admin import audit, groups, proposals, souls, users, webhooks
from identity.admin.proposals import pending_badge

__all__ = ["audit", "groups", "pending_badge", "proposals", "souls", "users", "webhooks"]
