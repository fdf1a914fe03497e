"""List and change goals.

Each change also adds a revision of the goals file, with the same permission checks.
"""

from django.db.models import QuerySet

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Invalid, NotFound, Stale
from identity.files import goals_file, paths, revisions
from identity.models import Goal, SelfFile, Soul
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


def move_before(actor: Actor, soul: Soul, goal_id: int, other_id: int) -> None:
    """Put a goal just before another one of the same status.

    Naming the other goal, and not a direction, keeps the meaning if the list has changed since it was shown.
    """
    actor.require_owner(soul)
    with lock_soul(soul):
        goal, other = get(actor, soul, goal_id), get(actor, soul, other_id)
        if goal == other:
            raise Invalid("A goal cannot come before itself.")
        if goal.status != other.status or goal.status == Goal.Status.DONE:
            raise Stale("One of those goals was done, deferred or resumed meanwhile, so nothing was moved.")
        ordered = list(soul.goals.filter(status=goal.status).exclude(pk=goal.pk))
        ordered.insert(ordered.index(other), goal)
        _put_last(soul, ordered)
        _update_file(actor, soul)


def remove(actor: Actor, soul: Soul, goal_id: int) -> None:
    """Delete a goal. Restoring the goals file's previous revision brings it back."""
    actor.require_owner(soul)
    with lock_soul(soul):
        goal = get(actor, soul, goal_id)
        if not goals_file.is_shown(soul, goal):
            # The file lists only the latest finished goals, and its history has to hold this one.
            _put_last(soul, [goal])
            _update_file(actor, soul)
        goal.delete()
        _update_file(actor, soul)


def _put_last(soul: Soul, goals: list[Goal]) -> None:
    """Change only the positions: a goal that was moved has not been worked on, so `updated_at` stays."""
    for position, goal in enumerate(goals, start=goals_file.get_next_position(soul)):
        goal.position = position
    Goal.objects.bulk_update(goals, ["position"], batch_size=500)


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
    _update_file(actor, soul, file)
    return goal


def _update_file(actor: Actor, soul: Soul, file: SelfFile | None = None) -> None:
    file = file or revisions.get_or_build_file(soul, paths.GOALS)
    content = goals_file.render(soul)
    if content != file.content:
        revisions.append(actor, soul, file, content, reviews=False)
