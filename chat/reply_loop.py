"""Writing a reply: the model and its tools in a loop.

It runs in a thread of the web process that took the message. A request's thread would be tied to the
browser's connection and taken from the pool, and the worker's could be minutes behind other jobs.
"""

import logging
import threading
import time
from contextlib import suppress

from django.db import connection
from django.utils import timezone

from chat import citations, replies
from chat import prompt as prompting
from chat import tools as toolbox
from chat.replies import Ended, State
from identity import masking, scope
from inference.llm import routes
from inference.llm.response import Answer
from inference.models import Route
from serving import turns
from serving.models import Reply

logger = logging.getLogger(__name__)

ROUNDS = 8
CALLS_IN_A_ROUND = 10
SECONDS = 600
MAX_TOKENS = 4000
# For an endpoint that ignores the limit of tokens. It keeps a draft well within what a message may hold.
MAX_CHARS = 100_000
DRAFT_SECONDS = 0.15
RENEW_SECONDS = 1


def launch(reply: Reply, route: Route) -> None:
    """Call it once the reply's row has committed."""
    arguments = [reply.owner_id, reply.pk, reply.attempt, route]
    threading.Thread(target=_run, args=arguments, name="chat reply", daemon=True).start()


def _run(owner_id: int, reply_id: int, attempt: int, route: Route) -> None:
    try:
        with scope.owner(owner_id):
            if reply := replies.running().filter(pk=reply_id, attempt=attempt).first():
                with timezone.override(reply.turn.soul.owner.zone):
                    _Writer(reply, route).run()
    finally:
        connection.close()


class _Writer:
    def __init__(self, reply: Reply, route: Route) -> None:
        self.reply, self.route = reply, route
        self.actor = replies.agent_of(reply.turn.soul.owner)
        self.deadline = time.monotonic() + SECONDS
        self.heard = self.saved = ""
        self.saved_at = self.renewed_at = 0.0
        # Not stored: reasoning quotes people's words, and a signature cannot be masked or erased in part.
        self.answers: dict[int, Answer] = {}
        self.too_long = ""

    def run(self) -> None:
        try:
            self._converse()
        except Ended:
            self._fail("The conversation was closed before the reply was finished.")
        except routes.RouteError as error:
            out_of_time = time.monotonic() >= self.deadline
            self._fail(f"The reply reached its limit of {SECONDS} seconds." if out_of_time else str(error))
        except Exception:
            logger.exception("%s failed.", self.reply)
            self._fail("The server failed, and logged why.")

    def _converse(self) -> None:
        prompt = prompting.prepare(self.actor, self.reply.turn)
        for _ in range(ROUNDS):
            answer = self._ask(prompt, tools=True)
            if not answer.calls or answer.cut:
                return self._finish(answer)
            self._use_tools(answer)
        cap = f"It reached the limit of {ROUNDS} rounds of tools"
        answer = self._ask(prompt, tools=False)
        if not answer.text:
            raise routes.RouteError(f"{cap}, and gave no answer.")
        return self._finish(answer, f"{cap}, and answered with what it had.")

    def _ask(self, prompt: prompting.Prompt, *, tools: bool) -> Answer:
        """Where the endpoint cannot take it all, history goes first and tools second."""
        whole = prompt.copy()
        while True:
            tools = tools and not self.reply.without_tools
            if self.reply.left_out != prompt.left_out:
                with replies.changing(self.actor, self.reply):
                    self.reply.left_out = prompt.left_out
            try:
                answer = routes.converse(
                    self.route,
                    prompt.messages(
                        list(self.reply.steps.select_related("message")), tools=tools, answers=self.answers
                    ),
                    tools=toolbox.listing(self.actor, self.reply.turn.soul) if tools else (),
                    max_tokens=MAX_TOKENS,
                    seconds=self.deadline - time.monotonic(),
                    watch=self._watch,
                )
            except (routes.ToolsRefused, routes.TooLong) as error:
                self.heard = ""
                self._save_draft()
                if isinstance(error, routes.TooLong):
                    self.too_long = str(error)
                if isinstance(error, routes.TooLong) and prompt.history:
                    prompt.halve()
                elif tools:
                    self.reply.without_tools = True
                    # The history gets the room that the tools took.
                    prompt.history, prompt.left_out = list(whole.history), whole.left_out
                else:
                    raise
            else:
                self.reply.tokens += answer.usage.tokens
                self.reply.estimated |= answer.usage.estimated
                return answer

    def _watch(self, text: str) -> None:
        self.heard = text[:MAX_CHARS]
        if len(text) > MAX_CHARS:
            raise routes.RouteError(f"The model ran on past {MAX_CHARS:,} characters, and was cut off.")
        if time.monotonic() - self.saved_at >= DRAFT_SECONDS:
            self._save_draft()
        self._renew()

    def _save_draft(self) -> None:
        if self.heard != self.saved:
            if not replies.same_attempt(self.reply).update(
                draft=masking.mask_copy(self.reply.turn.soul, self.heard)
            ):
                raise Ended
            self.saved, self.saved_at = self.heard, time.monotonic()

    def _renew(self) -> None:
        if time.monotonic() - self.renewed_at >= RENEW_SECONDS:
            if not (
                replies.same_attempt(self.reply).exists() and turns.renew(self.reply.turn, replies.LEASE)
            ):
                raise Ended
            self.renewed_at = time.monotonic()

    def _use_tools(self, answer: Answer) -> None:
        with replies.changing(self.actor, self.reply):
            round = replies.next_round(self.reply)
            replies.add_words(self.actor, self.reply, round, answer.text)
        self.answers[round] = answer
        self.heard = self.saved = ""
        for call in answer.calls[:CALLS_IN_A_ROUND]:
            self._renew()
            toolbox.run(self.actor, self.reply, round, call)
        if excess := answer.calls[CALLS_IN_A_ROUND:]:
            why = f"A round takes {CALLS_IN_A_ROUND} calls. The {len(excess)} from this one on were not run."
            toolbox.decline(self.actor, self.reply, round, excess[0], why)

    def _finish(self, answer: Answer, reason: str = "") -> None:
        if answer.cut:
            reason = "The model was cut off at its limit of length."
            if not answer.text:
                raise routes.RouteError(reason if answer.calls else routes.ONLY_REASONED)
        reason = f"{reason} {self.too_long}".strip()
        cited = citations.cited(self.reply.turn, self.reply.steps.select_related("message"), answer.text)
        replies.finish(self.actor, self.reply, answer.text, cited, reason)

    def _fail(self, reason: str) -> None:
        """After a stop there is nothing left to end, and this does nothing."""
        with suppress(Ended):
            self._save_draft()
        replies.break_off(self.actor, self.reply, State.FAILED, reason)
