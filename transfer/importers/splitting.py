"""Split a note into memories: one for each list item or run of paragraphs, with its headings and date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from identity.files import paths
from memory.models import Memory
from textlib import frontmatter, markdown, secret_patterns
from textlib.control_characters import make_storable
from transfer.importers import dates, outlines
from transfer.importers.plans import Note, make_printable

# Paragraphs are joined up to PASSAGE_CHARS, and a single block is split above BLOCK_CHARS.
PASSAGE_CHARS = 1200
BLOCK_CHARS = 3000
HEADING_CHARS = 200
CONTEXT_CHARS = 500
SECRET_LEAD_CHARS = 100
DATE_FIELDS = ("date", "created", "created_at", "date_created", "day")
_GENERIC_TITLE = re.compile(r"(?:long[- ]term )?memory|memories|notes?|readme|undated|\W*", re.IGNORECASE)
_METADATA_FIELD = re.compile(rf"(?:{'|'.join(DATE_FIELDS)}|description|title)[ \t]*:", re.IGNORECASE)
_FOOTER = re.compile(r"\W{0,2}(?:topics|areas|relevant notes|source|tags)\W{0,2}[:：]", re.IGNORECASE)
_PLACES_TO_SPLIT = ("\n", ". ", "。", "! ", "? ", " ")


@dataclass
class _Passage:
    headings: tuple[str, ...]
    date: datetime | None
    text: str
    is_open: bool
    """Whether more paragraphs may join the passage."""


def split_note(path: str, text: str, *, name: str = "") -> list[Note]:
    """Split `text` into memories. `name` is the part of `path` that may hold the note's title and date."""
    document = frontmatter.parse(re.sub(r"\r\n?", "\n", text))
    name = name or path
    daily = dates.find_date(paths.get_stem(name)) or dates.find_date(name)
    stated = (dates.find_date(document.fields.get(field, "")) for field in DATE_FIELDS)
    own_date = next(filter(None, stated), None)
    title = document.fields.get("title", "")[:CONTEXT_CHARS] or make_printable(paths.get_stem(name))
    blocks = outlines.read_blocks(document.body)
    after_title = next(
        (n for n, block in enumerate(blocks) if block.level != 1 or block.kind != "heading"), 1
    )
    blocks[after_title:after_title] = _read_frontmatter(document)
    found = []
    for passage in _group_passages(blocks, own_dates=not daily):
        date = passage.date or daily or own_date
        context = _format_context(title, passage, date)
        for part in _split_long_text(passage.text):
            found.append(Note(make_storable(context + part), date, format_source(path)))
    return found


def format_source(path: str) -> str:
    return make_printable(path)[-Memory.SOURCE_CHARS :]


def _read_frontmatter(document: frontmatter.Document) -> list[outlines.Block]:
    fields = re.split(r"\n(?=[^\s-])", document.head)
    texts = [document.fields.get("description", ""), *(f for f in fields if not _METADATA_FIELD.match(f))]
    lines = [text.strip() for text in texts if text.strip()]
    return [outlines.Block("paragraph", lines)] if lines else []


def _group_passages(blocks: list[outlines.Block], *, own_dates: bool) -> list[_Passage]:
    passages: list[_Passage] = []
    open_headings: list[tuple[int, str, datetime | None]] = []
    last, has_intro = None, False
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        text = block.text
        if block.kind == "heading":
            open_headings = [entry for entry in open_headings if entry[0] < block.level]
            open_headings.append(
                (block.level, text[:HEADING_CHARS], dates.find_date(text) if own_dates else None)
            )
            last, has_intro = None, False
            bare = following is None or (following.kind == "heading" and following.level <= block.level)
            # A heading with nothing under it may be a claim. One word alone is an unfilled form.
            if len(text) <= HEADING_CHARS and (not bare or re.fullmatch("[!-~]*", text)):
                continue
        elif block.kind == "break":
            last, has_intro = (None, False) if text == "§" else (last, False)
            continue
        content = markdown.LIST_ITEM.sub("", text, count=1) if block.kind == "item" else text
        if not content.strip("[] "):
            continue
        entry_date = dates.find_leading_date(content) if own_dates else None
        joins = has_intro if block.kind == "item" else last and (last.is_open or _FOOTER.match(text))
        if last and joins and not entry_date and len(last.text) + len(text) <= PASSAGE_CHARS:
            last.text += ("\n" if block.kind == "item" else "\n\n") + text
        else:
            date = entry_date or next((date for _, _, date in reversed(open_headings) if date), None)
            headings = tuple(heading for _, heading, _ in open_headings if heading != content[:HEADING_CHARS])
            last = _Passage(headings, date, content, is_open=block.kind == "paragraph" and not entry_date)
            passages.append(last)
        if block.kind == "paragraph":
            has_intro = text.rstrip("*_").endswith((":", "："))
    return passages


def _format_context(title: str, passage: _Passage, date: datetime | None) -> str:
    names = [name for name in (title, *passage.headings) if not _GENERIC_TITLE.fullmatch(name)]
    names = [
        name for name in names if not date or any(map(str.isalpha, name)) or dates.find_date(name) != date
    ]
    # A file is often named after its first heading.
    distinct = {re.sub(r"[\W_]+", "", name).casefold(): name for name in names if name != passage.text}
    return f"{' › '.join(distinct.values())[:CONTEXT_CHARS]}\n" if distinct else ""


def _split_long_text(text: str) -> Iterator[str]:
    secrets = secret_patterns.find(text) if len(text) > BLOCK_CHARS else []
    start = 0
    while len(text) - start > (PASSAGE_CHARS if start else BLOCK_CHARS):
        limit = start + PASSAGE_CHARS
        places = ((text.rfind(mark, start + PASSAGE_CHARS // 4, limit), mark) for mark in _PLACES_TO_SPLIT)
        end = next((place + len(mark) for place, mark in places if place >= 0), limit)
        # A secret is not recognised if it is cut in two, or separated from the words that name it.
        end = next((each.end for each in secrets if each.start - SECRET_LEAD_CHARS < end < each.end), end)
        if part := text[start:end].strip():
            yield part
        start = end
    if part := text[start:].strip():
        yield part
