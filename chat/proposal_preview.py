"""Ask a soul one question with and without a proposed change. Nothing is stored."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from django.template.loader import render_to_string

from chat import conversations
from identity import limits, masking, scope
from identity.actors import Actor
from identity.errors import Conflict, TooFast
from identity.files import goals_file, paths, roles
from identity.models import Soul
from identity.proposals import proposals, reviews
from identity.proposals.review_details import Review
from inference.llm import routes
from inference.models import Route
from serving.bootstrap import bootstrap, sections

MAX_TOKENS = 1000
# A preview blocks its request's thread until both answers arrive, and the pool has 16 threads.
MAX_CONCURRENT = 4
_slots = threading.BoundedSemaphore(MAX_CONCURRENT)

Texts = dict[str, str | None]


@dataclass(frozen=True)
class PreviewAnswer:
    text: str
    failure: str = ""


@dataclass(frozen=True)
class Preview:
    without: PreviewAnswer
    changed: PreviewAnswer
    same_prompt: bool
    """True if the change does not affect the prompt."""


def run(actor: Actor, proposal_id: int, question: str) -> Preview:
    review = reviews.review(actor, proposal_id)
    proposals.require_pending(review.proposal)
    if not review.seal:
        raise Conflict("This proposal can no longer apply, so there is nothing to try.")
    soul = review.proposal.soul
    question = masking.mask_copy(soul, limits.validate_text(question, "A question", limits.MAX_NOTE_BYTES))
    route = conversations.require_route()
    with scope.owner(review.proposal.owner_id):
        both = _build_prompts(actor, review)
    if not _slots.acquire(blocking=False):
        raise TooFast(f"{MAX_CONCURRENT} trials are running already. Ask again in a minute.", retry_after=60)
    try:
        with ThreadPoolExecutor(2) as pool:
            without, changed = pool.map(partial(_ask, soul, route, question), both)
    finally:
        _slots.release()
    return Preview(without, changed, same_prompt=both[0] == both[1])


def _build_prompts(actor: Actor, review: Review) -> tuple[str, str]:
    """Build the system prompts without and with the change."""
    proposal, soul = review.proposal, review.proposal.soul
    before: Texts = {path: text or None for path, text, _ in review.changes}
    after: Texts = {
        path: _get_approved_text(path, text, proposal.is_text) for path, _, text in review.changes
    }
    changed = copy.copy(soul)
    if proposal.self_space is not None:
        changed.self_space = proposal.self_space
    if proposal.owner_id != actor.user.pk:
        # A moderator could have the model recite its prompt, so it holds only what the review shows.
        frame = (sections.build_section("frame", render_to_string("prompts/trial_frame.md", {"soul": soul})),)
        return _join_with_files(frame, soul, before), _join_with_files(frame, changed, after)
    return (
        _join_with_files(bootstrap.build(actor, soul).sections, soul, before),
        _join_with_files(bootstrap.build_preview(actor, changed, after).sections, changed, after),
    )


def _get_approved_text(path: str, text: str, is_text: bool) -> str | None:
    if roles.get_role(path) is roles.GOALS:
        return goals_file.format_entries(goals_file.parse(text))
    return text if text or is_text else None


def _join_with_files(loaded: tuple[sections.Section, ...], soul: Soul, texts: Texts) -> str:
    """Join the sections and add the touched files that load on demand: the model has no tools here."""
    whole = {paths.make_key(section.path) for section in loaded if section.load == "whole"}
    served = ((paths.get_served_path(path, soul.self_space), text) for path, text in texts.items())
    opened = [
        sections.build_section(path, text)
        for path, text in served
        if path and text and paths.make_key(path) not in whole
    ]
    return "".join(section.text for section in (*loaded, *opened))


def _ask(soul: Soul, route: Route, question: str, prompt: str) -> PreviewAnswer:
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    received = [""]
    try:
        answer = routes.converse(route, messages, max_tokens=MAX_TOKENS, watch=received.append)
    except routes.TooLong as error:
        return PreviewAnswer("", str(error))
    except routes.RouteError as error:
        return PreviewAnswer(masking.mask_copy(soul, received[-1]), str(error))
    if answer.cut:
        return PreviewAnswer(
            masking.mask_copy(soul, answer.text),
            "It was cut off at its limit of length." if answer.text else routes.ONLY_REASONED,
        )
    return PreviewAnswer(
        masking.mask_copy(soul, answer.text),
        "" if answer.text else "It asked for a tool, and a trial has none.",
    )
