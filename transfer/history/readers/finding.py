"""Find the files that hold a history, and tell their formats by their contents."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from transfer.history.conversations import Skipped
from transfer.history.readers import (
    claude_code,
    codex,
    exports,
    files,
    json_lines,
    openclaw,
    openclaw_database,
)
from transfer.history.readers.assembly import Unreadable
from transfer.history.readers.fields import get_string
from transfer.history.readers.files import File

EXPORT, DATABASE, MANIFEST = "export", "database", "manifest"
MAX_INNER_ZIP_BYTES = files.MAX_FILE_BYTES
_LINES_TRIED = 50
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_CANDIDATE = re.compile(r"\.(?:json|ndjson|jsonl(?:\.reset\.[^/]*)?(?:\.zst)?|sqlite|zip)$", re.IGNORECASE)
# Attachments to ChatGPT's conversations, which may be any kind of file.
_ATTACHMENT = re.compile(r"(?:^|/)(?:file[-_][A-Za-z0-9]{20}|Files__)")
# Runs with no person, and copies of a session's log.
_NOT_A_SESSION = re.compile(
    r"(?:^|/)(?:subagents/|codex-home/|cold/\w{64}\.|\._)|\.(?:checkpoint|trajectory)\."
)
_LOG_NAME = re.compile(rf"(?:rollout-.*|{_UUID})\.jsonl(?:\.zst)?")
_MANIFEST_NAME = re.compile(rf"manifest-{_UUID}.*\.json")
_NOTE = re.compile(
    r"(?:^|/)\.soulkeep/vault\.json$|(?<!readme)\.(?:md|markdown|mdc|af)$|\.cursorrules$", re.I
)
# Claude Code keeps its own notes, and tools' long results, beside a project's logs.
_BESIDE_LOGS = re.compile(rf"(?:^|/)(?:(?:[A-Za-z]-)?-[^/]*/memory|{_UUID})/")
_EXPORT_COMPANIONS = ("chat.html", "user.json", "users.json", "export_manifest.json")


class Found(NamedTuple):
    file: File
    format: str
    """EXPORT, DATABASE, MANIFEST, or the source whose log this is."""
    session: str = ""
    folder: str = ""
    """The folder that the session ran in, if the log's first lines name it."""


class Search:
    """The files of one path, whose zips stay open until `stack` closes.

    A zip in a zip is unpacked in `scratch`. `on_read` is called all along, since that can take minutes.
    """

    def __init__(
        self, path: Path, stack: ExitStack, scratch: Path | None, on_read: Callable[[int], None] | None = None
    ) -> None:
        self._stack, self._scratch, self._on_read, self._inner_zip_bytes = stack, scratch, on_read, 0
        self._lone: File | None = None
        self._unreadable: list[Skipped] = []
        self.by_path: dict[str, File] = {}
        if path.is_dir():
            listed, self._unreadable = files.list_folder(path)
            self._files = [each for file in listed for each in self._unpack(file)]
        else:
            file = files.describe(path, path.name)
            self._lone = None if _is_zip(file) else file
            self._files = [file] if self._lone else files.list_zip(file, stack, scratch)
        self.by_path |= {file.path: file for file in self._files}
        # The folders of a history in which Markdown files are its own.
        self._own_folders = [file.folder for file in self._files if self._marks_own_folder(file)]

    def _unpack(self, file: File) -> list[File]:
        """List a zip's members in its place, so that an agent's files are seen in a zip too."""
        if not file.name.lower().endswith(".zip") or _is_excluded(file):
            return [file]
        try:
            return self._list_zip(file)
        except Unreadable as error:
            self._unreadable.append(file.skip(error.explain()))
            return []

    def _marks_own_folder(self, file: File) -> bool:
        if exports.FILE_NAME.fullmatch(file.name):
            return any(file.folder + name in self.by_path for name in _EXPORT_COMPANIONS)
        return file.name == openclaw_database.NAME

    def has_notes(self) -> bool:
        """Tell whether there are files of an agent or a vault, which the import of souls reads."""
        logs = (file for file in self._files if _LOG_NAME.fullmatch(file.name))
        own = (*self._own_folders, *{f"{file.folder}memory/" for file in logs})
        return any(
            not (file.path.startswith(own) and file.folder not in self._own_folders)
            for file in self._files
            if _NOTE.search(file.path)
            and not _ATTACHMENT.search(file.path)
            and not _BESIDE_LOGS.search(file.path)
        )

    def find(self) -> Iterator[Found | Skipped]:
        yield from self._unreadable
        yield from self._find_among(self._files, opens_zips=True)

    def _find_among(self, listed: list[File], *, opens_zips: bool) -> Iterator[Found | Skipped]:
        for file in listed:
            if file is not self._lone and (_is_excluded(file) or not _CANDIDATE.search(file.name)):
                continue
            file.on_read = self._on_read
            try:
                if not _is_zip(file):
                    yield from _identify(file)
                elif opens_zips:
                    # OpenAI's privacy portal sends zips in a zip. Nothing is nested deeper.
                    yield from self._find_among(self._list_zip(file), opens_zips=False)
            except Unreadable as error:
                yield file.skip(error.explain())

    def _list_zip(self, file: File) -> list[File]:
        self._inner_zip_bytes += 0 if file.on_disk else file.size
        if self._inner_zip_bytes > MAX_INNER_ZIP_BYTES:
            raise Unreadable(f"the zips in the zip take more than {MAX_INNER_ZIP_BYTES // 2**30} GiB")
        members = files.list_zip(file, self._stack, self._scratch)
        self.by_path |= {member.path: member for member in members}
        if len(self.by_path) > files.MAX_FILES:
            raise Unreadable(f"the zips have more than {files.MAX_FILES:,} files")
        return members


def _is_excluded(file: File) -> bool:
    return bool(_ATTACHMENT.search(file.path) or _NOT_A_SESSION.search(file.path))


def _is_zip(file: File) -> bool:
    return file.name.lower().endswith(".zip") or file.starts_with(files.ZIP_MAGIC)


def _identify(file: File) -> Iterator[Found | Skipped]:
    if file.starts_with(openclaw_database.MAGIC):
        if Path(openclaw_database.NAME).stem in file.name:
            yield Found(file, DATABASE)
    elif _MANIFEST_NAME.fullmatch(file.name):
        yield Found(file, MANIFEST)
    elif found := _identify_json(file):
        yield found
    elif file.size and _LOG_NAME.fullmatch(file.name):
        yield file.skip("It is not a log in a known format.")


def _identify_json(file: File) -> Found | None:
    try:
        # First, since an export may be one very long line.
        if exports.recognises(file):
            return Found(file, EXPORT)
    except Unreadable:
        # A log goes on after a damaged line.
        if log := _identify_log(file):
            return log
        raise
    return _identify_log(file)


def _identify_log(file: File) -> Found | None:
    found = None
    with file.open() as stream:
        for entry in filter(None, islice(json_lines.read(stream), _LINES_TRIED)):
            if codex.recognises(entry):
                folder = get_string(entry["payload"].get("cwd"))
                return Found(file, codex.SOURCE, codex.get_thread_id(entry), folder)
            if openclaw.recognises(entry):
                return Found(file, openclaw.SOURCE, entry["id"], get_string(entry.get("cwd")))
            if claude_code.recognises(entry):
                found = Found(file, claude_code.SOURCE, folder=get_string(entry.get("cwd")))
                if found.folder:
                    break
    return found
