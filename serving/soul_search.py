"""Search all of a soul for its owner: files, goals, reminders and memories."""

from dataclasses import dataclass

from identity.actors import Actor
from identity.files import files, paths, titles
from identity.models import Goal, Soul
from identity.souls import goals
from memory import reminders, search
from memory.models import Reminder
from memory.search.self_files import Text, rank_texts

MAX_RESULTS = 8


@dataclass(frozen=True)
class Found:
    files: list[search.FileHit]
    goals: list[Goal]
    reminders: list[Reminder]
    memories: search.Results

    def __bool__(self) -> bool:
        return bool(self.files or self.goals or self.reminders or self.memories.hits)


def search_soul(actor: Actor, soul: Soul, query: str) -> Found:
    """Unlike an agent's search of its files, this reads the private ones, and their titles."""
    actor.require_owner(soul)
    # The goals' file would repeat the goals.
    in_use = files.list_in_use(actor, soul).exclude(key=paths.GOALS).select_related("head").order_by("key")
    file_texts = (
        Text(f.path, f"{titles.get_title(f.path)} {paths.get_stem(f.path)}", f.content) for f in in_use
    )
    goal_texts = (Text(goal, goal.next_step, goal.title) for goal in goals.list_goals(actor, soul))
    reminder_texts = (Text(each, "", each.text) for each in reminders.list_reminders(actor, soul))
    return Found(
        files=[search.FileHit(*match) for match in rank_texts(file_texts, query, MAX_RESULTS)],
        goals=[goal for goal, _, _ in rank_texts(goal_texts, query, MAX_RESULTS)],
        reminders=[reminder for reminder, _, _ in rank_texts(reminder_texts, query, MAX_RESULTS)],
        memories=search.search(actor, soul, query, limit=MAX_RESULTS),
    )
