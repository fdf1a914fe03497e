"""Answer a background question: search once, then let the LLM, if there is one, use read-only tools."""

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

MAX_ROUNDS = 4
MAX_CALLS_PER_ROUND = 4
MAX_TOKENS = 2000
MAX_REPORT_CHARS = 8000
NOT_RUN = json.dumps({"error": f"A round takes {MAX_CALLS_PER_ROUND} calls, so this one was not run."})
LAST_ROUND = "There are no more rounds of tools. Report now, from what you have."


def answer(run: Run, route: Route | None, note: str = "") -> None:
    """Write the run's report. Without a route, or if the LLM fails for good, report the first search."""
    reader = research_tools.ResearchTools(run)
    found = reader.search_memories(run.given) | reader.search_files(run.given)
    if route:
        try:
            report, note = _ResearchLoop(run, route, reader, found).report()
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


class _ResearchLoop:
    def __init__(
        self, run: Run, route: Route, reader: research_tools.ResearchTools, found: dict[str, Any]
    ) -> None:
        self.run, self.route, self.reader = run, route, reader
        self.deadline = time.monotonic() + runs.MAX_SECONDS
        data = {"question": run.given, "today": str(run.soul.owner.today), "found": found}
        self.messages: list[Message] = [{"role": "user", "content": json.dumps(data, ensure_ascii=False)}]

    def report(self) -> tuple[str, str]:
        """Return the LLM's report, and a note on any limit that it reached."""
        for _ in range(MAX_ROUNDS):
            try:
                reply = self._ask(tools=True)
            except routes.ToolsRefused as error:
                del self.messages[1:]
                return self._require_report(
                    self._ask(tools=False)
                ), f"{error} The model had one search to go by."
            if reply.cut or not reply.calls:
                return self._require_report(reply), ""
            self.messages.append(reply.message())
            self.messages += [
                call.result(self.reader.run_call(call) if number < MAX_CALLS_PER_ROUND else NOT_RUN)
                for number, call in enumerate(reply.calls)
            ]
        # Appended to the last result: some endpoints refuse a user message straight after a tool message.
        self.messages[-1]["content"] += f"\n{LAST_ROUND}"
        return self._require_report(
            self._ask(tools=False)
        ), f"It reached the limit of {MAX_ROUNDS} rounds of tools."

    def _ask(self, *, tools: bool) -> Answer:
        out_of_time = routes.OutOfTime(f"It reached the limit of {runs.MAX_SECONDS} seconds.")
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise out_of_time
        system = render_to_string("prompts/question.md", {"tools": tools, "rounds": MAX_ROUNDS})
        runs.count_call(self.run, self.route)
        try:
            reply = routes.converse(
                self.route,
                [{"role": "system", "content": system}, *self.messages],
                tools=research_tools.TOOLS if tools else (),
                max_tokens=MAX_TOKENS,
                seconds=left,
            )
        except routes.OutOfTime as error:
            raise (out_of_time if time.monotonic() >= self.deadline else error) from None
        runs.count_tokens(self.run, reply.usage)
        return reply

    @staticmethod
    def _require_report(reply: Answer) -> str:
        if reply.cut or len(reply.text) > MAX_REPORT_CHARS:
            raise routes.RouteError("The model ran on past the length allowed.")
        if reply.calls:
            raise routes.RouteError("The model went on calling tools, and gave no report.")
        return reply.text
