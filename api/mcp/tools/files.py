"""The tools for the agent's bootstrap and files."""

from bisect import bisect_right
from typing import Any, Literal

from api.mcp.tools.base import MAX_RESULT_CHARS, Offset, Result, Text, read_tool, write_tool
from api.rest.health import HealthFinding
from identity.accounts import tokens
from identity.actors import Actor
from identity.errors import Invalid
from identity.files import files, passage_edits, paths
from identity.models import SelfFile, Soul
from serving import health
from serving.bootstrap import bootstrap as bootstraps
from serving.bootstrap.sections import UNREVIEWED
from serving.interfaces import Interface
from textlib.length import count_utf16_units

# Below Claude Code's default limit on a tool's result.
FILE_PAGE_CHARS = 40_000
BOOTSTRAP_PAGE_CHARS = MAX_RESULT_CHARS - 20_000

Path = Text
Content = Text | None
Replace = Text | None
With = Text | None
Append = Text | None
BaseRevision = int | None


def slice_text(text: str, offset: int, room: int) -> tuple[str, int | None]:
    """Return the part of `text` from `offset` that fits in `room` UTF-16 units, and the next offset."""
    if offset > len(text):
        raise Invalid(f"There are only {len(text):,} characters. Start again without `offset`.")
    part = text[offset : offset + room]
    if count_utf16_units(part) > room:
        too_many = bisect_right(range(len(part)), room, key=lambda chars: count_utf16_units(part[:chars]))
        part = part[: too_many - 1]
    end = offset + len(part)
    return part, end if end < len(text) else None


def build_text_page(text: str, offset: int) -> dict[str, Any]:
    content, next_offset = slice_text(text, offset, FILE_PAGE_CHARS)
    if next_offset is None:
        return {"content": content}
    more = f"This is only a part of its {len(text):,} characters. Call again with offset={next_offset}."
    return {"next_offset": next_offset, "more": more, "content": content}


def describe_file(soul: Soul, file: SelfFile) -> dict[str, Any]:
    return {
        "path": paths.get_display_path(file.path, soul.self_space),
        "revision": file.revision,
        "protected": file.protected,
        "unreviewed": file.unreviewed,
    }


@read_tool(essential=True)
def bootstrap(
    actor: Actor,
    soul: Soul,
    mode: Literal["full", "catalog"] = "full",
    project_instructions: Text = "",
    project: Text = "",
    offset: Offset = 0,
) -> Result:
    """Load your identity first, unless it is in context."""
    built = bootstraps.build(
        actor, soul, bootstraps.Mode(mode), project_instructions, project=project, interface=Interface.MCP
    )
    tokens.record_fetch(actor)
    part, next_offset = slice_text(built.prompt, offset, BOOTSTRAP_PAGE_CHARS)
    blocks = [part, *(f"Warning: {warning}" for warning in built.warnings)]
    if next_offset is None:
        return blocks
    more = (
        f"This is only a part of the bootstrap's {built.chars:,} characters. "
        f"Call `bootstrap` again with the same arguments and offset={next_offset} for the rest."
    )
    return [more, *blocks]


@read_tool()
def read_file(actor: Actor, soul: Soul, path: Path, offset: Offset = 0) -> Result:
    """Read a file and its revision."""
    file = files.read(actor, soul, path)
    label = {"note": UNREVIEWED} if file.unreviewed else {}
    return describe_file(soul, file) | label | build_text_page(file.content, offset)


@write_tool()
def write_file(
    actor: Actor,
    soul: Soul,
    path: Path,
    content: Content = None,
    replace: Replace = None,
    with_: With = None,
    append: Append = None,
    base_revision: BaseRevision = None,
) -> Result:
    """Write a note in self/memory/ or self/journal/; else `propose`. Give `append`; or `replace` (exact,
    unique text) and `with`; or `content` and `base_revision`.
    """
    edit = passage_edits.Edit(content, replace, with_, append)
    before = health.read_current_text(actor, soul, path)
    file = passage_edits.write(actor, soul, path, edit, base_revision)
    hints = health.list_file_hints(actor, soul, file.path, file.content, before)
    return describe_file(soul, file) | {"hints": HealthFinding(hints, many=True).data}
