"""Read a Letta agent file. Only named fields are read, so secrets, tools and servers are never imported."""

import re

from identity.files import paths
from transfer.importers import splitting
from transfer.importers.folders import Folder
from transfer.importers.plans import make_printable
from transfer.importers.readers import json_fields
from transfer.importers.readers.json_fields import Fields, get_line, get_objects, get_strings, get_text

TITLE = "Letta agent file"
MIN_SECRET_CHARS = 8


def load(path: str, data: bytes) -> Fields:
    """Return the file's fields, or {} if it is not an agent file."""
    if not path.lower().endswith((".af", ".json")):
        return {}
    file = json_fields.parse(data)
    if "core_memory" in file:
        # The first version held one agent, with its blocks inside it.
        return {"agents": [file]}
    known = any(
        agent.keys() & {"block_ids", "memory_blocks", "system"} for agent in get_objects(file.get("agents"))
    )
    return file if known else {}


def read(folder: Folder) -> None:
    if len(folder) != 1:
        return
    for source in folder.find_matching(".*"):
        if file := load(source.name, source.data):
            folder.take(source)
            _add_agent(folder, source.path, file)


def _add_agent(folder: Folder, source: str, file: Fields) -> None:
    plan, agents = folder.plan, get_objects(file["agents"])
    agent = min(
        agents,
        key=lambda agent: (
            paths.make_key(get_line(agent.get("name"))) not in folder.names[:1],
            "sleeptime" in get_text(agent.get("agent_type")),
        ),
    )
    plan.name = get_line(agent.get("name"))
    secrets = _build_secrets_pattern(agents)

    def redact(value: object) -> str:
        return secrets.sub("[redacted key]", get_text(value))

    ids = set(get_strings(agent.get("block_ids")))
    shared = [block for block in get_objects(file.get("blocks")) if get_text(block.get("id")) in ids]
    blocks = [*shared, *get_objects(agent.get("core_memory")), *get_objects(agent.get("memory_blocks"))]
    groups: dict[str, list[tuple[str, str]]] = {}
    for block in blocks:
        label = get_line(block.get("label")) or "block"
        groups.setdefault(_get_destination(label), []).append((label, redact(block.get("value"))))
    contents = {path: json_fields.format_sections(parts) for path, parts in groups.items()}
    files = {path: content for path, content in contents.items() if content}
    system_path = paths.INSTRUCTIONS if paths.IDENTITY in files else paths.IDENTITY
    files[system_path] = redact(agent.get("system"))
    files["core/about.md"] = files.get("core/about.md", "") + redact(agent.get("description"))
    for path in sorted(files, key=lambda path: path != paths.IDENTITY):
        if files[path]:
            plan.add_file(source, files[path], path)
    for document in get_objects(file.get("files")):
        if content := redact(document.get("content")):
            name = get_line(document.get("file_name")) or "notes"
            plan.add_notes(source, splitting.split_note(source, content, name=name))

    plan.skipped[source] = "Its agent has no system prompt and no memory blocks."
    plan.warnings.append(
        "A Letta agent's messages, tools, skills, model settings and secrets are not imported."
    )
    if others := [make_printable(get_line(other.get("name"))) for other in agents if other is not agent]:
        plan.warnings.append(
            f"The file also holds {', '.join(others)}. To import one of those, give its name."
        )


def _get_destination(label: str) -> str:
    """Choose a file that always loads, since every block was in the agent's prompt."""
    words = re.findall(r"[^\W_]+", label.lower())
    if {"human", "user"} & set(words):
        return "owner/portrait.md"
    if {"persona", "soul", "identity"} & set(words):
        return paths.IDENTITY
    return f"core/{'-'.join(words) or 'block'}.md"


def _build_secrets_pattern(agents: list[Fields]) -> re.Pattern[str]:
    """Match the values of the agents' secrets, which an agent may have copied into a block."""
    values: set[str] = set()
    for agent in agents:
        for variables in (agent.get("secrets"), agent.get("tool_exec_environment_variables")):
            values.update(get_strings(list(json_fields.get_object(variables).values())))
            values.update(get_text(record.get("value")) for record in get_objects(variables))
    long_enough = sorted((value for value in values if len(value) >= MIN_SECRET_CHARS), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, long_enough)) or "(?!)")
