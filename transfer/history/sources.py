"""Find and read the histories in a file, a zip or a folder."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path

from transfer.history.conversations import Item, Skipped
from transfer.history.readers import (
    claude_code,
    codex,
    exports,
    files,
    finding,
    json_lines,
    logs,
    openclaw,
    openclaw_database,
    openclaw_senders,
)
from transfer.history.readers.assembly import Header, Unreadable, make_title
from transfer.history.readers.fields import Fields
from transfer.history.readers.files import File
from transfer.history.readers.finding import Found

# Called with the bytes read so far, and the bytes to read in all.
OnProgress = Callable[[int, int], None]

NO_HISTORY = "It holds no history of ChatGPT, Claude.ai, Claude Code, Codex, OpenClaw or mem0."
ONLY_LINKS = "It has only the links to a Claude.ai export. Download the zips that it lists, and import those."
_LOG_READERS: dict[str, logs.ReadLog] = {claude_code.SOURCE: claude_code.read, codex.SOURCE: codex.read}


def is_history(path: Path, scratch: Path | None = None) -> bool:
    """Tell whether `path` holds a history, and is no agent's workspace or vault."""
    with ExitStack() as stack, suppress(Unreadable):
        search = finding.Search(path, stack, scratch)
        return not search.has_notes() and any(isinstance(each, Found) for each in search.find())
    return False


def read(
    *paths: Path,
    scratch: Path | None = None,
    on_progress: OnProgress | None = None,
    wants_folder: Callable[[str], bool] | None = None,
) -> Iterator[Item]:
    """Yield every item in `paths`, in the same order each time. Bad input is yielded as `Skipped`.

    Each path is a file, a zip, or a folder of either. An id comes twice if two files hold its conversation.
    A log that starts in a folder that `wants_folder` refuses is not read. What must be unpacked goes into
    `scratch`, or else into the system's temporary folder.
    """
    progress = _Progress(on_progress)
    with ExitStack() as stack:
        planned: list[tuple[_Reading, list[Found]]] = []
        for path in paths:
            try:
                search = finding.Search(path, stack, scratch, progress.advance)
            except Unreadable as error:
                yield Skipped("", make_title(path.name), error.explain())
                continue
            results = list(search.find())
            yield from (each for each in results if isinstance(each, Skipped))
            found = [each for each in results if isinstance(each, Found)]
            if not results:
                yield Skipped("", make_title(path.name), NO_HISTORY)
            if any(each.format != finding.MANIFEST for each in found):
                found = [each for each in found if each.format != finding.MANIFEST]
            wanted = [
                each for each in found if not (wants_folder and each.folder) or wants_folder(each.folder)
            ]
            reading = _Reading(search.by_path, scratch)
            planned += [(reading, group) for group in _group_by_thread(wanted)]
        progress.total = sum(each.file.size for _, group in planned for each in group)
        for reading, group in planned:
            progress.start([each.file for each in group])
            try:
                yield from reading.read(group)
            except Unreadable as error:
                yield group[0].file.skip(error.explain())
            progress.finish()


def _group_by_thread(found: list[Found]) -> list[list[Found]]:
    """Put the files of one Codex thread together, oldest first. Each other file is read alone."""
    groups: dict[object, dict[str, Found]] = defaultdict(dict)
    for number, each in enumerate(found):
        key = each.session if each.format == codex.SOURCE and each.session else number
        # While Codex compresses a log, it exists twice.
        groups[key].setdefault(each.file.name.removesuffix(".zst"), each)
    return [[group[name] for name in sorted(group)] for group in groups.values()]


class _Reading:
    """Reads the files of one path. Some formats need a file that lies beside theirs."""

    def __init__(self, by_path: dict[str, File], scratch: Path | None) -> None:
        self._by_path, self._scratch = by_path, scratch
        self._load_owner = cache(openclaw_senders.load_owner)
        self._list_others_sessions = cache(self._read_session_index)

    def read(self, group: list[Found]) -> Iterator[Item]:
        file, kind, session, _ = group[0]
        header = Header(kind, file.name.partition(".jsonl")[0])
        if kind == finding.EXPORT:
            yield from exports.read(file)
        elif kind == finding.MANIFEST:
            yield file.skip(ONLY_LINKS)
        elif kind == finding.DATABASE:
            yield from self._read_database(file)
        elif kind == openclaw.SOURCE and session in self._list_others_sessions(file.folder):
            yield header.skip(openclaw.NOT_THE_OWNERS, damaged=False)
        elif kind == openclaw.SOURCE:
            yield from logs.read(
                header, _read_lines(group), partial(openclaw.read, owner=self._find_owner(file))
            )
        else:
            yield from logs.read(header, _read_lines(group), _LOG_READERS[kind])

    def _read_database(self, file: File) -> Iterator[Item]:
        with ExitStack() as stack:
            path = files.put_on_disk(file, stack, self._scratch)
            # The latest messages are in the write-ahead log.
            log = self._by_path.get(f"{file.path}-wal")
            if log and not file.on_disk:
                log.copy(path.with_name(f"{path.name}-wal"))
            yield from openclaw_database.read(path, self._find_owner(file))

    def _find_owner(self, file: File) -> openclaw_senders.Owner:
        return self._load_owner(file.on_disk.parent) if file.on_disk else openclaw_senders.UNKNOWN_OWNER

    def _read_session_index(self, folder: str) -> set[str]:
        index = self._by_path.get(f"{folder}sessions.json")
        if not index:
            return set()
        with index.open() as stream:
            return openclaw.list_others_sessions(
                json_lines.parse(stream.read(json_lines.MAX_LINE_CHARS)) or {}
            )


def _read_lines(group: list[Found]) -> Iterator[Fields | None]:
    for each in group:
        yield from json_lines.read(each.file.open())


class _Progress:
    def __init__(self, report: OnProgress | None) -> None:
        self._report = report
        self.total = self._done = self._end = 0

    def start(self, group: list[File]) -> None:
        self._end += sum(file.size for file in group)
        for file in group:
            file.on_read = self.advance

    def finish(self) -> None:
        self.advance(self._end - self._done)

    def advance(self, size: int) -> None:
        # A log may grow while it is read.
        self._done = min(self._done + size, self._end)
        if self._report:
            self._report(self._done, self.total)
