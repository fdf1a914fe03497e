"""Find OpenClaw's settings and workspaces, by the rules that OpenClaw itself follows."""

import os
from pathlib import Path
from typing import Any

MAX_INCLUDE_DEPTH = 10


def find_state_folder() -> Path:
    return _expand(os.getenv("OPENCLAW_STATE_DIR") or "~/.openclaw")


def find_config() -> str:
    return str(_expand(os.getenv("OPENCLAW_CONFIG_PATH") or str(find_state_folder() / "openclaw.json")))


def read_settings(state_folder: Path) -> dict[str, Any]:
    """Read the settings of the OpenClaw that keeps its agents in `state_folder`. Return {} if it has none."""
    is_own = state_folder.resolve() == find_state_folder().resolve()
    return _read(Path(find_config()) if is_own else state_folder / "openclaw.json")


def list_workspaces() -> list[Path]:
    """List each agent's workspace, the default agent's first."""
    return list(_find_workspaces().values())


def list_agent_folders(workspace: Path) -> list[Path]:
    """List the folders with the sessions of the agents that work in `workspace`."""
    names = (name for name, folder in _find_workspaces().items() if folder == workspace)
    return [find_state_folder() / "agents" / name.lower() for name in names]


def _find_workspaces() -> dict[str, Path]:
    settings = _read(Path(find_config()))
    section = _ensure_dict(settings.get("agents"))
    agents = {name: _ensure_dict(agent) for name, agent in _ensure_dict(section.get("entries")).items()}
    if not agents and isinstance(section.get("list"), list):
        agents = {str(_ensure_dict(agent).get("id")): _ensure_dict(agent) for agent in section["list"]}
    agents = agents or {"main": {}}
    shared = _ensure_dict(section.get("defaults")).get("workspace")

    def is_default(name: str) -> bool:
        return len(agents) == 1 or agents[name].get("default") is True

    def find_workspace(name: str) -> Path:
        if agents[name].get("workspace"):
            return _expand(str(agents[name]["workspace"]))
        if is_default(name):
            return _expand(str(shared)) if shared else _find_default_workspace()
        return _expand(str(shared)) / name if shared else find_state_folder() / f"workspace-{name}"

    names = sorted(agents, key=lambda name: (not is_default(name), name != "main"))
    return {name: find_workspace(name).resolve() for name in names}


def is_set_up() -> bool:
    """Return whether OpenClaw has a workspace, or has been told where to create one."""
    first = list_workspaces()[0]
    return first.is_dir() or first != (find_state_folder() / "workspace").resolve()


def _find_default_workspace() -> Path:
    if os.getenv("OPENCLAW_WORKSPACE_DIR"):
        return Path(os.environ["OPENCLAW_WORKSPACE_DIR"])
    profile = os.getenv("OPENCLAW_PROFILE") or "default"
    if os.getenv("OPENCLAW_STATE_DIR") or profile.lower() == "default":
        return find_state_folder() / "workspace"
    return _expand(f"~/.openclaw-{profile}/workspace")


def _expand(path: str) -> Path:
    """Expand a path as OpenClaw does, for which `~` is OPENCLAW_HOME."""
    home = str(Path(os.getenv("OPENCLAW_HOME") or "~").expanduser())
    path = os.path.expandvars(path.strip())
    return Path(home + path[1:] if path == "~" or path.startswith(("~/", f"~{os.sep}")) else path).absolute()


def _read(file: Path, depth: int = 0) -> dict[str, Any]:
    import json5

    try:
        settings = json5.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        # `connect` reads the file again to add settings, and reports the error then.
        return {}
    return _ensure_dict(_resolve_includes(settings, file.parent, depth))


def _resolve_includes(value: Any, folder: Path, depth: int) -> Any:
    """Return `value` with the files that it names under `$include` merged in."""
    if not isinstance(value, dict):
        return value
    names = value.get("$include", []) if depth < MAX_INCLUDE_DEPTH else []
    merged: dict[str, Any] = {}
    for name in names if isinstance(names, list) else [names]:
        merged = _merge(merged, _read(folder / str(name), depth + 1))
    own = {key: _resolve_includes(item, folder, depth) for key, item in value.items() if key != "$include"}
    return _merge(merged, own)


def _merge(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merge(earlier.get(key), item) for key, item in later.items()}
    return later


def _ensure_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
