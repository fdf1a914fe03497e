"""What an erasure has yet to take out of the automatic backups. It is encrypted, and deleted once done."""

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
    """The names of those that existed at the erasure. In a later one, the same words were said anew."""
    erased: dict[str, Any]


def add(kind: pending.Kind, owner_id: int, erased: dict[str, Any]) -> None:
    backups = [path.name for path in disk.list_automatic()]
    if backups or any(disk.folder().glob(disk.DRAFTS)):
        pending.add(kind, owner_id, encryption.seal(json.dumps(vars(Job(backups, erased)))))


def read(path: Path) -> Job | None:
    """None if it is not whole, or was encrypted under another secret key."""
    text = encryption.unseal(path.read_text(encoding="ascii"))
    return Job(**json.loads(text)) if text else None
