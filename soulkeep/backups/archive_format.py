"""Read and write the backup format: a zip of a manifest and each table's JSON lines.

See docs/reference/backups.md.
"""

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
MAX_MANIFEST_BYTES = MIB
MAX_ROW_BYTES = 64 * MIB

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
    created_at: datetime | None = None,
) -> Manifest:
    manifest = Manifest(
        kind=kind,
        format=FORMAT,
        release=RELEASE,
        created_at=created_at or timezone.now(),
        migrations=migrations,
        tables={},
    )
    with zipfile.ZipFile(file, "w") as archive:
        for table, rows in tables.items():
            digest, count = hashlib.sha256(), 0
            # If the disk fills, the rows' cursor must be closed before its transaction ends.
            with (
                closing(rows),
                archive.open(
                    _build_zip_info(_get_member_name(table), manifest), "w", force_zip64=True
                ) as member,
            ):
                for row in rows:
                    # A lone surrogate has no UTF-8 encoding. `backslashreplace` writes its JSON escape.
                    line = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"
                    member.write(line)
                    digest.update(line)
                    count += 1
            entry = Entry(rows=count, sha256=digest.hexdigest(), last_id=last_ids.get(table, 0))
            manifest.tables[table] = entry
        archive.writestr(_build_zip_info(MANIFEST, manifest), manifest.model_dump_json(indent=1))
    return manifest


def _get_member_name(table: str) -> str:
    return f"tables/{table}.jsonl"


def _build_zip_info(name: str, manifest: Manifest) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name, manifest.created_at.timetuple()[:6])
    info.compress_type = zipfile.ZIP_DEFLATED
    return info


class Archive:
    """Reads a backup one row at a time, without unpacking it to disk."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        start = file.read(16)
        if start == b"SQLite format 3\0":
            raise NotABackup(
                "This is a SQLite database, and no backup file. To go back to it, stop Soulkeep, move"
                " soulkeep.sqlite3 with its -wal and -shm files out of the data folder,"
                " and put this in its place."
            )
        if not start.startswith(b"PK"):
            raise NotABackup("This is not a Soulkeep backup. Give a file that `soulkeep backup` wrote.")
        with _report_damage("it is cut short, or its table of contents is broken"):
            self._zip = zipfile.ZipFile(file)
        self.manifest = self._read_manifest()
        listed = [MANIFEST, *map(_get_member_name, self.manifest.tables)]
        if sorted(name for name in self._zip.namelist() if not name.endswith("/")) != sorted(listed):
            raise Damaged("its files are not those that its manifest lists")
        self.unpacked_bytes = sum(info.file_size for info in self._zip.infolist())

    def _read_manifest(self) -> Manifest:
        data = None
        if MANIFEST in self._zip.namelist():
            with self._open(MANIFEST) as member:
                text = member.read(MAX_MANIFEST_BYTES + 1)
                if len(text) > MAX_MANIFEST_BYTES:
                    raise Damaged(f"its manifest is over {MAX_MANIFEST_BYTES // MIB} MiB")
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
        with _report_damage(f"{name} cannot be read"), self._zip.open(name) as member:
            yield member

    def _read_lines(self, table: str) -> Iterator[bytes]:
        entry, digest, count = self.manifest.tables[table], hashlib.sha256(), 0
        with self._open(_get_member_name(table)) as member:
            while count <= entry.rows and (line := member.readline(MAX_ROW_BYTES + 1)):
                if len(line) > MAX_ROW_BYTES:
                    raise Damaged(f"a row of {table} is over {MAX_ROW_BYTES // MIB} MiB")
                digest.update(line)
                count += 1
                yield line
        if (count, digest.hexdigest()) != (entry.rows, entry.sha256):
            raise Damaged(f"{table} does not match its checksum")

    def rows(self, table: str) -> Iterator[Row]:
        for line in self._read_lines(table):
            row = json.loads(line)
            if not isinstance(row, dict):
                raise ValueError("a line is not a row")
            yield row

    def verify(self) -> None:
        for table in self.manifest.tables:
            for _ in self._read_lines(table):
                pass


@contextmanager
def _report_damage(cause: str) -> Iterator[None]:
    try:
        yield
    # RuntimeError covers a password, an unknown feature of the format, and JSON that is nested too deep.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise Damaged(cause) from error
