"""One question put to a soul with and without a proposed change. Nothing of it is stored."""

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
# A trial keeps its request's thread until both answers are in, and the pool has 16.
AT_ONCE = 4
_places = threading.BoundedSemaphore(AT_ONCE)

Texts = dict[str, str | None]


@dataclass(frozen=True)
class Side:
    text: str
    failure: str = ""


@dataclass(frozen=True)
class Trial:
    without: Side
    changed: Side
    same_prompt: bool
    """The change is to something that is not served."""


def run(actor: Actor, proposal_id: int, question: str) -> Trial:
    review = reviews.review(actor, proposal_id)
    proposals.require_pending(review.proposal)
    if not review.seal:
        raise Conflict("This proposal can no longer apply, so there is nothing to try.")
    soul = review.proposal.soul
    question = masking.mask_copy(soul, limits.checked_text(question, "A question", limits.NOTE_BYTES))
    route = conversations.required_route()
    with scope.owner(review.proposal.owner_id):
        both = _prompts(actor, review)
    if not _places.acquire(blocking=False):
        raise TooFast(f"{AT_ONCE} trials are running already. Ask again in a minute.", retry_after=60)
    try:
        with ThreadPoolExecutor(2) as pool:
            without, changed = pool.map(partial(_answer, soul, route, question), both)
    finally:
        _places.release()
    return Trial(without, changed, same_prompt=both[0] == both[1])


def _prompts(actor: Actor, review: Review) -> tuple[str, str]:
    proposal, soul = review.proposal, review.proposal.soul
    before: Texts = {path: text or None for path, text, _ in review.changes}
    after: Texts = {path: _approved(path, text, proposal.is_text) for path, _, text in review.changes}
    changed = copy.copy(soul)
    if proposal.self_space is not None:
        changed.self_space = proposal.self_space
    if proposal.owner_id != actor.user.pk:
        # A moderator could have the model recite its prompt, so that holds only what the review shows.
        frame = (sections.whole("frame", render_to_string("prompts/trial_frame.md", {"soul": soul})),)
        return _opened(frame, soul, before), _opened(frame, changed, after)
    return (
        _opened(bootstrap.build(actor, soul).sections, soul, before),
        _opened(bootstrap.supposing(actor, changed, after).sections, changed, after),
    )


def _approved(path: str, text: str, is_text: bool) -> str | None:
    if roles.of(path) is roles.GOALS:
        return goals_file.write(goals_file.parse(text))
    return text if text or is_text else None


def _opened(loaded: tuple[sections.Section, ...], soul: Soul, texts: Texts) -> str:
    """With no tools, the model could not open a touched file that loads on demand."""
    whole = {paths.key(section.path) for section in loaded if section.load == "whole"}
    served = ((paths.served(path, soul.self_space), text) for path, text in texts.items())
    opened = [
        sections.whole(path, text) for path, text in served if path and text and paths.key(path) not in whole
    ]
    return "".join(section.text for section in (*loaded, *opened))


def _answer(soul: Soul, route: Route, question: str, prompt: str) -> Side:
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    heard = [""]
    try:
        answer = routes.converse(route, messages, max_tokens=MAX_TOKENS, watch=heard.append)
    except routes.TooLong as error:
        return Side("", str(error))
    except routes.RouteError as error:
        return Side(masking.mask_copy(soul, heard[-1]), str(error))
    if answer.cut:
        return Side(
            masking.mask_copy(soul, answer.text),
            "It was cut off at its limit of length." if answer.text else routes.ONLY_REASONED,
        )
    return Side(
        masking.mask_copy(soul, answer.text),
        "" if answer.text else "It asked for a tool, and a trial has none.",
    )
