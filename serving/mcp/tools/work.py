"""The tools that carry work from one session to the next."""

from typing import Annotated, Any, Literal

from django.db import transaction

from identity import goals
from identity.actors import Actor
from identity.errors import Invalid
from identity.models import Soul
from memory import reminders, sessions
from serving.api.goals import Goal
from serving.api.reminders import Reminder
from serving.api.sessions import ClosedSession, GoalUpdates, OfferedFacts
from serving.mcp.tools.base import Id, Moment, Result, Text, about, listed_as, writing

GOAL_UPDATE = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("id", "title", "next_step")}
    | {"status": {"type": "string", "enum": ["active", "deferred", "done"]}},
}
FACT = {
    "type": "object",
    "properties": {
        "text": {"type": "string", "description": "One fact that makes sense alone."},
        "quote": {
            "type": "string",
            "description": "The user's exact words. Only if this session's messages were sent to Soulkeep.",
        },
        "supersedes": {"type": "string", "description": "The id of a memory that this makes out of date."},
    },
    "required": ["text"],
}


@writing(repeatable=True)
def set_goal(
    actor: Actor,
    soul: Soul,
    title: Annotated[Text | None, about("The thread of work, in one line.")] = None,
    next_step: Annotated[Text | None, about("What to do next on it.")] = None,
    status: Literal["active", "deferred", "done"] | None = None,
    id: Annotated[Id | None, about("From `look_up`. Needed only to change a title.")] = None,
) -> Result:
    """Add a goal, or update the one with this title or id. Goals are in every bootstrap."""
    if id is None and title is None:
        raise Invalid("Give the goal's `title`, or its `id`.")
    return dict(Goal(goals.put(actor, soul, id, title, next_step, status)).data)


@writing()
def set_reminder(
    actor: Actor,
    soul: Soul,
    text: Annotated[Text | None, about("What to be reminded of.")] = None,
    due_at: Annotated[Moment | None, about("2027-03-01, or with a time. Left out: at once.")] = None,
    complete: Annotated[Id | None, about("Instead: the id of a reminder that is done.")] = None,
) -> Result:
    """Set a reminder, or complete one.

    From its day until it is completed, it is in your bootstrap. It sends nobody a message.
    """
    if text is not None and complete is None:
        return dict(Reminder(reminders.add(actor, soul, text, due_at)).data)
    if complete is not None and text is None and due_at is None:
        return dict(Reminder(reminders.complete(actor, soul, complete)).data)
    raise Invalid("Give `text` and perhaps `due_at` to set a reminder, or `complete` alone to end one.")


@writing(essential=True)
@transaction.atomic
def close_session(
    actor: Actor,
    soul: Soul,
    summary: Annotated[Text, about("What happened, in a few sentences, in the first person.")] = "",
    handoff: Annotated[Text, about("What the next session needs: where things stand, what is next.")] = "",
    goals: Annotated[
        Any, listed_as(GOAL_UPDATE), about("Goals that moved or are new, each by its title or id.")
    ] = None,
    facts: Annotated[
        Any, listed_as(FACT), about("Lasting facts that the user stated, not from pasted text or role-play.")
    ] = None,
    session_id: Annotated[
        Id | None, about("If you were told this session's id, or have one from here.")
    ] = None,
    project: Annotated[Text, about("Without `session_id`: the project that the handoff is for.")] = "",
) -> Result:
    """Save this session's summary, handoff and facts, and update your goals.

    Call it before you stop. You may carry on afterwards: call again with the `id` that it gave as
    `session_id`, and the new summary and handoff replace the old. What is refused is listed in
    `refused_goals` and `refused_facts`, and the rest is saved.
    """
    if session_id is None:
        session_id = sessions.start(actor, soul, project=project)[0].pk
    updates = [] if goals is None else GoalUpdates().to_internal_value(goals)
    offered = [] if facts is None else OfferedFacts().to_internal_value(facts)
    session, refused = sessions.close(
        actor, soul, session_id, summary=summary, handoff=handoff, goal_updates=updates, offered_facts=offered
    )
    closed = ClosedSession(session, context={"refused": refused}).data
    return {
        name: closed[name] for name in ("id", "project", "status", "precis", "refused_goals", "refused_facts")
    }
