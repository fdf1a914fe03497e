"""The three read-only tools with which a background question searches and reads its own soul."""

import json
from collections.abc import Callable
from typing import Any

from django.utils.timezone import localdate

from identity import limits
from identity.errors import Invalid, Refusal
from identity.files import files, paths
from inference.llm import response
from inference.llm.response import ToolCall
from memory import search
from serving.background import runs
from serving.models import Run, Source
from textlib import chunks, terms
from textlib.control_characters import make_storable

MAX_MEMORIES = 6
MAX_FILES = 3
EXCERPT_CHARS = 800
PAGE_CHARS = 6000
QUERY_CHARS = 2000


def _define_tool(name: str, description: str, required: str, **optional: dict[str, str]) -> dict[str, Any]:
    properties = {required: {"type": "string"}, **optional}
    return response.describe_tool(
        name, description, {"type": "object", "properties": properties, "required": [required]}
    )


TOOLS = (
    _define_tool("search_memories", "Search what the agent remembers of its owner and the work.", "query"),
    _define_tool("search_files", "Search the agent's own files by keyword.", "query"),
    _define_tool(
        "read_file", "Read one of the agent's files, from `offset`.", "path", offset={"type": "integer"}
    ),
)


class ResearchTools:
    def __init__(self, run: Run) -> None:
        self.run, self.soul, self.actor = run, run.soul, runs.get_actor(run.soul)

    def search_memories(self, query: str) -> dict[str, Any]:
        found = search.search(self.actor, self.soul, query, limit=MAX_MEMORIES, credit=False)
        with runs.lock_run(self.run):
            # Under the lock, a memory is either gone already, or its erasure will find this run.
            ids = [hit.memory.pk for hit in found.hits]
            kept = set(self.soul.memories.filter(pk__in=ids).values_list("pk", flat=True))
            Source.objects.bulk_create(
                Source(owner_id=self.run.owner_id, run=self.run, memory_id=pk)
                for pk in kept - set(self.run.sources.values_list("memory", flat=True))
            )
        memories = [
            {
                "id": hit.memory.pk,
                "date": str(localdate(hit.memory.date, self.soul.owner.zone)),
                "text": _extract_excerpt(query, hit.memory.text_in_context),
                **({"said_by": hit.memory.speaker} if hit.memory.is_passage else {}),
                **({"project": hit.memory.project} if hit.memory.project else {}),
                **({"superseded_by": hit.superseded_by} if hit.superseded_by else {}),
                **({"archived": True} if hit.memory.archived_at else {}),
            }
            for hit in found.hits
            if hit.memory.pk in kept
        ]
        return {"memories": memories, "notice": found.notice}

    def search_files(self, query: str) -> dict[str, Any]:
        hits = search.search_self(self.actor, self.soul, query, limit=MAX_FILES)
        return {"files": [{"path": hit.path, "excerpt": " ".join(hit.excerpt.split())} for hit in hits]}

    def read_file(self, path: str, offset: object) -> dict[str, Any]:
        if type(offset) is not int or offset < 0:
            raise Invalid("`offset` is a number of characters, from 0.")
        file = files.read(self.actor, self.soul, path)
        end = offset + PAGE_CHARS
        more = {"next_offset": end} if end < len(file.content) else {}
        return {
            "path": paths.get_display_path(file.path, self.soul.self_space),
            "text": file.content[offset:end],
            **more,
        }

    def run_call(self, call: ToolCall) -> str:
        """Run a tool call and return JSON. An invalid call returns its error, for the LLM to read."""
        try:
            result = self._dispatch(call)
        except Refusal as refusal:
            result = {"error": refusal.message}
        return make_storable(json.dumps(result, ensure_ascii=False))

    def _dispatch(self, call: ToolCall) -> dict[str, Any]:
        try:
            arguments = call.parsed()
        except ValueError as error:
            raise Invalid(str(error)) from error

        def text(name: str) -> str:
            value = arguments.get(name)
            if not isinstance(value, str):
                raise Invalid(f"Give `{name}` as a string.")
            return limits.validate_line(value, f"`{name}`", QUERY_CHARS)

        offered: dict[str, Callable[[], dict[str, Any]]] = {
            "search_memories": lambda: self.search_memories(text("query")),
            "search_files": lambda: self.search_files(text("query")),
            "read_file": lambda: self.read_file(text("path"), arguments.get("offset") or 0),
        }
        if call.name not in offered:
            raise Invalid(f"There is no such tool. There are: {', '.join(offered)}.")
        return offered[call.name]()


def _extract_excerpt(query: str, text: str) -> str:
    """Return `text` on one line or, if it is long, its chunk with the most of the query's terms."""
    if len(text) <= EXCERPT_CHARS:
        return " ".join(text.split())
    asked = set(terms.analyze_query(query))
    best = max(chunks.split(text), key=lambda passage: len(asked.intersection(terms.analyze_text(passage))))
    return f"{' '.join(best.split())} [An excerpt of {len(text):,} characters.]"
