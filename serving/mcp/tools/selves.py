"""The tools for who the agent is: its bootstrap and its files."""

from bisect import bisect_right
from typing import Annotated, Any, Literal

from identity import files, passages, paths, tokens
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import SelfFile, Soul
from serving import bootstrap as bootstraps
from serving import health
from serving.api.health import HealthFinding
from serving.mcp.tools.base import RESULT_CHARS, Offset, Result, Text, about, reading, writing
from serving.platforms.base import utf16_units
from serving.sections import UNREVIEWED

# Under what Claude Code shows of any tool's result.
FILE_PAGE = 40_000
BOOTSTRAP_PAGE = RESULT_CHARS - 20_000
ROUTES = (
    "Where the bootstrap names a REST route, use these tools instead. GET files/{path}: `read_file`. "
    "PUT files/{path}: `write_file`. GET of files, goals, proposals, reminders or sessions: `look_up`. "
    "POST or PATCH goals: `set_goal`. POST memories: `remember`. GET memories/search: `recall`. "
    "POST or PATCH sessions: `close_session`. POST reminders: `set_reminder`. POST observations: `observe`. "
    "POST proposals: `propose`."
)

Path = Annotated[Text, about("Such as self/identity.md.")]
Content = Annotated[Text | None, about("The whole new text.")]
Replace = Annotated[Text | None, about("A passage that is in the file exactly once, copied exactly.")]
With = Annotated[Text | None, about("What takes the place of `replace`. Empty removes it.")]
Append = Annotated[Text | None, about("A passage to add at the end.")]
BaseRevision = Annotated[int | None, about("The revision that `read_file` gave.")]


def page(text: str, offset: int, room: int) -> tuple[str, int | None]:
    """The part of `text` from `offset` that fits in `room`, and where the next starts if there is one."""
    if offset > len(text):
        raise Invalid(f"There are only {len(text):,} characters. Start again without `offset`.")
    part = text[offset : offset + room]
    if utf16_units(part) > room:
        part = part[: bisect_right(range(len(part)), room, key=lambda chars: utf16_units(part[:chars])) - 1]
    return part, end if (end := offset + len(part)) < len(text) else None


def paged(text: str, offset: int) -> dict[str, Any]:
    content, following = page(text, offset, FILE_PAGE)
    if following is None:
        return {"content": content}
    more = f"This is only a part of its {len(text):,} characters. Call again with offset={following}."
    return {"next_offset": following, "more": more, "content": content}


def file_entry(soul: Soul, file: SelfFile) -> dict[str, Any]:
    return {
        "path": paths.shown(file.path, soul.self_space),
        "revision": file.revision,
        "protected": file.protected,
        "unreviewed": file.unreviewed,
    }


@reading(essential=True)
def bootstrap(
    actor: Actor,
    soul: Soul,
    mode: Annotated[
        Literal["full", "catalog"], about("`catalog` puts the instructions first and only points to maps.")
    ] = "full",
    project_instructions: Annotated[Text, about("Added as the last section, and not stored.")] = "",
    project: Annotated[Text, about("Whose handoff to show. Left out: the latest.")] = "",
    offset: Offset = 0,
) -> Result:
    """Load who you are: identity, instructions, goals, today's date, the last handoff and due reminders.

    Call it at the start of a session, and again if you have lost that context. It changes nothing.
    """
    built = bootstraps.build(actor, soul, bootstraps.Mode(mode), project_instructions, project=project)
    tokens.note_fetch(actor)
    part, following = page(built.prompt, offset, BOOTSTRAP_PAGE)
    blocks = [part, "\n".join([ROUTES, *(f"Warning: {warning}" for warning in built.warnings)])]
    if following is None:
        return blocks
    more = (
        f"This is only a part of the bootstrap's {built.chars:,} characters. "
        f"Call `bootstrap` again with the same arguments and offset={following} for the rest."
    )
    return [more, *blocks]


@reading()
def read_file(actor: Actor, soul: Soul, path: Path, offset: Offset = 0) -> Result:
    """Open one of your files, such as one that the bootstrap points to. `look_up` lists them.

    It gives the text, its revision, and whether it is protected. A long file comes in parts.
    """
    file = files.read(actor, soul, path)
    label = {"note": UNREVIEWED} if file.unreviewed else {}
    return file_entry(soul, file) | label | paged(file.content, offset)


@writing()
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
    """Write one of your own notes. Earlier revisions are kept, and the owner sees what you wrote.

    Yours are self/memory/*.md (one claim about yourself each), self/journal/*.md, self/sessions/*.md,
    self/relationships.md, and the maps that exist under index/. For any other file, use `propose`.
    Give one of: `append`; `replace` and `with`; or `content`, which needs `base_revision` if the file exists.
    """
    edit = passages.Edit(content, replace, with_, append)
    before = health.text_before(actor, soul, path)
    file = passages.write(actor, soul, path, edit, base_revision)
    hints = health.hints_for_file(actor, soul, file.path, file.content, before)
    return file_entry(soul, file) | {"hints": HealthFinding(hints, many=True).data}
