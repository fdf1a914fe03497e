"""Sync a platform's files with the soul. A local edit is stored before its file is rewritten."""

import base64
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from identity.files import paths
from soulkeep.client import disk, git, managed_blocks, native_memory, openclaw_user_file, projects, sessions
from soulkeep.client.connections import Connection
from soulkeep.client.http import ClientError
from transfer.platforms import system
from transfer.platforms.base import is_private

# A request may be 8 MiB, and each edit is sent with its base text.
MAX_EDIT_BYTES = 6_000_000
SYNC_LOG = "last-sync.txt"


@dataclass
class SyncReport:
    messages: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)


class Workspace:
    def __init__(self, connection: Connection) -> None:
        self.connection, self.platform = connection, connection.platform
        self.slots = {slot.name: slot for slot in self.platform.list_slots(connection.mode)}
        folder = connection.root / self.platform.folder
        # Never follow a symlink to a file to send: it could lead to anything that the user can read.
        added = (path for path in folder.rglob("*.md") if path.is_file() and not path.is_symlink())
        names = {*self.slots, *connection.written}
        written = {paths.make_key(name): self.get_path(name) for name in connection.written}
        for path in added:
            name = path.relative_to(connection.root).as_posix()
            # The disks of Windows and macOS ignore case, and may list a known file under another spelling.
            known = written.get(paths.make_key(name))
            if not (known and known.exists() and known.samefile(path)):
                names.add(name)
        self.local = {name: disk.read(self.get_path(name)) for name in sorted(names)}

    def get_path(self, name: str) -> Path:
        if Path(name).anchor or ".." in Path(name).parts:
            raise ClientError(f"The server named a file outside the workspace: {name}")
        return self.connection.root / name

    def is_shared(self, name: str) -> bool:
        return name in self.slots and self.slots[name].shared

    def _list_private_slots(self) -> list[str]:
        """List the private slots outside the connection's folder, which `_protect_folder` covers."""
        inside = f"{self.platform.folder}/"
        return [name for name, slot in self.slots.items() if slot.private and not name.startswith(inside)]

    def _protect_folder(self, names: list[str]) -> None:
        """Require git to ignore the private files in the connection's folder: they have no other place."""
        inside = f"{self.platform.folder}/"
        rules = self.get_path(inside + git.IGNORE_FILE)
        if not rules.exists():
            disk.write(rules, "*\n")
        private = [
            name for name in names if name.startswith(inside) and is_private(name.removeprefix(inside))
        ]
        if private:
            git.require_ignored(self.connection.root, private)

    def list_edits(self) -> list[dict[str, Any]]:
        """List the local edits since the last sync, in the form that the sync route takes."""
        found: list[dict[str, Any]] = []
        for name, text in self.local.items():
            last = self.connection.written.get(name)
            ours = managed_blocks.MARKDOWN.split(text)[1] if text and self.is_shared(name) else text
            if ours is None or (last is None and name in self.slots):
                continue
            if last is None or ours != last["kept"] + last["text"]:
                ours = disk.decode_for_server(name, ours)
            if last is None:
                found.append({"name": name, "base": None, "text": ours})
            elif _normalize(ours) not in (_normalize(last["kept"] + last["text"]), last.get("replaced")):
                skip = len(last["kept"].splitlines())
                spans = [
                    {**span, "start": span["start"] + skip, "end": span["end"] + skip}
                    for span in last["spans"]
                ]
                base = last["kept"].removeprefix(managed_blocks.BOM) + last["text"]
                found.append({"name": name, "base": base, "text": ours, "spans": spans})
        return found

    def _get_user_text(self, name: str) -> str:
        """Return the text in one of the platform's files that is not the soul's."""
        text = self.local.get(name) or ""
        if self.is_shared(name):
            return managed_blocks.MARKDOWN.remove(text)
        if last := self.connection.written.get(name):
            return last["kept"]
        return text if name in self.slots and text.strip(f"{managed_blocks.BOM} \t\r\n") else ""

    def request_sync(self, edits: list[dict[str, Any]], cwd: str, timeout: float) -> dict[str, Any]:
        """Send `edits` to the server's sync route, and return the response. Write no file."""
        connection = self.connection
        others = {name: self._get_user_text(name) for name in self.slots}
        others |= {
            str(path): disk.read(path) or ""
            for path in self.platform.list_other_loaded_files(connection.root, connection.mode)
        }
        request = {
            "platform": connection.slug,
            "mode": connection.mode,
            "base": f"{connection.root.as_posix()}/" if connection.mode == "user" else "",
            **sessions.describe_project(connection, cwd),
            "others": {name: disk.decode_for_server(name, text) for name, text in others.items() if text},
            "tracked": git.list_not_ignored(connection.root, self._list_private_slots()),
            "loaded": {
                span["path"]: span["revision"]
                for name in self.slots
                for span in connection.written.get(name, {}).get("spans", [])
            },
            "edits": edits,
        }
        response = connection.server.call("POST", "sync", request, timeout=timeout)
        for name in [name for name in response["files"] if not system.allows_file_name(name)]:
            del response["files"][name]
            response["warnings"].append(
                f"Windows allows no file named {name}, so the agent can read it only with Soulkeep's tools. "
                "Rename it in the soul."
            )
        return response

    def render_files(self, response: dict[str, Any]) -> dict[str, tuple[dict[str, Any], str]]:
        """Map each file in a sync response to its entry for `Connection.written` and its whole text."""
        wanted = {}
        for name, file in response["files"].items():
            if self.is_shared(name):
                local, text = self.local[name] or "", managed_blocks.MARKDOWN.escape(file["text"])
                disk.require_extendable(name, local)
                wanted[name] = {**file, "text": text, "kept": ""}, managed_blocks.MARKDOWN.put(local, text)
            else:
                kept = (
                    "" if name in response["absorbed"] else _format_kept_text(name, self._get_user_text(name))
                )
                wanted[name] = {**file, "kept": kept}, kept + file["text"]
        return wanted

    def sync(self, cwd: str = "", timeout: float = 30) -> SyncReport:
        connection, report = self.connection, SyncReport()
        if not connection.root.is_dir():
            raise ClientError(f"{connection.root} is gone. Run `soulkeep connect` where the project is now.")
        edits = self.list_edits()
        room, sendable = MAX_EDIT_BYTES, []
        for edit in (*edits, *native_memory.list_edits(connection)):
            size = len(f"{edit['base']}{edit['text']}".encode())
            if size <= room:
                room -= size
                sendable.append(edit)
        response = self.request_sync(sendable, cwd, timeout)
        stored = [
            edit for edit, outcome in zip(sendable, response["outcomes"], strict=True) if outcome["stored"]
        ]
        native_memory.mark_read(connection, (edit for edit in stored if edit.get("notebook")))
        report.messages += [message for outcome in response["outcomes"] for message in outcome["messages"]]
        for edit in edits:
            if edit not in stored:
                kept_in = connection.rescue(edit["name"], edit["text"])
                report.messages.append(f"{edit['name']} is put back. The edited file is kept in {kept_in}.")

        wanted = self.render_files(response)
        stale = [name for name in self.local if name not in wanted and name not in self.slots]
        changed = {name: text for name, (_, text) in wanted.items() if text != self.local.get(name)}
        self._protect_folder(list(changed))
        for name in wanted:
            if not name.startswith(f"{self.platform.folder}/"):
                record_original(connection, name)
        # Saved first, with what each file is about to replace: after a crash in between, neither the old
        # text nor the new one is taken for an edit.
        before = connection.written
        connection.written = before | {name: recorded for name, (recorded, _) in wanted.items()}
        connection.soul, connection.briefing = response["soul"], response["briefing"]
        connection.synced_at = time.strftime("%Y-%m-%d %H:%M")
        if connection.mode == "project":
            connection.project_path = projects.get_path_name(connection.root)
        if changed or stale:
            self._rewrite(changed, stale, before, report)
        self._rewrite_user_files(response, report)
        connection.save()
        report.warnings = response["warnings"]
        if self.platform.has_groups and not connection.guards_groups:
            report.warnings.append(
                f"Group chats can reach your private text. Run `soulkeep connect {connection.slug}` again."
            )
        return report

    def _rewrite(
        self, changed: dict[str, str], stale: list[str], before: dict[str, Any], report: SyncReport
    ) -> None:
        written = self.connection.written
        for name in changed.keys() & before.keys():
            written[name]["replaced"] = _normalize(before[name]["kept"] + before[name]["text"])
        self.connection.save()
        # Stale files go first: where the disk ignores case, a renamed file is both stale and changed.
        for name in (*stale, *changed):
            path = self.get_path(name)
            now = disk.read(path) if name in self.local else None
            if now is not None and now != self.local[name]:
                kept_in = self.connection.rescue(name, now)
                report.messages.append(f"{name} changed during the sync. That version is in {kept_in}.")
            if name in changed:
                disk.write(path, changed[name], private=name not in self.slots or self.slots[name].private)
                written[name].pop("replaced", None)
            else:
                disk.remove(path, self.connection.root)
                written.pop(name, None)
            report.changed.append(name)

    def _rewrite_user_files(self, response: dict[str, Any], report: SyncReport) -> None:
        for name, text in openclaw_user_file.plan_rewrites(self.connection, response).items():
            record_original(self.connection, name)
            self.connection.save()
            disk.write(self.get_path(name), text, private=True)
            report.changed.append(name)
        openclaw_user_file.update_copies(self.connection, response)

    def clear(self) -> list[str]:
        """Remove the soul's files and restore the originals. Save any edit that is still unsent."""
        connection = self.connection
        kept = {edit["name"]: connection.rescue(edit["name"], edit["text"]) for edit in self.list_edits()}
        messages = [f"An edit to {name} was not sent, and is kept in {path}." for name, path in kept.items()]
        for name, text in self.local.items():
            if name in self.slots and name not in connection.written:
                continue
            if self.is_shared(name) and disk.is_wide_encoding(text or ""):
                messages.append(f"{name} is no longer UTF-8. Remove Soulkeep's block from it yourself.")
            rest = managed_blocks.MARKDOWN.remove(text or "") if self.is_shared(name) else None
            restore(connection, name, rest)
        for name, pointer in openclaw_user_file.list_pointers(connection).items():
            if name in connection.originals:
                text = disk.read(self.get_path(name)) or ""
                restored = openclaw_user_file.restore_original(
                    get_original_text(connection, name), text, pointer
                )
                restore(connection, name, restored)
        disk.remove(self.get_path(f"{self.platform.folder}/{SYNC_LOG}"), connection.root)
        connection.written = {}
        return messages


def _normalize(text: str) -> str:
    """Normalize the BOM and line endings, so that an editor's change to those is not taken for an edit."""
    return text.removeprefix(managed_blocks.BOM).replace("\r\n", "\n").rstrip("\n")


def _format_kept_text(name: str, theirs: str) -> str:
    """Return the user's text with a blank line after it, to go above the soul's in a file with no block."""
    if not disk.is_utf8(theirs):
        raise ClientError(
            f"{name} is not in UTF-8, and adding to it would damage it. It is unchanged. "
            "Save it as UTF-8, and try again."
        )
    if not theirs:
        return ""
    ending = theirs.replace("\r", "")[-2:]
    line_breaks = len(ending) - len(ending.rstrip("\n"))
    return theirs + "\n" * (2 - line_breaks)


def record_original(connection: Connection, name: str) -> None:
    path = connection.root / name
    if name not in connection.originals:
        connection.originals[name] = base64.b64encode(path.read_bytes()).decode() if path.exists() else None


def get_original_text(connection: Connection, name: str) -> str:
    return base64.b64decode(connection.originals.get(name) or "").decode(errors="surrogateescape")


def _is_unchanged(connection: Connection, text: str, original: bytes | None) -> bool:
    if original is None or disk.to_bytes(text) == original:
        return original is not None
    # Release 0.2.0, which recorded no token origin, read files in these encodings and saved them as UTF-8.
    return connection.token_origin is None and any(
        text.rstrip("\n") == original.decode(encoding, errors="replace").rstrip("\n")
        for encoding in ("utf-8-sig", "cp1252", "utf-16")
    )


def restore(connection: Connection, name: str, rest: str | None = None) -> None:
    """Restore a file's original content, or write `rest`, the file as others have since changed it."""
    path, original = connection.root / name, connection.originals.pop(name, None)
    content = None if original is None else base64.b64decode(original)
    if rest is not None and not _is_unchanged(connection, rest, content):
        content = disk.to_bytes(rest) or None
    if content is None:
        disk.remove(path, connection.root)
    elif not path.exists() or path.read_bytes() != content:
        disk.write(path, content)
