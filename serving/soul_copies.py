"""Copy a soul with its memories and sessions. The settings page lists what is not copied."""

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
"""Each model to copy, with its ORM lookup to the soul. A model comes after those that it requires."""

CURSORS = {
    ("memory.Session", "closed_through"): "memory.Message",
    ("memory.Session", "read_through"): "memory.Message",
    ("memory.Survey", "after"): "memory.Memory",
    ("memory.EmbeddingCursor", "after"): "memory.Memory",
}
"""Integer fields that hold the last processed id of another model, and are not foreign keys."""

_BATCH_ROWS = 500
NewIds = dict[str, dict[int, int]]
"""For each model, a map from an original's id to its copy's, in ascending order."""


def copy_soul(actor: Actor, soul: Soul, name: str) -> Soul:
    actor.require_owner(soul)
    # Do this first: the copy has no audit log to tell which words an earlier release erased.
    sessions.add_missing_passages(soul)
    with lock_soul(soul, even_if_archived=True), writing(soul, even_if_archived=True):
        copied_soul = seeds.copy_soul(actor, soul, name)
        new_ids: NewIds = {Soul._meta.label: {soul.pk: copied_soul.pk}}
        for label, lookup in TABLES.items():
            new_ids[label] = _copy_rows(apps.get_model(label), {lookup: soul}, new_ids)
        for (label, field), target in CURSORS.items():
            _remap_cursors(apps.get_model(label), {TABLES[label]: copied_soul}, field, new_ids[target])
    return copied_soul


def _copy_rows(model: type[Owned], soul_filter: dict[str, Soul], new_ids: NewIds) -> dict[int, int]:
    """Copy a model's rows and return their new ids. A foreign key to an uncopied row becomes null."""
    keys = {
        field: field.related_model._meta.label
        for field in model._meta.concrete_fields
        if isinstance(field.related_model, type) and issubclass(field.related_model, Owned)
    }
    self_references = [field for field, target in keys.items() if target == model._meta.label]
    copied: dict[int, int] = {}
    originals = model.objects.filter(**soul_filter)
    ids = iter(list(originals.order_by("pk").values_list("pk", flat=True)))
    while batch := list(islice(ids, _BATCH_ROWS)):
        rows = {row.pk: row for row in model.objects.filter(pk__in=batch).order_by("pk")}
        for row in rows.values():
            row.pk, row._state.adding = None, True
            for field, target in keys.items():
                setattr(row, field.attname, new_ids.get(target, {}).get(getattr(row, field.attname)))
        # Starting a session does not take the soul's lock, so a row's session may not have been copied.
        rows = {pk: row for pk, row in rows.items() if _has_parents(row, list(keys))}
        model.objects.bulk_create(rows.values())
        copied |= {pk: row.pk for pk, row in rows.items()}
    for field in self_references:
        for pk, target_id in originals.exclude(**{field.name: None}).values_list("pk", field.attname):
            model.objects.filter(pk=copied[pk]).update(**{field.attname: copied.get(target_id)})
    return copied


def _has_parents(row: Owned, keys: list[Any]) -> bool:
    return all(field.null or getattr(row, field.attname) is not None for field in keys)


def _remap_cursors(model: type[Owned], soul_filter: dict[str, Soul], field: str, ids: dict[int, int]) -> None:
    old, new = list(ids), [0, *ids.values()]
    rows = list(model.objects.filter(**soul_filter).only(field))
    for row in rows:
        setattr(row, field, new[bisect_right(old, getattr(row, field))])
    model.objects.bulk_update(rows, [field], batch_size=_BATCH_ROWS)
