"""A note as memories: one for each list item or run of paragraphs, under its headings and its own date."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from identity.files import paths
from memory.models import Memory
from textlib import frontmatter, markdown, secret_patterns
from textlib.control_characters import storable
from transfer.importers import dates, outlines
from transfer.importers.plans import Note, printable

# Paragraphs are joined up to the first size, and one block is split above the second.
PASSAGE_CHARS = 1200
BLOCK_CHARS = 3000
HEADING_CHARS = 200
CONTEXT_CHARS = 500
SECRET_LEAD_CHARS = 100
DATE_FIELDS = ("date", "created", "created_at", "date_created", "day")
_SAYS_NOTHING = re.compile(r"(?:long[- ]term )?memory|memories|notes?|readme|undated|\W*", re.IGNORECASE)
_BOOKKEEPING = re.compile(rf"(?:{'|'.join(DATE_FIELDS)}|description|title)[ \t]*:", re.IGNORECASE)
_FOOTER = re.compile(r"\W{0,2}(?:topics|areas|relevant notes|source|tags)\W{0,2}[:：]", re.IGNORECASE)
_PLACES_TO_SPLIT = ("\n", ". ", "。", "! ", "? ", " ")


@dataclass
class _Passage:
    headings: tuple[str, ...]
    date: datetime | None
    text: str
    open: bool
    """More paragraphs may join it."""


def notes(path: str, text: str, *, name: str = "") -> list[Note]:
    """`name` is the part of `path` that may hold the note's title and date."""
    document = frontmatter.parse(re.sub(r"\r\n?", "\n", text))
    name = name or path
    daily = dates.within(paths.get_stem(name)) or dates.within(name)
    stated = (dates.within(document.fields.get(field, "")) for field in DATE_FIELDS)
    own_date = next(filter(None, stated), None)
    title = document.fields.get("title", "")[:CONTEXT_CHARS] or printable(paths.get_stem(name))
    blocks = outlines.read_blocks(document.body)
    after_title = next(
        (n for n, block in enumerate(blocks) if block.level != 1 or block.kind != "heading"), 1
    )
    blocks[after_title:after_title] = _from_frontmatter(document)
    return [
        Note(
            storable(f"{_context(title, passage, date)}{part}"),
            date,
            source_label(path),
        )
        for passage in _passages(blocks, own_dates=not daily)
        for date in [passage.date or daily or own_date]
        for part in _parts(passage.text)
    ]


def source_label(path: str) -> str:
    return printable(path)[-Memory.SOURCE_CHARS :]


def _from_frontmatter(document: frontmatter.Document) -> list[outlines.Block]:
    fields = re.split(r"\n(?=[^\s-])", document.head)
    texts = [document.fields.get("description", ""), *(f for f in fields if not _BOOKKEEPING.match(f))]
    lines = [text.strip() for text in texts if text.strip()]
    return [outlines.Block("paragraph", lines)] if lines else []


def _passages(blocks: list[outlines.Block], *, own_dates: bool) -> list[_Passage]:
    passages: list[_Passage] = []
    trail: list[tuple[int, str, datetime | None]] = []
    last, led_in = None, False
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        text = block.text
        if block.kind == "heading":
            trail = [entry for entry in trail if entry[0] < block.level]
            trail.append((block.level, text[:HEADING_CHARS], dates.within(text) if own_dates else None))
            last, led_in = None, False
            bare = following is None or (following.kind == "heading" and following.level <= block.level)
            # A heading with nothing under it may be a claim. One word alone is an unfilled form.
            if len(text) <= HEADING_CHARS and (not bare or re.fullmatch("[!-~]*", text)):
                continue
        elif block.kind == "break":
            last, led_in = (None, False) if text == "§" else (last, False)
            continue
        said = markdown.LIST_ITEM.sub("", text, count=1) if block.kind == "item" else text
        if not said.strip("[] "):
            continue
        entry_date = dates.opening(said) if own_dates else None
        joins = led_in if block.kind == "item" else last and (last.open or _FOOTER.match(text))
        if last and joins and not entry_date and len(last.text) + len(text) <= PASSAGE_CHARS:
            last.text += ("\n" if block.kind == "item" else "\n\n") + text
        else:
            date = entry_date or next((date for _, _, date in reversed(trail) if date), None)
            headings = tuple(heading for _, heading, _ in trail if heading != said[:HEADING_CHARS])
            last = _Passage(headings, date, said, open=block.kind == "paragraph" and not entry_date)
            passages.append(last)
        if block.kind == "paragraph":
            led_in = text.rstrip("*_").endswith((":", "："))
    return passages


def _context(title: str, passage: _Passage, date: datetime | None) -> str:
    names = [name for name in (title, *passage.headings) if not _SAYS_NOTHING.fullmatch(name)]
    names = [name for name in names if not date or any(map(str.isalpha, name)) or dates.within(name) != date]
    # A file is often named after its first heading.
    distinct = {re.sub(r"[\W_]+", "", name).casefold(): name for name in names if name != passage.text}
    return f"{' › '.join(distinct.values())[:CONTEXT_CHARS]}\n" if distinct else ""


def _parts(text: str) -> Iterator[str]:
    secrets = secret_patterns.find(text) if len(text) > BLOCK_CHARS else []
    start = 0
    while len(text) - start > (PASSAGE_CHARS if start else BLOCK_CHARS):
        limit = start + PASSAGE_CHARS
        places = ((text.rfind(mark, start + PASSAGE_CHARS // 4, limit), mark) for mark in _PLACES_TO_SPLIT)
        end = next((place + len(mark) for place, mark in places if place >= 0), limit)
        # Cut in two, or away from the words that name it, a secret would no longer be recognised.
        end = next((each.end for each in secrets if each.start - SECRET_LEAD_CHARS < end < each.end), end)
        if part := text[start:end].strip():
            yield part
        start = end
    if part := text[start:].strip():
        yield part
