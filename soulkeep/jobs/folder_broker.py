"""A Celery broker that is only a folder, for installations without Redis.

Kombu's own filesystem transport lets a worker read a message that is still being written, and passes
messages through the system's temporary folder. Here they appear by rename and stay in the data folder.
"""

import time
import uuid
from collections import defaultdict, deque
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

from soulkeep import data_dir


class Channel(virtual.Channel):
    """A queue of files. `_size` is left out: Kombu calls it for each connection, and nothing uses it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._listed: defaultdict[str, deque[Path]] = defaultdict(deque)

    def _ensure_folder(self, queue: str) -> Path:
        folder = data_dir.locate() / "queue" / queue
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def _list_messages(self, queue: str) -> list[Path]:
        return sorted(self._ensure_folder(queue).glob("*.json"))

    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:
        draft = self._ensure_folder(queue) / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(json.dumps(message))
            draft.rename(draft.with_suffix(".json"))
        except OSError:
            draft.unlink(missing_ok=True)
            raise

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        # One listing serves all the messages in it, so that taking one costs the same whatever the backlog.
        listed = self._listed[queue]
        if not listed:
            listed.extend(self._list_messages(queue))
        while listed:
            path = listed.popleft()
            try:
                text = path.read_text()
                path.unlink()
                return json.loads(text)
            except (FileNotFoundError, ValueError):
                # Another worker took the message, or a power cut emptied it. A sweep retries the job.
                continue
        raise Empty

    def _purge(self, queue: str) -> int:
        waiting = self._list_messages(queue)
        for path in waiting:
            path.unlink(missing_ok=True)
        return len(waiting)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.2
