"""The job in which the `batch` route's LLM drafts a facet, and gives any draft the critic's second pass."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone
from pydantic import BaseModel

from identity import masking
from identity.actors import Actor
from identity.errors import Refusal
from identity.leases import LeaseLost
from inference.llm import routes
from inference.llm.structured_output import Ask
from inference.models import Route
from memory.models import Claim, Draft, Facet
from memory.relationship import briefs, claims, drafts, file_edits, kinds, schedule
from memory.relationship.critic import Critic
from memory.relationship.evidence import EvidenceReader
from textlib import sentences

RETRY_DELAYS = (timedelta(minutes=5), timedelta(minutes=30))
MAX_TRIES = len(RETRY_DELAYS) + 1
LEASE_MARGIN = timedelta(minutes=2)
ALL_DROPPED = "No claim passed the check."


class _Verdict(BaseModel):
    claim: int
    supported: bool
    reason: claims.Line = ""


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


def run(facet_id: int) -> None:
    due = schedule.LEASE.filter_expired(Facet.objects.filter(soul__archived_at=None))
    facet = due.filter(pk=facet_id).select_related("soul__owner").first()
    if facet and kinds.ALL[facet.kind].in_use(facet.soul):
        # A refusal here means that the soul was archived meanwhile; the facet waits until it is restored.
        with suppress(LeaseLost, Refusal):
            _Job(facet).run()


class _Job:
    def __init__(self, facet: Facet) -> None:
        self.facet, self.soul, self.kind = facet, facet.soul, kinds.ALL[facet.kind]
        self.draft = facet.drafts.filter(checking=True).first()
        self.seen_at = self.draft.created_at if self.draft else timezone.now()

    def run(self) -> None:
        route = routes.find(Route.Name.BATCH)
        try:
            if route is None:
                self._run_without_llm()
            elif self.facet.tries >= MAX_TRIES:
                self._fail("The worker stopped while the model was being asked.")
            else:
                # Counted first, so that a worker which keeps dying runs out of tries too.
                self._renew_lease(route, tries=1)
                self._attempt(Ask(route, self._renew_lease))
        except routes.RouteError as error:
            # A finished draft must not wait days for an unavailable LLM, so it gets no long retries.
            retry_at = None if self.draft else routes.schedule_retry(error, self.facet.failures)
            if retry_at:
                self._postpone(str(error), retry_at)
            else:
                self._fail(str(error))
        except Refusal as refusal:
            self._fail(refusal.message, abandon=True)

    def _attempt(self, ask: Ask) -> None:
        self.draft = self.draft or self._write_draft(ask)
        if self.draft:
            self._propose(self.draft, self._run_second_pass(ask, self.draft), checked_by=ask.route.model)

    def _write_draft(self, ask: Ask) -> Draft | None:
        offers = ask(
            briefs.get_prompt_name(self.kind), briefs.build_data(self.soul, self.kind), claims.Offer
        ).claims
        judged = Critic(self.soul, self.kind).judge(offers)
        with schedule.lock_facet(self.soul, self.kind.name) as facet:
            self._require_lease(facet)
            draft = drafts.store(facet, "the background model", judged)
            facet.asks_agent = False
            if not offers:
                drafts.mark_done(facet, self.seen_at)
            elif not draft.checking:
                _schedule_retry(facet, ALL_DROPPED)
        return draft if draft.checking else None

    def _run_second_pass(self, ask: Ask, draft: Draft) -> list[Claim]:
        """Have the LLM check the claims. Return the unsupported ones, with `fault` set but unsaved."""
        passed = dict(enumerate(draft.claims.filter(fault="").prefetch_related("citations"), 1))
        verdicts = ask("relationship_critic", self._build_critic_data(passed), _Verdicts).verdicts
        if not passed.keys() <= {verdict.claim for verdict in verdicts}:
            raise routes.RouteError("The model left a claim without a verdict.")
        for verdict in verdicts:
            if not verdict.supported and verdict.claim in passed:
                reason = (
                    sentences.shorten(masking.mask_copy(self.soul, verdict.reason), claims.MAX_CHARS)
                    or "It gave no reason."
                )
                passed[verdict.claim].fault = f"The second pass did not find it supported. {reason}"
        return [claim for claim in passed.values() if claim.fault]

    def _build_critic_data(self, passed: dict[int, Claim]) -> dict[str, object]:
        cited = {number: list(claim.citations.all()) for number, claim in passed.items()}
        found = EvidenceReader(self.soul, self.kind).find(
            str(each) for some in cited.values() for each in some
        )
        sections = file_edits.list_sections(self.soul)
        listed = []
        for number, claim in passed.items():
            evidence = [
                briefs.describe_evidence(piece, self.soul, 2 * briefs.PIECE_CHARS)
                | briefs.describe_citation(each, piece)
                for each in cited[number]
                if (piece := found.get(str(each)))
            ]
            section = claim.section and f"{claim.section}. {sections.get(claim.section, '')}"
            given = {"text": claim.text, "section": section, "replaces": claim.replaces}
            listed.append({"claim": number, **given, "evidence": evidence})
        return {"kind": self.kind.name, "claims": listed}

    def _propose(self, draft: Draft, faulted: list[Claim], *, checked_by: str = "", error: str = "") -> None:
        drafts.precompute_drift(self.soul, self.kind, draft.claims.all())
        with schedule.lock_facet(self.soul, self.kind.name) as facet:
            self._require_lease(facet)
            Claim.objects.bulk_update(faulted, ["fault"])
            draft.checked_by, draft.check_error = checked_by, error
            drafts.propose(Actor(self.soul.owner, job=draft.author), facet, draft, self.seen_at)
            if not draft.proposal:
                _schedule_retry(facet, ALL_DROPPED)

    def _run_without_llm(self) -> None:
        if self.draft:
            self._propose(self.draft, [])
            return
        with schedule.lock_facet(self.soul, self.kind.name) as facet:
            self._require_lease(facet)
            facet.asks_agent = True

    def _postpone(self, why: str, retry_at: datetime) -> None:
        with schedule.lock_facet(self.soul, self.kind.name) as facet:
            self._require_lease(facet)
            facet.tries -= 1
            facet.failures += 1
            facet.try_at = retry_at
            facet.error = why
            facet.asks_agent = True

    def _fail(self, why: str, *, abandon: bool = False) -> None:
        """Record a failed try.

        After the last try, a finished draft is proposed without its second pass, and the reviewer is told.
        """
        if self.draft and not abandon and self.facet.tries >= MAX_TRIES:
            try:
                self._propose(self.draft, [], error=why)
                return
            except Refusal as refusal:
                why, abandon = refusal.message, True
        with schedule.lock_facet(self.soul, self.kind.name) as facet:
            self._require_lease(facet)
            if abandon:
                facet.drafts.update(checking=False)
            _schedule_retry(facet, why)

    def _renew_lease(self, route: Route, tries: int = 0) -> None:
        """Take or renew the lease for one LLM request. If this job dies, the sweep retries after it."""
        duration = timedelta(seconds=route.timeout) + LEASE_MARGIN
        schedule.LEASE.renew(self.facet, duration, tries=F("tries") + tries)
        self.facet.tries += tries

    def _require_lease(self, facet: Facet) -> None:
        if facet.try_at != self.facet.try_at:
            raise LeaseLost


def _schedule_retry(facet: Facet, why: str) -> None:
    """Record the error, and schedule a retry if any tries are left."""
    checking = facet.drafts.filter(checking=True).exists()
    again = facet.tries < MAX_TRIES and (facet.due or checking)
    facet.try_at = timezone.now() + RETRY_DELAYS[max(facet.tries - 1, 0)] if again else None
    facet.error, facet.asks_agent = why, not checking
