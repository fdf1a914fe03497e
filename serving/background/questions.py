"""Queue an agent's question for a background job, within rate limits."""

from datetime import timedelta

from django.utils import timezone

from identity import limits, masking
from identity.actors import Actor
from identity.errors import Conflict, TooFast
from identity.models import Soul
from identity.transactions import lock_soul
from serving.background import preferences, runs
from serving.models import Run, Source, Turn

MAX_QUESTION_CHARS = 1000
MAX_PENDING = 3
MAX_PER_DAY = 20


def ask(actor: Actor, soul: Soul, question: str) -> Run:
    """Queue the question. If the same question is already pending, return that run."""
    actor.require_writer(soul)
    question = masking.mask(soul, limits.validate_line(question, "A question", MAX_QUESTION_CHARS))
    with lock_soul(soul):
        if not preferences.get(actor, soul).on:
            raise Conflict(
                "Unprompted work is off. Search for it yourself, or ask the owner to switch it on "
                "under Work, Background work.",
                code="unprompted_off",
            )
        asked = soul.runs.filter(kind=Run.Kind.QUESTION)
        pending = list(asked.filter(finished_at=None))
        if same := next((run for run in pending if run.given == question), None):
            return same
        if len(pending) >= MAX_PENDING:
            raise TooFast(
                f"{MAX_PENDING} questions are pending, which is the limit. Ask again once one has reported.",
                retry_after=60,
            )
        if asked.filter(created_at__gte=soul.owner.midnight).count() >= MAX_PER_DAY:
            left = (soul.owner.midnight + timedelta(days=1)).timestamp() - timezone.now().timestamp()
            raise TooFast(
                f"The limit is {MAX_PER_DAY} questions a day. Search for it yourself, or ask tomorrow.",
                retry_after=int(left) + 1,
            )
        run = soul.runs.create(owner_id=soul.owner_id, kind=Run.Kind.QUESTION, given=question)
        _link_sessions(run)
        runs.queue(run)
    return run


def _link_sessions(run: Run) -> None:
    """Link the run to each session with an open turn, so that it is erased with that session.

    The question may paraphrase the session, so matching its text would not find it.
    """
    turns = Turn.objects.filter(soul=run.soul, held_until__gt=timezone.now())
    Source.objects.bulk_create(
        Source(owner_id=run.owner_id, run=run, session_id=pk)
        for pk in turns.values_list("session", flat=True)
    )
