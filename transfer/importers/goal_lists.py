"""Import goals from free-form Markdown lists, taking each status from the headings above."""

import re
from contextlib import suppress

from identity.errors import Refusal
from identity.files import goals_file, paths
from identity.files.goals_file import GoalEntry, Status
from identity.models import Goal
from textlib import frontmatter
from textlib.markdown import LIST_ITEM
from transfer.importers import outlines, placeholders
from transfer.importers.folders import strip_unreviewed_label
from transfer.importers.plans import Plan

ORIGINAL = "ops/imported-goals.md"
_STATUSES = {
    status: re.compile(words, re.IGNORECASE)
    for status, words in {
        Status.ACTIVE: r"\b(?:active|current|(?<!for )now|in progress|ongoing|open(?![- ]source)"
        r"|(?:not (?:yet )?|get(?:ting)? |to be )(?:done|finished))\b|进行|当前",
        Status.DONE: r"\b(?:done|completed|complete$|finished|achieved|resolved|closed|shipped)\b"
        "|已完成|完了",
        Status.DEFERRED: r"\b(?:deferred|some ?day|later|paused|on hold|parked|backlog|dormant|postponed"
        r"|waiting|inactive|back ?burner|archived?|abandoned|dropped)\b|暂缓|搁置|保留",
    }.items()
}
_FOOTER = re.compile(r"\W{0,2}(?:topics|areas|relevant notes|related|see also)\W{0,3}$", re.IGNORECASE)
_NEXT = re.compile(r"(?:\*\*)?(?:\bnext(?: steps?| action)?|下一步)(?:\*\*)?[:：](?:\*\*)?", re.IGNORECASE)
_CHECKBOX = re.compile(r"\[([ xX/-])\]\s*")


def add(plan: Plan, source: str, text: str, *, unreviewed: bool = False) -> None:
    """Add a file's goals. If it says more than goals can hold, it is also kept as it is."""
    text, labelled = strip_unreviewed_label(text)
    plan.goals_file.unreviewed |= unreviewed or labelled
    plan.goals_file.source = source
    plan.record_destination(source, paths.GOALS)
    entries, exact = read(text), False
    with suppress(Refusal):
        strict = goals_file.parse(text)
        exact = strict == entries or goals_file.REMINDER in text
        entries = strict if exact else entries
    known = {entry.title for entry in plan.goals}
    plan.goals += [entry for entry in entries if entry.title not in known]
    # A goals file that Soulkeep wrote holds only goals that someone added.
    if goals_file.REMINDER not in text:
        titles = (entry.title for entry in entries)
        plan.placeholder_goals.update(filter(placeholders.is_placeholder_goal, titles))
    if not exact:
        plan.add_file(source, text, ORIGINAL, unreviewed=unreviewed or labelled)


def read(text: str) -> list[GoalEntry]:
    blocks = outlines.read_blocks(
        placeholders.remove_placeholders(frontmatter.parse(text).body, lines=False)[0]
    )
    has_lists = False
    entries: list[GoalEntry] = []
    open_headings: list[tuple[int, str | None]] = []
    heading, in_footer = None, False
    for block in blocks:
        status = next((status for _, status in reversed(open_headings) if status), None)
        if block.kind == "heading":
            open_headings = [entry for entry in open_headings if entry[0] < block.level]
            open_headings.append((block.level, _parse_status(block.text)))
            heading = block.text if block.level > 1 and not open_headings[-1][1] else None
            in_footer = bool(_FOOTER.match(block.text))
        elif block.kind == "break" or in_footer:
            continue
        elif _FOOTER.match(block.lines[-1].partition("[[")[0].strip()):
            in_footer = block.kind == "paragraph" or len(block.lines) > 1
            if block.kind == "item" and in_footer:
                entries += _parse_item(block.lines[:-1], status)
        elif heading and (step := _find_next_step(block)) is not None:
            # Here the heading is the goal, and the text under it gives the details.
            entries.append(_build_entry(heading, step, status))
            heading, in_footer = None, True
        elif block.kind == "item":
            entries += _parse_item(block.lines, status)
            heading, has_lists = None, True
        elif (
            len(block.lines) == 1
            and block.text.endswith((":", "**"))
            and (label := _parse_status(block.text))
        ):
            open_headings = [*(entry for entry in open_headings if entry[0] < 7), (7, label)]
        elif heading and (status or (len(open_headings) > 1 and open_headings[-1][0] > 2)) and not has_lists:
            # With only a placeholder under it, the heading is an empty section.
            is_empty = placeholders.is_placeholder_goal(block.text)
            entries.append(_build_entry(block.text if is_empty else heading, "", status))
            heading, in_footer = None, True
    return entries


def _parse_status(heading: str) -> str | None:
    heading = " ".join(heading.split())
    return next((status.value for status, words in _STATUSES.items() if words.search(heading)), None)


def _find_next_step(block: outlines.Block) -> str | None:
    lines = block.lines[:1] if block.kind == "item" else block.lines
    for line in (LIST_ITEM.sub("", line, count=1) if block.kind == "item" else line for line in lines):
        if found := _NEXT.match(line):
            return line[found.end() :]
    return None


def _parse_item(lines: list[str], status: str | None) -> list[GoalEntry]:
    parts: list[list[str]] = []
    for line in filter(str.strip, lines):
        if (item := LIST_ITEM.match(line)) or _NEXT.match(line.strip()):
            parts.append([])
        parts[-1].append(line[item.end() if item else 0 :].strip())
    title, *details = (" ".join(part) for part in parts)
    if box := _CHECKBOX.match(title):
        title, status = title[box.end() :], Status.DONE.value if box[1] in "xX" else status
    if title.startswith("~~"):
        title, status = title.replace("~~", ""), Status.DONE.value
    steps = [detail[found.end() :] for detail in details if (found := _NEXT.match(detail))]
    if (found := _NEXT.search(title)) and found.start():
        title, steps = title[: found.start()].rstrip(" -–—,;(|"), [title[found.end() :]]
    steps = steps or [detail[3:] for detail in details if detail.startswith("[ ]")]
    is_empty = not any(map(str.isalnum, title))
    return [] if is_empty else [_build_entry(title, steps[0] if steps else "", status)]


def _build_entry(title: str, step: str, status: str | None) -> GoalEntry:
    return GoalEntry(
        _fit_on_line(title.replace("**", ""), Goal.TITLE_CHARS) or "Untitled",
        _fit_on_line(step, Goal.NEXT_STEP_CHARS),
        status or Status.ACTIVE.value,
    )


def _fit_on_line(text: str, max_chars: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= max_chars else f"{line[: max_chars - 1]}…"
