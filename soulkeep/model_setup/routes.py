"""Read and change the installation's routes, as an admin."""

from collections.abc import Collection

from django.contrib.admin.models import CHANGE, DELETION, LogEntry
from django.db import transaction

from identity.actors import Actor
from inference.models import Route

SETTINGS = ("base_url", "model", "sealed_key", "timeout", "reasoning_effort")


def list_by_name(actor: Actor) -> dict[str, Route]:
    actor.require_admin()
    return Route.objects.in_bulk(field_name="name")


def get_settings(route: Route) -> dict[str, object]:
    return {name: getattr(route, name) for name in SETTINGS}


def find_sealed_key(actor: Actor, address: str, names: Collection[str]) -> str:
    """Return the key that is saved for `address`, preferring that of a named route, or "".

    Never one of another address, or a key could be read by pointing its route at one's own server.
    """
    saved = sorted(list_by_name(actor).values(), key=lambda route: route.name not in names)
    return next((route.sealed_key for route in saved if route.base_url.rstrip("/") == address), "")


@transaction.atomic
def save(actor: Actor, names: Collection[str], model: Route) -> None:
    """Give each named route the settings of `model`, which is an unsaved route."""
    actor.require_admin()
    saved = [Route.objects.update_or_create(name=name, defaults=get_settings(model))[0] for name in names]
    LogEntry.objects.log_actions(actor.user.pk, saved, CHANGE, f"{model.model} at {model.base_url}")


@transaction.atomic
def remove(actor: Actor, name: str) -> None:
    if route := list_by_name(actor).get(name):
        LogEntry.objects.log_actions(actor.user.pk, [route], DELETION)
        route.delete()
