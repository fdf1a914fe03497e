"""`self/goals.md`: goal rows written as text, and such text read back into rows."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Max

from identity import limits
from identity.errors import Invalid
from identity.models import Goal, Soul

Status = Goal.Status
HEADING = "# Goals"
REMINDER = "At the end of each session I update these with what I worked on and what comes next."
DONE_SHOWN = 10

_EARLIER = "Goals finished before these are in the full list of goals."
_ITEM = re.compile(r"[-*] +(.*)")
_NEXT_STEP = re.compile(r"\s+(?:[-*] +)?Next:(.*)", re.IGNORECASE)


@dataclass
class Entry:
    title: str
    next_step: str = ""
    status: str = Status.ACTIVE


def checked_title(title: str) -> str:
    return limits.checked_line(title, "A goal's title", Goal.TITLE_CHARS)


def checked_next_step(next_step: str) -> str:
    return limits.checked_line(next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False)


def next_position(soul: Soul) -> int:
    return soul.goals.aggregate(last=Max("position", default=0))["last"] + 1


def _shown(soul: Soul) -> tuple[list[Goal], bool]:
    """The goals in the view, and whether older finished ones are left to the full list."""
    done = list(soul.goals.filter(status=Status.DONE).reverse()[: DONE_SHOWN + 1])
    return [*soul.goals.exclude(status=Status.DONE), *reversed(done[:DONE_SHOWN])], len(done) > DONE_SHOWN


def render(soul: Soul) -> str:
    goals, more = _shown(soul)
    text = write([Entry(goal.title, goal.next_step, goal.status) for goal in goals])
    return f"{text}\n{_EARLIER}\n" if more else text


def write(entries: list[Entry]) -> str:
    lines = [HEADING, "", REMINDER]
    for status in Status:
        if group := [entry for entry in entries if entry.status == status]:
            lines += ["", f"## {status.label}", ""]
        for entry in group:
            lines.append(f"- {entry.title}")
            if entry.next_step:
                lines.append(f"    - Next: {entry.next_step}")
    return "\n".join(lines) + "\n"


def parse(content: str) -> list[Entry]:
    """Read the view back. A line that no row could hold is refused, since it would vanish."""
    limits.checked_text(content, "A self-file", limits.FILE_BYTES, required=False)
    entries: list[Entry] = []
    status: str = Status.ACTIVE
    for number, line in enumerate(content.removeprefix("\ufeff").splitlines(), start=1):
        if line.strip() in ("", HEADING, REMINDER, _EARLIER):
            continue
        if (name := line.removeprefix("## ").strip().lower()) in Status.values:
            status = name
        elif item := _ITEM.match(line):
            entries.append(Entry(checked_title(item[1]), status=status))
        elif (step := _NEXT_STEP.match(line)) and entries and not entries[-1].next_step:
            entries[-1].next_step = checked_next_step(step[1])
        else:
            raise Invalid(
                f'Line {number} is not a goal. This file is a view of the goals: under "## Active", '
                '"## Deferred" or "## Done" it holds "- Title" lines, each with at most one indented '
                '"- Next: step". Change the goals themselves, or keep to that form.'
            )
    return entries


def absorb(soul: Soul, content: str) -> str:
    """Make the rows say what `content` says, and return their view. Goals keep their ids by title."""
    entries = parse(content)
    by_title = defaultdict(list)
    for goal in _shown(soul)[0]:
        by_title[goal.title].append(goal)
    earlier = {
        goal.title: goal for goal in soul.goals.filter(status=Status.DONE) if goal.title not in by_title
    }
    for position, entry in enumerate(entries, start=next_position(soul)):
        matches = by_title[entry.title]
        known = matches.pop(0) if matches else earlier.pop(entry.title, None)
        goal = known or Goal(owner_id=soul.owner_id, soul=soul, title=entry.title)
        untouched = known and (goal.status, goal.next_step) == (entry.status, entry.next_step)
        goal.status, goal.next_step, goal.position = entry.status, entry.next_step, position
        goal.save(update_fields=["position"] if untouched else None)
    # What the text leaves out stays in the file's history, from where a restore brings it back.
    Goal.objects.filter(pk__in=[goal.pk for left_out in by_title.values() for goal in left_out]).delete()
    return render(soul)
