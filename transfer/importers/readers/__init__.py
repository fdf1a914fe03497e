"""One reader for each format. Real folders mix formats, so every reader runs, the most specific first."""

from typing import Protocol

from transfer.importers.folders import Folder
from transfer.importers.readers import (
    character_card,
    layered,
    letta,
    notes,
    platform_export,
    unused_files,
    vault,
    workspace,
)


class Reader(Protocol):
    TITLE: str

    def read(self, folder: Folder) -> None:
        """Take the files that this format knows, and add them to `folder.plan`."""


ALL: tuple[Reader, ...] = (
    vault,
    platform_export,
    character_card,
    letta,
    unused_files,
    layered,
    workspace,
    notes,
)
