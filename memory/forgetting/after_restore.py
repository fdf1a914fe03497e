"""Erasing again, from a backup that has just been restored, what was erased after it was made."""

from identity import scope
from identity.models import Soul
from memory.forgetting import erasure, removal, sources, text_fields, tombstones
from memory.forgetting.text_fields import FACTS, SESSIONS, Place
from memory.forgetting.traces import leave_no_bytes
from memory.models import Session


def erase_again() -> int:
    """Return the number of rows that lost something."""
    records = tombstones.read_rows()
    total = 0
    for soul in list(Soul.objects.select_related("owner")) if records else ():
        with scope.owner(soul.owner_id):
            total += _erase_in(soul, records)
    return total


def _erase_in(soul: Soul, records: dict[str, tombstones.Record]) -> int:
    found, doomed = _find(soul, records)
    if not (found or doomed):
        return 0
    leave_no_bytes(soul.owner_id)
    with removal.removing(soul) as removed:
        removed.erases = removed.is_repeat = True
        erasure.erase_places(removed, found)
        erasure.delete_rows(removed, doomed)
    return len({place.key[:2] for place in found}) + len(doomed)


def _find(soul: Soul, records: dict[str, tombstones.Record]) -> tuple[list[Place], list[Session]]:
    found: list[Place] = []
    doomed = []
    for table in text_fields.ALL:
        rows = table.rows(soul)
        for pk, created_at in list(rows.values_list("pk", "created_at")):
            digest = tombstones.hash_row(soul, table.label, pk, created_at)
            if digest not in records:
                continue
            row, record = rows.get(pk=pk), records[digest]
            if record.get("all") and table is SESSIONS:
                doomed.append(row)
            elif record.get("all") and table is FACTS:
                found += sources.list_fact(row)
            else:
                for name in table.fields:
                    spans = list(tombstones.find_parts(digest, record, getattr(row, name) or ""))
                    found += [Place(table, row, name, spans)] if spans else []
    return found, doomed
