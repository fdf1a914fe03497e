"""Check what `connect` installed in the tool: the settings, the command that they run, and the hooks."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from soulkeep.client import disk, setup
from soulkeep.client.connections import Connection
from soulkeep.client.settings_files import SettingsFile
from soulkeep.client.status.findings import Result, format_connect_command, format_names
from transfer.platforms import system

HOOKS = ("start", "prompt", "stop", "end")
START_SECONDS = 20


def check_settings(connection: Connection) -> Iterator[Result]:
    platform, info = connection.platform, setup.build_connection_info(connection)
    settings, files = platform.build_settings(info), platform.build_files(info)
    names = {*connection.settings, *(setting.file for setting in settings)}
    data = {name: SettingsFile(name, disk.read(connection.root / name) or "").data for name in names}
    absent = [name for name in files if not (connection.root / name).exists()]
    lost = [name for name in absent if name in connection.originals]
    for name, recorded in connection.settings.items():
        lost += [
            f"{'.'.join(applied['keys'])} in {name}"
            for applied in recorded["applied"]
            if not _is_in_place(applied, _look_up(data[name], applied["keys"]))
        ]
    # Compare keys only: the values name this Python and environment, and `connect` may have had others.
    absent += [
        f"{'.'.join(setting.keys)} in {setting.file}"
        for setting in settings
        if _look_up(data[setting.file], setting.keys) is None
    ]
    reconnect = f"Run `{format_connect_command(connection)}`."
    if lost:
        yield Result("settings", "fault", f"Removed or changed: {format_names(lost)}.", reconnect)
    elif absent:
        yield Result("settings", "warning", f"Not set yet: {format_names(absent)}.", reconnect)
    elif names:
        yield Result("settings", "ok", f"In place in {format_names(sorted(names))}.")


def _look_up(data: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _is_in_place(applied: dict[str, Any], found: Any) -> bool:
    if applied["in_list"]:
        return isinstance(found, list) and any(_contains(item, applied["value"]) for item in found)
    return _contains(found, applied["value"])


def _contains(found: Any, value: Any) -> bool:
    """Return whether `found` includes `value`. A tool or user may add keys, such as an approval."""
    if isinstance(found, dict) and isinstance(value, dict):
        return all(key in found and _contains(found[key], child) for key, child in value.items())
    return bool(found == value)


def check_command(connection: Connection) -> Iterator[Result]:
    for program in dict.fromkeys(_find_programs(connection.settings)):
        if problem := _try_program(program):
            message = f"The tool runs Soulkeep with {program}, which {problem}."
            yield Result("command", "fault", message, f"Run `{format_connect_command(connection)}`.")
        else:
            yield Result("command", "ok", f"{program} runs Soulkeep.")


def _find_programs(value: Any) -> Iterator[str]:
    """Yield the Python executable of each command: a list, a program with `args`, or a shell line."""
    if isinstance(value, list):
        for item in value:
            yield from _find_programs(item)
    elif isinstance(value, dict):
        command = value.get("command")
        if command:
            yield command[0] if isinstance(command, list) else _extract_program(command, "args" in value)
        for key, child in value.items():
            if key != "replaced":
                yield from _find_programs(child)


def _extract_program(command: str, is_program: bool) -> str:
    return command if is_program else system.find_program(command)


def _try_program(program: str) -> str:
    """Return why `program` cannot run Soulkeep, or "" if it can."""
    if not shutil.which(program):
        return "no longer exists"
    if Path(program) == Path(sys.executable):
        return ""
    command = [program, "-P", "-m", "soulkeep", "--version"]
    try:
        subprocess.run(command, capture_output=True, timeout=START_SECONDS, check=True)
    except (subprocess.SubprocessError, OSError):
        return "cannot start it"
    return ""


def check_hooks(connection: Connection) -> Iterator[Result]:
    platform = connection.platform
    for problem, remedy in platform.find_problems(setup.build_connection_info(connection)):
        yield Result("hooks", "fault", problem, remedy)
    stamps = {name: connection.get_hook_stamp(name) for name in HOOKS}
    runs = [
        f"{name} {time.strftime('%Y-%m-%d %H:%M', time.localtime(stamp.stat().st_mtime))}"
        for name, stamp in stamps.items()
        if stamp.exists()
    ]
    if runs:
        yield Result("hooks", "ok", f"Last run: {', '.join(runs)}.")
    elif platform.has_start_hook or connection.prompt_hook:
        yield Result("hooks", "note", "None has run yet.", f"Start a new session in {platform.title}.")
