"""Sync a connected tool: store its local edits, then build its files and its start hook's message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from posixpath import basename

from identity.accounts import tokens
from identity.actors import Actor
from identity.files import paths, revisions, roles
from identity.models import Soul
from serving.bootstrap import sections
from serving.interfaces import Interface, is_read_only
from textlib.alignment import find_changes
from textlib.length import count_utf16_units
from transfer import exports, local_edits
from transfer.local_edits import Edit, Outcome
from transfer.platforms import file_layout
from transfer.platforms.base import Piece
from transfer.platforms.file_layout import Rendered, Target

# The part of a hook's output that the client needs for the session's id and the results of local edits.
RESERVED_FOR_CLIENT = 1200
WORKING_MEMORY = "working-memory"


@dataclass(frozen=True)
class SyncResult:
    soul: Soul
    files: dict[str, Rendered]
    outcomes: list[Outcome]
    absorbed: list[str]
    """Files whose own text the soul has word for word, so the client need not keep that text in them."""
    repeated: dict[str, list[str]]
    """By native memory file, the lines that were imported as the portrait and so would load twice."""
    warnings: list[str]
    briefing: str


def sync(
    actor: Actor,
    soul: Soul,
    target: Target,
    edits: Sequence[Edit],
    loaded: Mapping[str, int],
    project: str = "",
) -> SyncResult:
    """Run one sync.

    `loaded` gives, by path, the revisions that the files held before. The platform may have read those.
    """
    actor.require_reader(soul)
    outcomes = [local_edits.store(actor, soul, target, edit) for edit in edits]
    soul.refresh_from_db(fields=["stamp"])
    # An agent in a tool has no token for the REST API. Turns must choose the same interface, or working
    # memory would be sent twice.
    interface = Interface.MCP if target.platform.has_mcp else Interface.FILES
    pieces = exports.build_pieces(actor, soul, project, interface)

    own = {slot.name for slot in target.platform.list_slots(target.mode) if not slot.shared}
    absorbed = [name for name in own & set(target.others) if _is_in_loaded_text(pieces, target.others[name])]
    target = replace(
        target, others={name: text for name, text in target.others.items() if name not in absorbed}
    )
    by_hook = [piece for piece in pieces if piece.path == WORKING_MEMORY and target.platform.hook_limit]
    layout = exports.lay_out(
        soul, target, [piece for piece in pieces if piece not in by_hook], read_only=is_read_only(actor)
    )
    layout.files.update(
        {target.get_file_name(piece.path): file_layout.render_standalone(piece) for piece in by_hook}
    )

    briefing = f"Today is {soul.owner.today:%A, %Y-%m-%d} ({soul.owner.zone}).\n"
    if target.platform.hook_limit:
        briefing = _build_briefing(soul, target, briefing, pieces, loaded, [*by_hook, *layout.left_out])
    tokens.record_fetch(actor)
    repeated = _find_repeated(soul, target, [piece for piece in pieces if piece not in layout.left_out])
    return SyncResult(
        soul, layout.files, outcomes, [*absorbed, *repeated], repeated, layout.warnings, briefing
    )


def _find_repeated(soul: Soul, target: Target, pieces: Sequence[Piece]) -> dict[str, list[str]]:
    """Find the lines of native memory files that repeat the portrait.

    Earlier revisions count too, since the portrait may have changed since the import.
    """
    portraits = [
        piece.path
        for piece in pieces
        if piece.always and piece.path in (paths.PORTRAIT, roles.USER_MODEL.pattern)
    ]
    found = {}
    for path, text in target.others.items():
        name = basename(path)
        if name not in target.platform.notebooks or name not in target.platform.get_export_files():
            continue
        local_lines = _list_lines(text) - _list_lines(target.platform.get_export_files()[name])
        if not local_lines:
            continue
        repeated = set()
        for portrait in portraits:
            file = revisions.get_or_build_file(soul, portrait)
            for content in file.revisions.values_list("content", flat=True):
                portrait_lines = _list_lines(content)
                common = local_lines & portrait_lines
                is_same_text = 2 * len(common) > min(len(local_lines), len(portrait_lines))
                if is_same_text and not all(line.startswith("#") for line in common):
                    repeated |= common
        if repeated:
            found[name] = sorted(repeated)
    return found


def _list_lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()} - {""}


def _is_in_loaded_text(pieces: Sequence[Piece], text: str) -> bool:
    words = " ".join(text.split())
    return any(words in " ".join(piece.text.split()) for piece in pieces if piece.always)


def _build_briefing(
    soul: Soul,
    target: Target,
    opening: str,
    pieces: Sequence[Piece],
    loaded: Mapping[str, int],
    extras: list[Piece],
) -> str:
    """Build the start hook's message, within the platform's size limit.

    Changes since the files were last written come first, then working memory, then what the files left out.
    """
    main = target.base + target.platform.list_slots(target.mode)[0].name
    always = {piece.path: piece for piece in pieces if piece.always and piece.revision}
    in_files = [piece for path, piece in always.items() if path in loaded or piece not in extras]
    changed = [piece for piece in in_files if loaded and loaded.get(piece.path) != piece.revision]
    removed = [path for path in loaded if path not in always]
    text = opening
    if changed or removed:
        text += f"`{main}` has just been updated. What follows replaces what you may have loaded from it.\n"
    see_file = f"Not every change fits here. Read `{main}` again now.\n"
    see_memory = (
        f"Working memory is too long for this message. Read `{target.get_pointer(WORKING_MEMORY)}` now.\n"
    )
    room = target.platform.hook_limit - RESERVED_FOR_CLIENT - count_utf16_units(see_file + see_memory)

    def add(*choices: str) -> bool:
        """Append the first choice that fits, and return whether one did."""
        nonlocal text
        fitting = next((choice for choice in choices if count_utf16_units(text + choice) <= room), None)
        text += fitting or ""
        return fitting is not None

    included = [add(f"No longer loaded: {', '.join(removed)}.\n")] if removed else []
    included += [
        add(*sorted(_format_change(soul, piece, loaded.get(piece.path)), key=len)) for piece in changed
    ]
    missed = [piece.path for piece in extras if piece not in changed and not add(_format_section(piece))]
    return text + ("" if all(included) else see_file) + (see_memory if WORKING_MEMORY in missed else "")


def _format_section(piece: Piece) -> str:
    if not piece.revision:
        return piece.text
    return sections.build_section(piece.path, piece.text, unreviewed=piece.unreviewed).text


def _format_change(soul: Soul, piece: Piece, old_revision: int | None) -> list[str]:
    """Return the ways to report a change: as the whole file, or as only its changed lines."""
    file = revisions.get_or_build_file(soul, piece.path)
    old = file.revisions.filter(number=old_revision or 0).first()
    if old is None:
        return [_format_section(piece)]
    before, after = old.content.splitlines(), piece.text.splitlines()
    lines = []
    for change in find_changes(before, after):
        lines += [f"No longer says: {line}\n" for line in before[change.start : change.end] if line.strip()]
        lines += [f"Now says: {line}\n" for line in after[change.new_start : change.new_end] if line.strip()]
    return [
        _format_section(piece),
        sections.build_section(piece.path, "".join(lines), unreviewed=piece.unreviewed).text,
    ]
