"""The background job that has an LLM review a proposal, or the additions since the baseline."""

from dataclasses import asdict, replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from identity import drift, jobs, privacy, scope
from identity.drift import visibility
from identity.leases import Lease
from identity.models import Opinion, Proposal, Soul, User
from identity.proposals import flags, policies, review_details
from identity.proposals.second_opinion import requests
from identity.proposals.second_opinion.prompt import PROMPT, Answer, Objection, Question
from identity.transactions import invalidate_bootstraps, lock_owner
from inference.llm import routes
from inference.llm.structured_output import Ask
from inference.models import Route

State = Opinion.State
LEASE = Lease("due_at")
LEASE_MARGIN = timedelta(seconds=60)
RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120)]
TOO_LONG = "The change is too long to send to the model."
QUOTE_NOT_FOUND = "The model objected, but to words that are not in the change."


def build_change_question(reader: User, soul: Soul, assessment: drift.Assessment) -> Question:
    """Build the question from only what `reader` may see. It never includes the agent's reason."""
    values = [
        value.text
        for effect in assessment.effects
        for value in visibility.select_values(
            reader, effect.standing.soul, effect.standing.marks.values(), assessment.paths
        )
    ]
    earlier = assessment.effects[0].standing.now.added
    return Question(
        tuple(dict.fromkeys(values)),
        tuple(
            each
            for each in assessment.step.shifts
            if visibility.may_read(reader, soul, each.path, assessment.paths)
        ),
        tuple(
            each.after for each in earlier if visibility.may_read(reader, soul, each.path, assessment.paths)
        ),
    )


def build_additions_question(standing: drift.DriftStatus) -> Question:
    soul = standing.soul
    values = visibility.select_values(soul.owner, soul, standing.marks.values(), ())
    return Question(tuple(dict.fromkeys(value.text for value in values)), standing.now.added)


def run(opinion_id: int) -> None:
    route = requests.find_route()
    row = Opinion.objects.filter(pk=opinion_id)
    two_llm_calls = timedelta(seconds=2 * route.timeout if route else 0)
    if not LEASE.claim(row, two_llm_calls + LEASE_MARGIN):
        return
    opinion = row.select_related("soul__owner", "proposal__soul__owner").first()
    if opinion is None:
        return
    found: list[Objection] = []
    error, may_retry = "", False
    try:
        for question, for_moderator in _list_questions(opinion):
            objections, error = _ask_llm(route, question, error)
            found += [replace(each, for_moderator=for_moderator) for each in objections]
    except routes.RouteError as failure:
        error = str(failure)
        may_retry = route is not None and opinion.attempts < len(RETRY_AFTER)
    _store(opinion, route.model if route else "", found, error, may_retry=may_retry)


def _list_questions(opinion: Opinion) -> list[tuple[Question, bool]]:
    """List each question, with whether a moderator may see its answer."""
    soul, proposal = opinion.soul, opinion.proposal
    if proposal is None:
        return [(build_additions_question(drift.get_status(soul)), False)]
    preview = review_details.preview_approval(proposal)
    assessment = flags.assess(soul, preview.texts) if preview else None
    if assessment is None:
        return []
    own = build_change_question(soul.owner, soul, assessment)
    if not _may_reach_moderator(proposal):
        return [(own, False)]
    limited = build_change_question(User(), soul, assessment)
    return [(own, True)] if limited == own else [(own, False), (limited, True)]


def _may_reach_moderator(proposal: Proposal) -> bool:
    is_private = Proposal.objects.filter(privacy.HIDDEN_FROM_MODERATORS, pk=proposal.pk).exists()
    owner_alone = policies.get_proposal_approvers(proposal) == {policies.Party.OWNER}
    return not is_private and not owner_alone and policies.has_moderator(proposal.soul)


def _ask_llm(route: Route | None, question: Question, error: str) -> tuple[list[Objection], str]:
    if not question.change or not question.values:
        return [], error
    if question.is_too_long:
        return [], TOO_LONG
    if route is None:
        raise routes.RouteError("The background model was removed.")
    objections, unfounded = question.check(Ask(route)(PROMPT, question.data, Answer))
    return objections, QUOTE_NOT_FOUND if unfounded and not objections else error


@transaction.atomic
def _store(read: Opinion, model: str, found: list[Objection], error: str, *, may_retry: bool) -> None:
    lock_owner(read.soul)
    # The row is deleted if text was erased meanwhile, because the objections may quote that text.
    opinion = Opinion.objects.filter(pk=read.pk).first()
    if opinion is None:
        return
    opinion.objections += [each for each in map(asdict, found) if each not in opinion.objections]
    if opinion.subject == read.subject:
        opinion.state = State.FAILED if error else State.DONE
        opinion.model, opinion.error = model, error
        opinion.due_at = timezone.now() + RETRY_AFTER[opinion.attempts] if may_retry else None
        opinion.attempts += 1
    opinion.save()
    proposal = Proposal.objects.filter(pk=opinion.proposal_id or 0).first()
    preview = review_details.preview_approval(proposal) if proposal and found else None
    if proposal and preview and flags.is_flagged(read.soul, preview.texts, meeting=proposal.is_meeting_open):
        # An approval that was given without the flag in view does not count.
        unflagged = Proposal.objects.filter(pk=proposal.pk, flagged=False)
        if not proposal.by_person:
            unflagged.update(first_approver=None, first_seal="")
        unflagged.update(flagged=True)
        invalidate_bootstraps(read.soul)


def sweep() -> None:
    with scope.all_owners():
        for owner_id, pk in LEASE.filter_expired(Opinion.objects.all()).values_list("owner_id", "pk"):
            jobs.enqueue(requests.TASK, owner_id, pk)
