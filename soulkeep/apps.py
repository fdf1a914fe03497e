from importlib import import_module

from django.apps import AppConfig


class SoulkeepConfig(AppConfig):
    name = "soulkeep"

    def ready(self) -> None:
        # Not in the package's __init__, which client commands import and must keep light.
        import_module("soulkeep.celery")
        import_module("identity.isolation").connect()
