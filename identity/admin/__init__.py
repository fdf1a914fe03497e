"""The Django admin. Each action calls the same service as the site does, and writes nothing itself."""

from identity.admin import audit, groups, proposals, souls, users, webhooks
from identity.admin.proposals import pending_badge

__all__ = ["audit", "groups", "pending_badge", "proposals", "souls", "users", "webhooks"]
