"""Store what must still be erased from the automatic backups, in encrypted job files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inference import encryption
from memory.forgetting import pending
from soulkeep.backups import disk


@dataclass(frozen=True)
class Job:
    backups: list[str]
    """The backups that existed at the erasure. If a later one has the same words, they were stored again."""
    erased: dict[str, Any]


def add(kind: pending.Kind, owner_id: int, erased: dict[str, Any]) -> None:
    backups = [path.name for path in disk.list_automatic()]
    if backups or any(disk.get_folder().glob(disk.PARTIAL_FILES)):
        pending.add(kind, owner_id, encryption.encrypt(json.dumps(vars(Job(backups, erased)))))


def read(path: Path) -> Job | None:
    """Return the job, or None if its file is incomplete or was encrypted under another secret key."""
    text = encryption.decrypt(path.read_text(encoding="ascii"))
    return Job(**json.loads(text)) if text else None
