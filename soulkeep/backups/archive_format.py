"""The file: a zip of a manifest, and JSON lines for each table. `docs/backup.md` describes it."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from importlib.metadata import version
from typing import IO, Annotated, Literal

from django.utils import timezone
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from identity.errors import Invalid
from identity.limits import MIB
from soulkeep.backups.tables import Row, Rows

FORMAT = 1
RELEASE = version("soulkeep")
MANIFEST = "manifest.json"
MANIFEST_BYTES = MIB
ROW_BYTES = 64 * MIB

Kind = Literal["soulkeep-backup", "soulkeep-owner-data"]
Count = Annotated[int, Field(ge=0, lt=2**63)]


class Damaged(Invalid):
    code = "damaged"

    def __init__(self, cause: object) -> None:
        super().__init__(f"This backup is damaged: {str(cause).rstrip('.')}. Use another copy of it.")


class TooNew(Invalid):
    code = "newer_release"

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"A newer release made this backup ({cause}), and this is {RELEASE}. Upgrade Soulkeep first."
        )


class NotABackup(Invalid):
    code = "not_a_backup"


class Entry(BaseModel):
    rows: Count
    sha256: str
    last_id: Count = 0


class Manifest(BaseModel):
    kind: Kind
    format: Annotated[int, Field(ge=1)]
    release: str
    created_at: AwareDatetime
    migrations: list[str]
    tables: dict[str, Entry]

    def count(self, table: str) -> int:
        return self.tables[table].rows if table in self.tables else 0


def write(
    file: IO[bytes],
    kind: Kind,
    migrations: list[str],
    tables: Mapping[str, Rows],
    last_ids: Mapping[str, int] = {},
    of: datetime | None = None,
) -> Manifest:
    manifest = Manifest(
        kind=kind,
        format=FORMAT,
        release=RELEASE,
        created_at=of or timezone.now(),
        migrations=migrations,
        tables={},
    )
    with zipfile.ZipFile(file, "w") as archive:
        for table, rows in tables.items():
            digest, count = hashlib.sha256(), 0
            # A cursor that a full disk leaves open has to close before its transaction does.
            with (
                closing(rows),
                archive.open(_info(_member(table), manifest), "w", force_zip64=True) as member,
            ):
                for row in rows:
                    # Half a surrogate pair has no UTF-8, and this spells it as JSON does.
                    line = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
                    member.write(line)
                    digest.update(line)
                    count += 1
            entry = Entry(rows=count, sha256=digest.hexdigest(), last_id=last_ids.get(table, 0))
            manifest.tables[table] = entry
        archive.writestr(_info(MANIFEST, manifest), manifest.model_dump_json(indent=1))
    return manifest


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


def _info(name: str, manifest: Manifest) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name, manifest.created_at.timetuple()[:6])
    info.compress_type = zipfile.ZIP_DEFLATED
    return info


class Archive:
    """A backup to read. Nothing is unpacked, and no more than one row is held at a time."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        if (start := file.read(16)) == b"SQLite format 3\0":
            raise NotABackup(
                "This is a SQLite database, and no backup file. To go back to it, stop Soulkeep, move"
                " soulkeep.sqlite3 with its -wal and -shm files out of the data folder,"
                " and put this in its place."
            )
        if not start.startswith(b"PK"):
            raise NotABackup("This is not a Soulkeep backup. Give a file that `soulkeep backup` wrote.")
        with _unzipping("it is cut short, or its table of contents is broken"):
            self._zip = zipfile.ZipFile(file)
        self.manifest = self._manifest()
        listed = [MANIFEST, *map(_member, self.manifest.tables)]
        if sorted(name for name in self._zip.namelist() if not name.endswith("/")) != sorted(listed):
            raise Damaged("its files are not those that its manifest lists")
        self.unpacked_bytes = sum(info.file_size for info in self._zip.infolist())

    def _manifest(self) -> Manifest:
        data = None
        if MANIFEST in self._zip.namelist():
            with self._open(MANIFEST) as member:
                text = member.read(MANIFEST_BYTES + 1)
                if len(text) > MANIFEST_BYTES:
                    raise Damaged(f"its manifest is over {MANIFEST_BYTES // MIB} MiB")
                data = json.loads(text)
        kind = data.get("kind") if isinstance(data, dict) else None
        if kind == "soulkeep-owner-data":
            raise NotABackup("This is one owner's download. Give a file that `soulkeep backup` wrote.")
        if not data or kind != "soulkeep-backup":
            raise NotABackup("This zip is not a Soulkeep backup. Give a file that `soulkeep backup` wrote.")
        if isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise TooNew(f"format {data['format']}")
        try:
            return Manifest.model_validate(data)
        except ValidationError as error:
            raise Damaged(f"its manifest has no valid {error.errors()[0]['loc'][0]}") from error

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        # Python unpacks the other methods without a bound on memory.
        if self._zip.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Damaged(f"{name} is packed in a way that no backup is")
        with _unzipping(f"{name} cannot be read"), self._zip.open(name) as member:
            yield member

    def _lines(self, table: str) -> Iterator[bytes]:
        entry, digest, count = self.manifest.tables[table], hashlib.sha256(), 0
        with self._open(_member(table)) as member:
            while count <= entry.rows and (line := member.readline(ROW_BYTES + 1)):
                if len(line) > ROW_BYTES:
                    raise Damaged(f"a row of {table} is over {ROW_BYTES // MIB} MiB")
                digest.update(line)
                count += 1
                yield line
        if (count, digest.hexdigest()) != (entry.rows, entry.sha256):
            raise Damaged(f"{table} does not match its checksum")

    def rows(self, table: str) -> Iterator[Row]:
        for line in self._lines(table):
            if not isinstance(row := json.loads(line), dict):
                raise ValueError("a line is not a row")
            yield row

    def verify(self) -> None:
        for table in self.manifest.tables:
            for _ in self._lines(table):
                pass


@contextmanager
def _unzipping(cause: str) -> Iterator[None]:
    try:
        yield
    # RuntimeError covers a password, an unknown feature of the format, and JSON that is nested too deep.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise Damaged(cause) from error
