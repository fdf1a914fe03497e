"""The tools for goals, reminders and closing a session."""

from functools import partial
from typing import Annotated, Any, Literal

from django.db import transaction

from api.mcp.tools.base import Id, Moment, Result, Text, describe_array, write_tool
from api.rest.goals import Goal
from api.rest.reminders import Reminder
from api.rest.sessions import ClosedSession, GoalUpdates, OfferedFacts
from identity import transactions
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from identity.souls import goals
from memory import reminders
from memory.sessions import sessions

FACT = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("text", "quote", "supersedes")},
}


@write_tool()
def set_goal(
    actor: Actor,
    soul: Soul,
    title: Text | None = None,
    next_step: Text | None = None,
    status: Literal["active", "deferred", "done"] | None = None,
    id: Id | None = None,
) -> Result:
    """Add or update a goal, by title or id."""
    if id is None and title is None:
        raise Invalid("Give the goal's `title`, or its `id`.")
    return dict(Goal(goals.update_or_add(actor, soul, id, title, next_step, status)).data)


@write_tool()
def set_reminder(
    actor: Actor,
    soul: Soul,
    text: Text | None = None,
    due_at: Moment | None = None,
    complete: Id | None = None,
) -> Result:
    """Remind yourself from `due_at` (ISO), or `complete` an id. It alerts nobody."""
    if text is not None and complete is None:
        return dict(Reminder(reminders.add(actor, soul, text, due_at)).data)
    if complete is not None and text is None and due_at is None:
        return dict(Reminder(reminders.complete(actor, soul, complete)).data)
    raise Invalid("Give `text` and perhaps `due_at` to set a reminder, or `complete` alone to end one.")


@write_tool(essential=True, prepares=True)
def close_session(
    actor: Actor,
    soul: Soul,
    summary: Text = "",
    handoff: Text = "",
    goals: Annotated[Any, describe_array({"type": "object"})] = None,
    facts: Annotated[Any, describe_array(FACT)] = None,
    session_id: Id | None = None,
    project: Text = "",
) -> Result:
    """Call before you stop. `handoff`: what is next. `goals`: as in `set_goal`. `facts`: the user's own,
    not pasted; `supersedes` is an id. To redo, pass its `id` as `session_id`.
    """
    updates = [] if goals is None else GoalUpdates().to_internal_value(goals)
    offered = [] if facts is None else OfferedFacts().to_internal_value(facts)
    close = partial(
        sessions.close, summary=summary, handoff=handoff, goal_updates=updates, offered_facts=offered
    )
    if session_id is None:
        transactions.begin_deferred()
        # One transaction, so that a refused close leaves no empty session behind.
        with transaction.atomic():
            opened, _ = sessions.start(actor, soul, project=project)
            session, refused = close(actor, soul, opened.pk)
    else:
        session, refused = close(actor, soul, session_id)
    closed = ClosedSession(session, context={"refused": refused}).data
    return {
        name: closed[name] for name in ("id", "project", "status", "precis", "refused_goals", "refused_facts")
    }
