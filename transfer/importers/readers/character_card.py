"""Import Character Cards V1, V2 and V3, as JSON, inside a PNG, or as the card.json of a CHARX."""

import base64
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress

from identity import limits
from identity.files import paths
from textlib.control_characters import make_storable
from transfer.importers import splitting
from transfer.importers.folders import Folder
from transfer.importers.plans import Plan
from transfer.importers.readers import json_fields
from transfer.importers.readers.json_fields import Fields, get_line, get_strings, get_text

TITLE = "Character Card"
PNG = b"\x89PNG\r\n\x1a\n"
_MAX_TEXT_BYTES = 16 * limits.MIB
_IDENTITY = {"description": "Description", "personality": "Personality", "scenario": "Scenario"}
_INSTRUCTIONS = {"system_prompt": "System prompt", "post_history_instructions": "Before each reply"}
_VOICE = {"first_mes": "First message", "mes_example": "Example dialogue"}
_MACROS = "In these files, {{char}} stands for %s, and {{user}} for the person you talk with.\n\n"
_GREETINGS = ("alternate_greetings", "group_only_greetings")


def load(path: str, data: bytes) -> Fields:
    """Return the card's fields, or no fields if the file is not a card."""
    card = json_fields.parse(find_json(path, data))
    if get_text(card.get("spec")).startswith("chara_card"):
        return json_fields.get_object(card.get("data"))
    return card if "name" in card and card.keys() & {"first_mes", "mes_example", "personality"} else {}


def find_json(path: str, data: bytes) -> bytes:
    """Return the card's JSON. If a PNG holds both a V3 and an older card, a valid V3 card is preferred."""
    if not data.startswith(PNG):
        return data if path.lower().endswith(".json") else b""
    chunks = dict(_read_card_chunks(data))
    found = [chunks[keyword] for keyword in (b"ccv3", b"chara") if keyword in chunks]
    return next(filter(json_fields.parse, found), found[0] if found else b"")


def _read_card_chunks(png: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield the keyword and content of each text chunk that holds a card.

    Pillow is not used: it decodes the whole image to reach the chunks after it, where many cards are.
    """
    position, wanted = len(PNG), {b"ccv3", b"chara"}
    while wanted and position + 12 <= len(png):
        length, kind = int.from_bytes(png[position : position + 4]), png[position + 4 : position + 8]
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _, value = png[position + 8 : position + 8 + length].partition(b"\0")
            if keyword.lower() in wanted:
                wanted.remove(keyword.lower())
                with suppress(ValueError, zlib.error):
                    yield keyword.lower(), base64.b64decode(_decompress_chunk(kind, value) + b"==")
        position += length + 12


def _decompress_chunk(kind: bytes, value: bytes) -> bytes:
    if kind == b"tEXt":
        return value
    compressed = kind == b"zTXt" or value.startswith(b"\1")
    value = value[1:] if kind == b"zTXt" else value[2:].split(b"\0", 2)[-1]
    return zlib.decompressobj().decompress(value, _MAX_TEXT_BYTES) if compressed else value


def read(folder: Folder) -> None:
    if len(folder) != 1:
        return
    for source in folder.find_matching(".*"):
        if card := load(source.name, source.data):
            folder.take(source)
            _add_card(folder.plan, source.path, card)


def _add_card(plan: Plan, source: str, card: Fields) -> None:
    def format_sections(headings: dict[str, str]) -> str:
        return json_fields.format_sections(
            (heading, get_text(card.get(name))) for name, heading in headings.items()
        )

    plan.name = get_line(card.get("name"))
    called = get_line(card.get("nickname")) or plan.name or "you"
    uses_macros = any("{{" in get_text(card.get(name)) for name in _IDENTITY | _INSTRUCTIONS | _VOICE)
    macro_note = _MACROS % called if uses_macros else ""
    book = json_fields.get_object(card.get("character_book"))
    entries = [
        entry for entry in json_fields.get_objects(book.get("entries")) if entry.get("enabled") is not False
    ]
    note = json_fields.get_object(json_fields.get_object(card.get("extensions")).get("depth_prompt")).get(
        "prompt"
    )
    files = {
        paths.IDENTITY: f"# {plan.name or 'Character'}\n\n{macro_note}{format_sections(_IDENTITY)}",
        paths.INSTRUCTIONS: format_sections(_INSTRUCTIONS)
        + json_fields.format_sections([("Character's note", get_text(note))]),
        "core/voice.md": format_sections(_VOICE),
        "core/lore.md": json_fields.format_sections(
            (_format_title(e), get_text(e.get("content"))) for e in entries if e.get("constant")
        ),
        "playbook/greetings.md": json_fields.format_sections(
            ("Another greeting", greeting) for name in _GREETINGS for greeting in get_strings(card.get(name))
        ),
        "ops/card.md": _format_other_fields(card, book),
    }
    for path, content in files.items():
        if content:
            plan.add_file(source, content, path)
    for entry in entries:
        if not entry.get("constant") and (content := get_text(entry.get("content"))):
            plan.add_notes(
                source, splitting.split_note(source, f"# {_format_title(entry)}\n\n{content}", name="notes")
            )


def _format_title(entry: Fields) -> str:
    names = [*get_strings(entry.get("name") or entry.get("comment")), *get_strings(entry.get("keys"))]
    return get_line(", ".join(dict.fromkeys(names))) or "Lore"


def _format_other_fields(card: Fields, book: Fields) -> str:
    """Format the creator's notes, extensions and disabled entries, which no prompt includes."""
    used = {*_IDENTITY, *_INSTRUCTIONS, *_VOICE, *_GREETINGS, "name", "character_book", "assets"}
    rest = {name: value for name, value in card.items() if value and name not in used}
    if off := [
        entry for entry in json_fields.get_objects(book.get("entries")) if entry.get("enabled") is False
    ]:
        rest["disabled_entries"] = off
    if not rest:
        return ""
    listed = make_storable(json.dumps(rest, ensure_ascii=False))
    return f"# The card's other fields\n\n```json\n{listed}\n```\n"
