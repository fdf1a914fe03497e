"""Connect Celery, the database wrappers and the erasure cleaners when Django starts."""

from importlib import import_module

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from soulkeep.db import sqlite_write_lock


class SoulkeepConfig(AppConfig):
    name = "soulkeep"

    def ready(self) -> None:
        # Not in the package's __init__, which client commands import and must keep light.
        import_module("soulkeep.celery")
        import_module("identity.rls").connect_signals()
        connection_created.connect(sqlite_write_lock.install_wrapper)
        _register_cleaners()


def _register_cleaners() -> None:
    """Tell erasure about the packages above `memory` that keep copies of erased words."""
    from memory.forgetting import removal
    from memory.relationship.forgetting import clear_drafts
    from memory.search.embedding import drop_segments
    from presets.wizard.forgetting import clear_answers
    from serving import forgetting
    from soulkeep.backups.erasure import erase_from_backups
    from transfer.importers.uploads import clear_after_erasure

    removal.CLEANERS[:] = [
        clear_drafts,
        clear_answers,
        clear_after_erasure,
        forgetting.clear_copies,
        erase_from_backups,
        lambda removed: drop_segments(removed.soul, removed.memory_ids),
    ]
