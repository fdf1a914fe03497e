"""One module for each format. Real folders mix formats, so every reader is asked, the most exact first."""

from typing import Protocol

from serving.imports.folders import Folder
from serving.imports.readers import card, exported, layered, letta, notes, set_aside, vault, workspace


class Reader(Protocol):
    TITLE: str

    def read(self, folder: Folder) -> None:
        """Take the files that this format knows, and add them to `folder.plan`."""


ALL: tuple[Reader, ...] = (vault, exported, card, letta, set_aside, layered, workspace, notes)
