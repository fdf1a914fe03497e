"""Repeat, on a restored backup, the erasures that were made after the backup was taken."""

from identity import scope
from identity.models import Soul
from memory.forgetting import erasure, removal, sources, text_fields, tombstones
from memory.forgetting.text_fields import FACTS, SESSIONS, Place
from memory.forgetting.traces import schedule_secure_delete
from memory.models import Session


def erase_again() -> int:
    """Apply every tombstone to every soul, and return the number of rows that changed."""
    records = tombstones.read_rows()
    total = 0
    for soul in list(Soul.objects.select_related("owner")) if records else ():
        with scope.owner(soul.owner_id):
            total += _erase_in_soul(soul, records)
    return total


def _erase_in_soul(soul: Soul, records: dict[str, tombstones.Record]) -> int:
    found, erased_sessions = _find_erased(soul, records)
    if not (found or erased_sessions):
        return 0
    schedule_secure_delete(soul.owner_id)
    with removal.removing(soul) as removed:
        removed.erases = removed.is_repeat = True
        erasure.erase_places(removed, found)
        erasure.delete_rows(removed, erased_sessions)
    return len({place.key[:2] for place in found}) + len(erased_sessions)


def _find_erased(soul: Soul, records: dict[str, tombstones.Record]) -> tuple[list[Place], list[Session]]:
    """Return the spans to erase, and the sessions to delete whole."""
    found: list[Place] = []
    erased_sessions = []
    for table in text_fields.ALL:
        rows = table.rows(soul)
        for pk, created_at in list(rows.values_list("pk", "created_at")):
            digest = tombstones.hash_row(soul, table.label, pk, created_at)
            if digest not in records:
                continue
            row, record = rows.get(pk=pk), records[digest]
            if record.get("all") and table is SESSIONS:
                erased_sessions.append(row)
            elif record.get("all") and table is FACTS:
                found += sources.list_fact_places(row)
            else:
                for name in table.fields:
                    spans = list(tombstones.find_parts(digest, record, getattr(row, name) or ""))
                    if spans:
                        found.append(Place(table, row, name, spans))
    return found, erased_sessions
