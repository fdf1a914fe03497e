"""Generate a reply by calling the model and its tools in a loop.

The loop runs in its own thread of the web process that received the message. A request's thread would be
tied to the browser's connection and taken from the pool, and the worker could be minutes behind on other
jobs.
"""

import logging
import threading
import time
from contextlib import suppress

from django.db import connection
from django.utils import timezone

from chat import citations, replies, tools
from chat.prompt import Prompt, prepare
from chat.replies import ReplyEnded, State
from identity import masking, scope
from inference.llm import routes
from inference.llm.response import Answer
from inference.models import Route
from serving import turns
from serving.models import Reply

logger = logging.getLogger(__name__)

MAX_ROUNDS = 8
MAX_CALLS_PER_ROUND = 10
MAX_SECONDS = 600
MAX_TOKENS = 4000
# For an endpoint that ignores MAX_TOKENS. Keeps a draft well within the size limit of a message.
MAX_CHARS = 100_000
DRAFT_SECONDS = 0.15
RENEW_SECONDS = 1


def launch(reply: Reply, route: Route) -> None:
    """Start the reply's thread. Call after the reply's row has committed."""
    arguments = [reply.owner_id, reply.pk, reply.attempt, route]
    threading.Thread(target=_run, args=arguments, name="chat reply", daemon=True).start()


def _run(owner_id: int, reply_id: int, attempt: int, route: Route) -> None:
    try:
        with scope.owner(owner_id):
            if reply := replies.list_running().filter(pk=reply_id, attempt=attempt).first():
                with timezone.override(reply.turn.soul.owner.zone):
                    _ReplyLoop(reply, route).run()
    finally:
        connection.close()


class _ReplyLoop:
    def __init__(self, reply: Reply, route: Route) -> None:
        self.reply, self.route = reply, route
        self.actor = replies.get_agent_actor(reply.turn.soul.owner)
        self.deadline = time.monotonic() + MAX_SECONDS
        self.received = self.saved = ""
        self.saved_at = self.renewed_at = 0.0
        # Not stored: reasoning quotes people's words, and a signature cannot be masked or erased in part.
        self.answers: dict[int, Answer] = {}
        self.too_long = ""

    def run(self) -> None:
        try:
            self._converse()
        except ReplyEnded:
            self._fail("The conversation ended before the reply was finished.")
        except routes.RouteError as error:
            out_of_time = time.monotonic() >= self.deadline
            self._fail(
                f"The reply reached its limit of {MAX_SECONDS} seconds." if out_of_time else str(error)
            )
        except Exception:
            logger.exception("%s failed.", self.reply)
            self._fail("The server failed, and logged why.")

    def _converse(self) -> None:
        prompt = prepare(self.actor, self.reply.turn)
        for _ in range(MAX_ROUNDS):
            answer = self._ask(prompt, with_tools=True)
            if not answer.calls or answer.cut:
                return self._finish(answer)
            self._use_tools(answer)
        cap = f"It reached the limit of {MAX_ROUNDS} rounds of tools"
        answer = self._ask(prompt, with_tools=False)
        if not answer.text:
            raise routes.RouteError(f"{cap}, and gave no answer.")
        return self._finish(answer, f"{cap}, and answered with what it had.")

    def _ask(self, prompt: Prompt, *, with_tools: bool) -> Answer:
        """Call the model. If the endpoint refuses the request, drop history first and tools second."""
        whole = prompt.copy()
        while True:
            with_tools = with_tools and not self.reply.without_tools
            if self.reply.left_out != prompt.left_out:
                with replies.lock_reply(self.actor, self.reply):
                    self.reply.left_out = prompt.left_out
            steps = list(self.reply.steps.select_related("message"))
            try:
                answer = routes.converse(
                    self.route,
                    prompt.messages(steps, tools=with_tools, answers=self.answers),
                    tools=tools.describe_tools(self.actor, self.reply.turn.soul) if with_tools else (),
                    max_tokens=MAX_TOKENS,
                    seconds=self.deadline - time.monotonic(),
                    watch=self._on_text,
                )
            except (routes.ToolsRefused, routes.TooLong) as error:
                self.received = ""
                self._save_draft()
                if isinstance(error, routes.TooLong):
                    self.too_long = str(error)
                if isinstance(error, routes.TooLong) and prompt.history:
                    prompt.halve()
                elif with_tools:
                    self.reply.without_tools = True
                    # The history gets the room that the tools took.
                    prompt.history, prompt.left_out = list(whole.history), whole.left_out
                else:
                    raise
            else:
                self.reply.tokens += answer.usage.tokens
                self.reply.estimated |= answer.usage.estimated
                return answer

    def _on_text(self, text: str) -> None:
        self.received = text[:MAX_CHARS]
        if len(text) > MAX_CHARS:
            raise routes.RouteError(f"The model ran on past {MAX_CHARS:,} characters, and was cut off.")
        if time.monotonic() - self.saved_at >= DRAFT_SECONDS:
            self._save_draft()
        self._renew_lease()

    def _save_draft(self) -> None:
        if self.received != self.saved:
            draft = masking.mask_copy(self.reply.turn.soul, self.received)
            if not replies.filter_same_attempt(self.reply).update(draft=draft):
                raise ReplyEnded
            self.saved, self.saved_at = self.received, time.monotonic()

    def _renew_lease(self) -> None:
        if time.monotonic() - self.renewed_at >= RENEW_SECONDS:
            if not (
                replies.filter_same_attempt(self.reply).exists()
                and turns.renew(self.reply.turn, replies.LEASE_TIME)
            ):
                raise ReplyEnded
            self.renewed_at = time.monotonic()

    def _use_tools(self, answer: Answer) -> None:
        with replies.lock_reply(self.actor, self.reply):
            round = replies.get_next_round(self.reply)
            replies.add_text(self.actor, self.reply, round, answer.text)
        self.answers[round] = answer
        self.received = self.saved = ""
        for call in answer.calls[:MAX_CALLS_PER_ROUND]:
            self._renew_lease()
            tools.run(self.actor, self.reply, round, call)
        if excess := answer.calls[MAX_CALLS_PER_ROUND:]:
            why = (
                f"A round takes {MAX_CALLS_PER_ROUND} calls. The {len(excess)} from this one on were not run."
            )
            tools.decline(self.actor, self.reply, round, excess[0], why)

    def _finish(self, answer: Answer, reason: str = "") -> None:
        if answer.cut:
            reason = "The model was cut off at its limit of length."
            if not answer.text:
                raise routes.RouteError(reason if answer.calls else routes.ONLY_REASONED)
        reason = f"{reason} {self.too_long}".strip()
        cited = citations.find_cited_ids(
            self.reply.turn, self.reply.steps.select_related("message"), answer.text
        )
        replies.finish(self.actor, self.reply, answer.text, cited, reason)

    def _fail(self, reason: str) -> None:
        """Mark the reply as failed. Does nothing if the reply was already stopped."""
        with suppress(ReplyEnded):
            self._save_draft()
        replies.interrupt(self.actor, self.reply, State.FAILED, reason)
