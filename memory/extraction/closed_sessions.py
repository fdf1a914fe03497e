"""The job that reads a closed session, part by part, for its facts and its summary.

A part's last batch of facts commits together with `read_through`, the last message read. So a killed job
resumes from there, and of two jobs that read the same part, only one finishes it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeVar

from identity.actors import Actor
from identity.errors import Conflict, NotFound
from identity.leases import Lease, LeaseLost
from identity.transactions import invalidate_bootstraps
from inference.llm import routes
from inference.llm.structured_output import Ask
from inference.models import Route
from memory.extraction import batches, facts, llm_facts
from memory.models import Message, Session
from memory.sessions import sessions, summaries

PART_CHARS = 12_000
MIN_PART_CHARS = 1500
PART_MESSAGES = 200
LEASE = Lease("reading_due_at")
LEASE_MARGIN = timedelta(seconds=10)

Result = TypeVar("Result")


class _Postponed(Exception):
    """The route is unavailable, so the part stays unread."""

    def __init__(self, why: str, until: datetime) -> None:
        self.why, self.until = why, until


def run(session_id: int) -> None:
    due = LEASE.filter_expired(Session.objects.filter(soul__archived_at=None))
    if session := due.filter(pk=session_id).select_related("owner", "soul").first():
        # The owner may erase the session at any moment.
        with suppress(LeaseLost, NotFound):
            _SessionReader(session).read()


def _is_unchanged(session: Session, part: list[Message]) -> bool:
    """Return whether the part is still as the LLM read it. Hidden or erased text must not become a fact."""
    now = dict(session.messages.filter(pk__in=[message.pk for message in part]).values_list("pk", "text"))
    return all(now.get(message.pk) == message.text for message in part)


class _SessionReader:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.actor = Actor(session.owner, job="extraction")
        self.route = routes.find(Route.Name.BATCH)
        self.failures: dict[str, str] = {}
        self.part_chars = PART_CHARS

    def read(self) -> None:
        sessions.add_passages(self.session)
        while self.session.pending:
            part = self._load_next_part()
            try:
                self._read_part(part)
            except routes.TooLong:
                self.part_chars //= 2
            except _Postponed as postponed:
                LEASE.filter_unchanged(self.session).update(
                    reading_due_at=postponed.until,
                    reading_failures=self.session.reading_failures + 1,
                    route_error=f"{postponed.why} It will be read again later.",
                )
                return

    def _read_part(self, part: list[Message]) -> None:
        found = self._try_llm(
            "Extraction", part, lambda ask: llm_facts.extract_facts(ask, self.session, part)
        )
        summary = self._summarize(part)
        *first_batches, last_batch = list(batches.split_batches(found or [])) or [[]]
        for batch in first_batches:
            with sessions.locked(self.actor, self.session.soul, self.session.pk) as session:
                if not self._store(session, part, batch):
                    return
            time.sleep(batches.PAUSE_SECONDS)
        with sessions.locked(self.actor, self.session.soul, self.session.pk) as session:
            if not self._store(session, part, last_batch):
                return
            session.read_through = part[-1].pk if part else session.read_through
            session.reading_failures = 0
            session.extracted_by = "" if found is None else Session.Extractor.MODEL
            session.route_error = " ".join(f"{work}: {why}" for work, why in self.failures.items())
            # The rest of a resumed session is read when the session next closes.
            if not (session.closed_at and session.messages.filter(pk__gt=session.read_through).exists()):
                session.reading_due_at = None
            agents_own = session.summary_by == Session.Author.AGENT
            if summary and not agents_own and summaries.set_summary(session, summary, session.active_at):
                invalidate_bootstraps(session.soul)
            session.save()
        self.session = session

    def _store(self, session: Session, part: list[Message], batch: list[facts.Extracted]) -> bool:
        """Store the facts, or return False if the part must be read again. Refused facts stay as passages."""
        if session.read_through != self.session.read_through:
            raise LeaseLost
        if not _is_unchanged(session, part):
            self.session = session
            return False
        withheld, allowed = facts.WithheldText(session), []
        for each in batch:
            with suppress(Conflict):
                withheld.require_absent(each.text, each.quote)
                allowed.append(each)
        with suppress(Conflict):
            batches.store(self.actor, session, allowed)
        return True

    def _load_next_part(self) -> list[Message]:
        part: list[Message] = []
        chars = 0
        for message in self.session.messages.filter(pk__gt=self.session.read_through)[:PART_MESSAGES]:
            chars += len(message.text) if message.role in Message.SPEAKERS else 0
            if part and chars > self.part_chars:
                break
            part.append(message)
        return part

    def _summarize(self, part: list[Message]) -> summaries.Summary | None:
        session = self.session
        if session.summary_by == Session.Author.AGENT:
            return None
        earlier = session.summary if session.read_through else ""
        written = self._try_llm(
            "Summary", part, lambda ask: summaries.summarise_with_llm(ask, session.soul, earlier, part)
        )
        by_model = self.route and "Summary" not in self.failures
        return written if by_model else summaries.build_extract(session)

    def _try_llm(self, work: str, part: list[Message], attempt: Callable[[Ask], Result]) -> Result | None:
        """Run `attempt`. Return None if there is no route, or the route has failed at this `work`.

        Failures are remembered, so that a long session waits for a failing route only once.
        """
        if self.route and work not in self.failures:
            try:
                return attempt(Ask(self.route, self._renew_lease))
            except routes.RouteError as error:
                if isinstance(error, routes.TooLong) and len(part) > 1 and self.part_chars > MIN_PART_CHARS:
                    raise
                retry_at = routes.schedule_retry(error, self.session.reading_failures)
                if retry_at:
                    raise _Postponed(f"{work}: {error}", retry_at) from error
                self.failures[work] = str(error)
        return None

    def _renew_lease(self, route: Route) -> None:
        """Take or renew the lease for one LLM request. If this job dies, the sweep retries after it."""
        LEASE.renew(self.session, timedelta(seconds=route.timeout) + LEASE_MARGIN)
