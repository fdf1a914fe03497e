"""Letta's agent file. Only named fields are read, so its secrets, tools and servers never come along."""

import re

from identity.files import paths
from transfer.importers import splitting
from transfer.importers.folders import Folder
from transfer.importers.plans import printable
from transfer.importers.readers import json_fields
from transfer.importers.readers.json_fields import Fields, line, records, strings, text

TITLE = "Letta agent file"
SHORTEST_SECRET = 8


def load(path: str, data: bytes) -> Fields:
    """The file's fields, or none if this is no agent file."""
    if not path.lower().endswith((".af", ".json")):
        return {}
    file = json_fields.parse(data)
    if "core_memory" in file:
        # The first version held one agent, with its blocks inside it.
        return {"agents": [file]}
    known = any(
        agent.keys() & {"block_ids", "memory_blocks", "system"} for agent in records(file.get("agents"))
    )
    return file if known else {}


def read(folder: Folder) -> None:
    if len(folder) != 1:
        return
    for source in folder.matching(".*"):
        if file := load(source.name, source.data):
            folder.take(source)
            _add(folder, source.path, file)


def _add(folder: Folder, source: str, file: Fields) -> None:
    plan, agents = folder.plan, records(file["agents"])
    agent = min(
        agents,
        key=lambda agent: (
            paths.make_key(line(agent.get("name"))) not in folder.names[:1],
            "sleeptime" in text(agent.get("agent_type")),
        ),
    )
    plan.name = line(agent.get("name"))
    secrets = _secrets(agents)

    def said(value: object) -> str:
        return secrets.sub("[redacted key]", text(value))

    ids = set(strings(agent.get("block_ids")))
    shared = [block for block in records(file.get("blocks")) if text(block.get("id")) in ids]
    blocks = [*shared, *records(agent.get("core_memory")), *records(agent.get("memory_blocks"))]
    groups: dict[str, list[tuple[str, str]]] = {}
    for block in blocks:
        label = line(block.get("label")) or "block"
        groups.setdefault(_destination(label), []).append((label, said(block.get("value"))))
    files = {path: content for path, parts in groups.items() if (content := json_fields.markdown(parts))}
    system_path = paths.INSTRUCTIONS if paths.IDENTITY in files else paths.IDENTITY
    files[system_path] = said(agent.get("system"))
    files["core/about.md"] = files.get("core/about.md", "") + said(agent.get("description"))
    for path in sorted(files, key=lambda path: path != paths.IDENTITY):
        if files[path]:
            plan.add_file(source, files[path], path)
    for document in records(file.get("files")):
        if content := said(document.get("content")):
            name = line(document.get("file_name")) or "notes"
            plan.add_notes(source, splitting.notes(source, content, name=name))

    plan.skipped[source] = "Its agent has no system prompt and no memory blocks."
    plan.warnings.append(
        "A Letta agent's messages, tools, skills, model settings and secrets are not imported."
    )
    if others := [printable(line(other.get("name"))) for other in agents if other is not agent]:
        plan.warnings.append(
            f"The file also holds {', '.join(others)}. To import one of those, give its name."
        )


def _destination(label: str) -> str:
    """Every block was in the agent's prompt, so each goes to a file that always loads."""
    words = re.findall(r"[^\W_]+", label.lower())
    if {"human", "user"} & set(words):
        return "owner/portrait.md"
    if {"persona", "soul", "identity"} & set(words):
        return paths.IDENTITY
    return f"core/{'-'.join(words) or 'block'}.md"


def _secrets(agents: list[Fields]) -> re.Pattern[str]:
    """Matches the values of the agents' secrets, which an agent may have copied into a block."""
    values: set[str] = set()
    for agent in agents:
        for held in (agent.get("secrets"), agent.get("tool_exec_environment_variables")):
            values.update(strings(list(json_fields.fields(held).values())))
            values.update(text(record.get("value")) for record in records(held))
    long_enough = sorted((value for value in values if len(value) >= SHORTEST_SECRET), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, long_enough)) or "(?!)")
