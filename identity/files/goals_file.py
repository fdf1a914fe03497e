"""Render the goal rows as `self/goals.md`, and parse that file back into rows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from django.db.models import Max
from rapidfuzz import fuzz, process

from identity import limits
from identity.errors import Forbidden, Invalid
from identity.models import Goal, Soul

Status = Goal.Status
HEADING = "# Goals"
REMINDER = "At the end of each session I update these with what I worked on and what comes next."
MAX_DONE_SHOWN = 10

_OLDER_GOALS_NOTE = "Goals finished before these are in the full list of goals."
_ITEM = re.compile(r"[-*] +(.*)")
_NEXT_STEP = re.compile(r"\s+(?:[-*] +)?Next:(.*)", re.IGNORECASE)


@dataclass
class GoalEntry:
    title: str
    next_step: str = ""
    status: str = Status.ACTIVE


def validate_title(title: str) -> str:
    return limits.validate_line(title, "A goal's title", Goal.TITLE_CHARS)


def validate_next_step(next_step: str) -> str:
    return limits.validate_line(next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False)


def get_next_position(soul: Soul) -> int:
    return soul.goals.aggregate(last=Max("position", default=0))["last"] + 1


def _list_shown(soul: Soul) -> tuple[list[Goal], bool]:
    """Return the goals that the file lists, and whether older finished goals are left out."""
    done = list(soul.goals.filter(status=Status.DONE).reverse()[: MAX_DONE_SHOWN + 1])
    shown = [*soul.goals.exclude(status=Status.DONE), *reversed(done[:MAX_DONE_SHOWN])]
    return shown, len(done) > MAX_DONE_SHOWN


def is_shown(soul: Soul, goal: Goal) -> bool:
    return goal in _list_shown(soul)[0]


def render(soul: Soul) -> str:
    goals, more = _list_shown(soul)
    text = format_entries([GoalEntry(goal.title, goal.next_step, goal.status) for goal in goals])
    return f"{text}\n{_OLDER_GOALS_NOTE}\n" if more else text


def format_entries(entries: list[GoalEntry]) -> str:
    lines = [HEADING, "", REMINDER]
    for status in Status:
        if group := [entry for entry in entries if entry.status == status]:
            lines += ["", f"## {status.label}", ""]
        for entry in group:
            lines.append(f"- {entry.title}")
            if entry.next_step:
                lines.append(f"    - Next: {entry.next_step}")
    return "\n".join(lines) + "\n"


def parse(content: str) -> list[GoalEntry]:
    """Parse the goals file. A line that is not part of a goal is an error, because it would be lost."""
    limits.validate_file(content)
    entries: list[GoalEntry] = []
    status: str = Status.ACTIVE
    for number, line in enumerate(content.removeprefix("\ufeff").splitlines(), start=1):
        if line.strip() in ("", HEADING, REMINDER, _OLDER_GOALS_NOTE):
            continue
        name = line.removeprefix("## ").strip().lower()
        if name in Status.values:
            status = name
        elif item := _ITEM.match(line):
            entries.append(GoalEntry(validate_title(item[1]), status=status))
        elif (step := _NEXT_STEP.match(line)) and entries and not entries[-1].next_step:
            entries[-1].next_step = validate_next_step(step[1])
        else:
            raise Invalid(
                f'Line {number} is not a goal. This file is a view of the goals: under "## Active", '
                '"## Deferred" or "## Done" it holds "- Title" lines, each with at most one indented '
                '"- Next: step". Change the goals themselves, or keep to that form.'
            )
    return entries


def update_goals(soul: Soul, content: str, *, may_remove: bool) -> str:
    """Update the goal rows to match `content`, and return the rendered file. Rows are matched by title."""
    entries = parse(content)
    shown = _list_shown(soul)[0]
    by_title = defaultdict(list)
    for goal in [*shown, *soul.goals.exclude(pk__in=[goal.pk for goal in shown])]:
        by_title[goal.title].append(goal)
    rows = [by_title[entry.title].pop(0) if by_title[entry.title] else None for entry in entries]
    found = {row.pk for row in rows if row}
    left_out = {goal: goal.title for goal in shown if goal.pk not in found}
    older = _list_older(content, entries, shown, found)

    for position, (entry, row) in enumerate(zip(entries, rows, strict=True), start=get_next_position(soul)):
        if row is None:
            reworded = process.extractOne(entry.title, left_out, scorer=fuzz.ratio, score_cutoff=60)
            if reworded:
                row = reworded[2]
                del left_out[row]
        elif row in shown and row.status == entry.status == Status.DONE:
            # From here on, no entry is a rewording of an older goal.
            left_out = {goal: title for goal, title in left_out.items() if goal not in older}
        goal = row or Goal(owner_id=soul.owner_id, soul=soul)
        untouched = GoalEntry(goal.title, goal.next_step, goal.status) == entry
        goal.title, goal.next_step, goal.status = entry.title, entry.next_step, entry.status
        goal.position = position
        goal.save(update_fields=["position"] if untouched else None)
    if left_out and not may_remove:
        raise Forbidden(
            f"This leaves out “{next(iter(left_out))}”. Move it under Done or Deferred, or send a proposal.",
            code="needs_proposal",
        )
    # Deleted goals stay in the file's history, so restoring a revision brings them back.
    Goal.objects.filter(pk__in=[goal.pk for goal in left_out]).delete()
    return render(soul)


def _list_older(content: str, entries: list[GoalEntry], shown: list[Goal], found: set[int]) -> list[Goal]:
    """List the finished goals that `content` lacks for want of room, which is no request to remove them.

    When a finished goal is removed or resumed, an older one takes its place in the file. The earlier text
    does not name that one, and restoring it must not delete it.
    """
    is_full = sum(entry.status == Status.DONE for entry in entries) >= MAX_DONE_SHOWN
    if not (is_full and _OLDER_GOALS_NOTE in content):
        return []
    done = (goal for goal in shown if goal.status == Status.DONE)
    return list(takewhile(lambda goal: goal.pk not in found, done))
