"""Copying a soul with all that it remembers. The settings page lists what is left out."""

from bisect import bisect_right
from itertools import islice
from typing import Any

from django.apps import apps

from identity.actors import Actor
from identity.models import Owned, Soul
from identity.transactions import lock_soul
from memory.sessions import sessions
from memory.store_lock import writing
from presets.wizard import seeds

TABLES = {
    "identity.Secret": "soul",
    "identity.Observation": "soul",
    "identity.Dismissal": "observation__soul",
    "memory.Reminder": "soul",
    "memory.Session": "soul",
    "memory.Message": "session__soul",
    "memory.Store": "soul",
    "memory.Memory": "soul",
    "memory.Correction": "memory__soul",
    "memory.Entity": "soul",
    "memory.Alias": "soul",
    "memory.Mention": "memory__soul",
    "memory.Finding": "soul",
    "memory.Link": "source__soul",
    "memory.Merge": "kept__soul",
    "memory.Survey": "store__soul",
    "memory.Embedding": "soul",
    "memory.EmbeddingCursor": "soul",
}
"""Each with its way to the soul. A table comes after those that its rows must point at."""

CURSORS = {
    ("memory.Session", "closed_through"): "memory.Message",
    ("memory.Session", "read_through"): "memory.Message",
    ("memory.Survey", "after"): "memory.Memory",
    ("memory.EmbeddingCursor", "after"): "memory.Memory",
}
"""Fields that hold the last id read of another table, and are no foreign keys."""

_BATCH = 500
NewIds = dict[str, dict[int, int]]
"""By table, from each original's id to its copy's, in rising order."""


def copy_soul(actor: Actor, soul: Soul, name: str) -> Soul:
    actor.require_owner(soul)
    # The copy has no log to tell which of an earlier release's words were erased.
    sessions.add_missing_passages(soul)
    with lock_soul(soul, even_if_archived=True), writing(soul, even_if_archived=True):
        twin = seeds.copy_soul(actor, soul, name)
        new_ids: NewIds = {Soul._meta.label: {soul.pk: twin.pk}}
        for label, way in TABLES.items():
            new_ids[label] = _copy_rows(apps.get_model(label), {way: soul}, new_ids)
        for (label, field), target in CURSORS.items():
            _move_cursors(apps.get_model(label), {TABLES[label]: twin}, field, new_ids[target])
    return twin


def _copy_rows(model: type[Owned], of_the_soul: dict[str, Soul], new_ids: NewIds) -> dict[int, int]:
    """Every field is copied. A key to a row that is left out is emptied."""
    keys = {
        field: field.related_model._meta.label
        for field in model._meta.concrete_fields
        if isinstance(field.related_model, type) and issubclass(field.related_model, Owned)
    }
    to_itself = [field for field, target in keys.items() if target == model._meta.label]
    copied: dict[int, int] = {}
    originals = model.objects.filter(**of_the_soul)
    ids = iter(list(originals.order_by("pk").values_list("pk", flat=True)))
    while batch := list(islice(ids, _BATCH)):
        rows = {row.pk: row for row in model.objects.filter(pk__in=batch).order_by("pk")}
        for row in rows.values():
            row.pk, row._state.adding = None, True
            for field, target in keys.items():
                setattr(row, field.attname, new_ids.get(target, {}).get(getattr(row, field.attname)))
        # Sessions take no lock of ours, so one may have begun since they were copied.
        rows = {pk: row for pk, row in rows.items() if _has_parents(row, list(keys))}
        model.objects.bulk_create(rows.values())
        copied |= {pk: row.pk for pk, row in rows.items()}
    for field in to_itself:
        for pk, target_id in originals.exclude(**{field.name: None}).values_list("pk", field.attname):
            model.objects.filter(pk=copied[pk]).update(**{field.attname: copied.get(target_id)})
    return copied


def _has_parents(row: Owned, keys: list[Any]) -> bool:
    return all(field.null or getattr(row, field.attname) is not None for field in keys)


def _move_cursors(model: type[Owned], of_the_twin: dict[str, Soul], field: str, ids: dict[int, int]) -> None:
    old, new = list(ids), [0, *ids.values()]
    rows = list(model.objects.filter(**of_the_twin).only(field))
    for row in rows:
        setattr(row, field, new[bisect_right(old, getattr(row, field))])
    model.objects.bulk_update(rows, [field], batch_size=_BATCH)
