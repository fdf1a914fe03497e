"""List the agent's unreviewed changes to files, and let the owner keep or undo them."""

from collections.abc import Sequence

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from identity.actors import Actor
from identity.errors import Stale
from identity.files import files, goals_file, merging, paths, roles, stale_edits
from identity.models import Goal, Revision, SelfFile, Soul
from identity.proposals import owner_proposals
from identity.transactions import Verb, lock_soul, record


def list_in_souls(souls: QuerySet[Soul]) -> QuerySet[SelfFile]:
    """List the unreviewed files of several souls. No shared file is one, since an agent cannot write it."""
    in_use = Q(soul__self_space=True) | files.SERVED_WITHOUT_SELF_SPACE
    unreviewed = Q(reviewed=None) | ~Q(reviewed=F("head"))
    return SelfFile.objects.filter(in_use, unreviewed, soul__in=souls, archived_at=None).order_by("-head")


def keep(actor: Actor, soul: Soul, path: str, seen_revision: int) -> None:
    actor.require_owner(soul)
    with lock_soul(soul):
        file = _get_if_unchanged(actor, soul, path, seen_revision)
        file.reviewed, file.unreviewed_chars = file.head, 0
        file.save(update_fields=["reviewed", "unreviewed_chars"])
        record(actor, soul, Verb.FILE_REVIEWED, file.path)


def undo(actor: Actor, soul: Soul, path: str, seen_revision: int) -> None:
    """Revert the agent's changes, or archive a file that only the agent wrote. History keeps the text."""
    actor.require_owner(soul)
    with lock_soul(soul):
        file = _get_if_unchanged(actor, soul, path, seen_revision)
        text = build_texts_without_agent_changes([file])[file]
        if text is None:
            files.archive(actor, soul, path)
        else:
            owner_proposals.propose_text_if_needed(
                actor, soul, file, text, "The owner wants the agent's changes undone."
            )
            files.store(actor, soul, file, text, Revision.Action.RESTORED, "without the agent's changes")
        record(actor, soul, Verb.FILE_UNDONE, file.path)


def build_texts_without_agent_changes(written: Sequence[SelfFile]) -> dict[SelfFile, str | None]:
    """Return each file's last reviewed text plus the owner's later edits, or None if it has neither."""
    texts = {file: file.reviewed.content if file.reviewed else None for file in written}
    # The owner makes any other edit with the whole text in view, which counts as a review.
    edits = Revision.objects.filter(
        Q(file__reviewed=None) | Q(number__gt=F("file__reviewed__number")),
        Q(note=stale_edits.MERGED_NOTE) | Q(path=paths.GOALS, note="", action=Revision.Action.EDITED),
        file__in=written,
        by_agent=False,
    )
    earlier = Revision.objects.filter(file=OuterRef("file"), number=OuterRef("number") - 1).values("content")
    for edit in edits.annotate(base=Subquery(earlier)).select_related("file").order_by("number"):
        kept = texts[edit.file] or ""
        texts[edit.file] = merging.merge_file(edit.path, edit.base, edit.content, kept).text
    for file, text in texts.items():
        if file.role is roles.GOALS and text is not None and text != file.content:
            texts[file] = _keep_finished_goals(file, text)
    return texts


def _keep_finished_goals(file: SelfFile, text: str) -> str:
    """Keep older finished goals in `text`, so that an undo does not delete them.

    When the agent resumes a finished goal, an older one appears in the file, though the agent did not add it.
    """
    now, kept = goals_file.parse(file.content), goals_file.parse(text)
    matched = merging.match_goals(now, kept)
    dropped = [goal for at, goal in enumerate(now) if at not in matched and goal.status == Goal.Status.DONE]
    if not (dropped and file.reviewed):
        return text
    older = Goal.objects.filter(soul=file.soul_id, updated_at__lte=file.reviewed.created_at)
    titles = set(older.values_list("title", flat=True))
    return goals_file.format_entries([goal for goal in dropped if goal.title in titles] + kept)


def _get_if_unchanged(actor: Actor, soul: Soul, path: str, seen_revision: int) -> SelfFile:
    file = files.get_for_owner(actor, soul, path)
    if file.live_revision != seen_revision:
        raise Stale(f"{file.path} changed again while you were reading. Look at it once more.")
    return file
