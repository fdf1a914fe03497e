"""Set aside files that look unused. They are listed, and imported only if the owner asks."""

import re
from functools import cache

from transfer.importers import archive_reader, unused_names
from transfer.importers.folders import TEXT_FILE, Folder
from transfer.importers.plans import make_printable

TITLE = "files set aside"


def read(folder: Folder) -> None:
    # A skill's folder is named for what the skill does, which may be to back up or to archive.
    skills = {
        source.name.rpartition("/")[0] for source in folder.find_matching(r"(?:.*/)?skills/[^/]+/skill\.md")
    }
    is_unused = cache(unused_names.is_unused_folder)
    for source in folder.find_matching(TEXT_FILE):
        if archive_reader.is_secret(source.name) or archive_reader.is_vendored(source.name):
            continue
        for part in re.finditer(r"([^/]+)/", source.name):
            inside = source.name[: part.end(1)]
            if is_unused(part[1]) and inside not in skills:
                group = source.path.removesuffix(source.name) + inside
                folder.set_aside(
                    source, f"{make_printable(inside)}/ looks like a folder that is not in use.", group
                )
                break
        else:
            if unused_names.is_old_copy(source.name.rpartition("/")[2]):
                folder.set_aside(source, "It looks like an old copy of another file.")
