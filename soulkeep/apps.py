from importlib import import_module

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from soulkeep import turnstile


class SoulkeepConfig(AppConfig):
    name = "soulkeep"

    def ready(self) -> None:
        # Not in the package's __init__, which client commands import and must keep light.
        import_module("soulkeep.celery")
        import_module("identity.rls").connect()
        connection_created.connect(turnstile.watch)
