"""List and change goals.

Each change also adds a revision of the goals file, with the same permission checks.
"""

from django.db.models import QuerySet

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Invalid, NotFound
from identity.files import goals_file, paths, revisions
from identity.models import Goal, Soul
from identity.transactions import lock_soul


def list_goals(actor: Actor, soul: Soul) -> QuerySet[Goal]:
    actor.require_reader(soul)
    return soul.goals.all()


def get(actor: Actor, soul: Soul, goal_id: int) -> Goal:
    if goal := list_goals(actor, soul).filter(pk=goal_id).first():
        return goal
    raise NotFound(f"There is no goal {goal_id}. List the goals to see their ids.")


def add(actor: Actor, soul: Soul, title: str, next_step: str = "", status: str = Goal.Status.ACTIVE) -> Goal:
    actor.require_writer(soul)
    with lock_soul(soul):
        goal = Goal(owner_id=soul.owner_id, soul=soul)
        return _save(actor, soul, goal, title, next_step, status)


def update(
    actor: Actor,
    soul: Soul,
    goal_id: int,
    *,
    title: str | None = None,
    next_step: str | None = None,
    status: str | None = None,
) -> Goal:
    actor.require_writer(soul)
    with lock_soul(soul):
        return _save(actor, soul, get(actor, soul, goal_id), title, next_step, status)


def update_or_add(
    actor: Actor,
    soul: Soul,
    goal_id: int | None,
    title: str | None,
    next_step: str | None,
    status: str | None,
) -> Goal:
    """Update the goal with that id. Without an id, update the goal with that title, or add it."""
    if goal_id is None:
        title = limits.validate_line(title or "", "The title of a goal without an id", Goal.TITLE_CHARS)
        same_title = list_goals(actor, soul).filter(title__in=[title, masking.mask_copy(soul, title)])
        known = same_title.order_by("pk").last()
        if known is None:
            return add(actor, soul, title, next_step or "", status or Goal.Status.ACTIVE)
        goal_id = known.pk
    return update(actor, soul, goal_id, title=title, next_step=next_step, status=status)


def _save(
    actor: Actor, soul: Soul, goal: Goal, title: str | None, next_step: str | None, status: str | None
) -> Goal:
    file = revisions.get_or_build_file(soul, paths.GOALS)
    if not actor.is_person:
        revisions.require_writable(soul, file)
    if status not in (None, *Goal.Status.values):
        raise Invalid("A goal's status is active, deferred or done.")
    if not actor.is_person:
        title = title and masking.mask_line(
            soul, title, "A goal's title", Goal.TITLE_CHARS, replacing=file.content
        )
        next_step = next_step and masking.mask_line(
            soul, next_step, "A next step", Goal.NEXT_STEP_CHARS, required=False, replacing=file.content
        )
    if title is not None:
        goal.title = goals_file.validate_title(title)
    if next_step is not None:
        goal.next_step = goals_file.validate_next_step(next_step)
    if goal.pk is None or status not in (None, goal.status):
        goal.status, goal.position = status or goal.status, goals_file.get_next_position(soul)
    goal.save()
    content = goals_file.render(soul)
    if content != file.content:
        revisions.append(actor, soul, file, content, reviews=False)
    return goal
