"""Answering a question: one search, and then, if there is a model, a few rounds of its own reading."""

import json
import time
from typing import Any

from django.template.loader import render_to_string

from identity import masking
from inference.llm import routes
from inference.llm.response import Answer, Message
from inference.models import Route
from serving.background import research_tools, runs
from serving.models import Run

ROUNDS = 4
CALLS_IN_A_ROUND = 4
MAX_TOKENS = 2000
REPORT_CHARS = 8000
NOT_RUN = json.dumps({"error": f"A round takes {CALLS_IN_A_ROUND} calls, so this one was not run."})
LAST_ROUND = "There are no more rounds of tools. Report now, from what you have."


def answer(run: Run, route: Route | None, note: str = "") -> None:
    """Without a route, or if it fails for good, the report is what the first search found."""
    shelves = research_tools.Library(run)
    found = shelves.search_memories(run.given) | shelves.search_files(run.given)
    if route:
        try:
            report, note = _Inquiry(run, route, shelves, found).report()
            runs.finish(run, masking.mask(run.soul, report), by_model=True, note=note)
            return
        except routes.RouteError as error:
            retry_at = routes.schedule_retry(error, run.attempt - 1)
            if retry_at and run.attempt < runs.POSTPONED_ATTEMPTS:
                runs.postpone(run, retry_at, f"{error} The model will be asked again.")
                return
            note = f"{error} These are the results of one search."
    runs.finish(
        run, masking.mask_copy(run.soul, render_to_string("unprompted/matches.md", found).strip()), note=note
    )


class _Inquiry:
    def __init__(
        self, run: Run, route: Route, shelves: research_tools.Library, found: dict[str, Any]
    ) -> None:
        self.run, self.route, self.shelves = run, route, shelves
        self.deadline = time.monotonic() + runs.SECONDS
        data = {"question": run.given, "today": str(run.soul.owner.today), "found": found}
        self.messages: list[Message] = [{"role": "user", "content": json.dumps(data, ensure_ascii=False)}]

    def report(self) -> tuple[str, str]:
        """The model's words, and a note on any limit that it met."""
        for _ in range(ROUNDS):
            try:
                said = self._ask(tools=True)
            except routes.ToolsRefused as error:
                del self.messages[1:]
                return self._checked(self._ask(tools=False)), f"{error} The model had one search to go by."
            if said.cut or not said.calls:
                return self._checked(said), ""
            self.messages.append(said.message())
            self.messages += [
                call.result(self.shelves.result_of(call) if number < CALLS_IN_A_ROUND else NOT_RUN)
                for number, call in enumerate(said.calls)
            ]
        # Not a message of its own: some endpoints refuse the user's straight after a tool's.
        self.messages[-1]["content"] += f"\n{LAST_ROUND}"
        return self._checked(self._ask(tools=False)), f"It reached the limit of {ROUNDS} rounds of tools."

    def _ask(self, *, tools: bool) -> Answer:
        out_of_time = routes.OutOfTime(f"It reached the limit of {runs.SECONDS} seconds.")
        if (left := self.deadline - time.monotonic()) <= 0:
            raise out_of_time
        system = render_to_string("prompts/question.md", {"tools": tools, "rounds": ROUNDS})
        runs.count_call(self.run, self.route)
        try:
            said = routes.converse(
                self.route,
                [{"role": "system", "content": system}, *self.messages],
                tools=research_tools.TOOLS if tools else (),
                max_tokens=MAX_TOKENS,
                seconds=left,
            )
        except routes.OutOfTime as error:
            raise (out_of_time if time.monotonic() >= self.deadline else error) from None
        runs.count_tokens(self.run, said.usage)
        return said

    @staticmethod
    def _checked(said: Answer) -> str:
        if said.cut or len(said.text) > REPORT_CHARS:
            raise routes.RouteError("The model ran on past the length allowed.")
        if said.calls:
            raise routes.RouteError("The model went on calling tools, and gave no report.")
        return said.text
