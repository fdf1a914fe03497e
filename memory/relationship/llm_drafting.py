"""The job in which the `batch` route drafts a facet, and gives any draft the critic's second pass."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone
from pydantic import BaseModel

from identity import masking
from identity.actors import Actor
from identity.errors import Refusal
from inference.llm import routes
from inference.llm.structured_output import Ask
from inference.models import Route
from memory.models import Claim, Draft, Facet
from memory.relationship import briefs, claims, drafts, file_edits, kinds, schedule
from memory.relationship.critic import Critic
from memory.relationship.evidence import Shelf
from textlib import sentences

PAUSES = (timedelta(minutes=5), timedelta(minutes=30))
TRIES = len(PAUSES) + 1
GRACE = timedelta(minutes=2)
ALL_DROPPED = "The critic dropped every claim."


class _Overtaken(Exception):
    """Another job, the agent or the owner has moved the facet on."""


class _Verdict(BaseModel):
    claim: int
    supported: bool
    reason: claims.Line = ""


class _Verdicts(BaseModel):
    verdicts: list[_Verdict]


def run(facet_id: int) -> None:
    due = Facet.objects.filter(try_at__lte=timezone.now(), soul__archived_at=None)
    facet = due.filter(pk=facet_id).select_related("soul__owner").first()
    if facet and kinds.ALL[facet.kind].in_use(facet.soul):
        # A refusal here means that the soul was archived meanwhile; the facet waits for its return.
        with suppress(_Overtaken, Refusal):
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
                self._do_without()
            elif self.facet.tries >= TRIES:
                self._fail("The worker stopped while the model was being asked.")
            else:
                # Counted first, so that a worker which keeps dying runs out of tries too.
                self._hold(route, tries=1)
                self._attempt(Ask(route, self._hold))
        except routes.RouteError as error:
            # A finished draft is not kept from its reviewer for days, for want of a second pass.
            retry_at = None if self.draft else routes.schedule_retry(error, self.facet.failures)
            if retry_at:
                self._postpone(str(error), retry_at)
            else:
                self._fail(str(error))
        except Refusal as refusal:
            self._fail(refusal.message, abandon=True)

    def _attempt(self, ask: Ask) -> None:
        self.draft = self.draft or self._drafted(ask)
        if self.draft:
            self._propose(self.draft, self._second_pass(ask, self.draft), checked_by=ask.route.model)

    def _drafted(self, ask: Ask) -> Draft | None:
        offers = ask(briefs.prompt(self.kind), briefs.data(self.soul, self.kind), claims.Offer).claims
        judged = Critic(self.soul, self.kind).judge(offers)
        with schedule.locked(self.soul, self.kind.name) as facet:
            self._require_held(facet)
            draft = drafts.store(facet, "the batch route", judged)
            facet.asks_agent = False
            if not offers:
                drafts.settle(facet, self.seen_at)
            elif not draft.checking:
                _put_off(facet, ALL_DROPPED)
        return draft if draft.checking else None

    def _second_pass(self, ask: Ask, draft: Draft) -> list[Claim]:
        """The claims that the model faults, unsaved."""
        sound = dict(enumerate(draft.claims.filter(fault="").prefetch_related("citations"), 1))
        verdicts = ask("relationship_critic", self._for_the_critic(sound), _Verdicts).verdicts
        if not sound.keys() <= {verdict.claim for verdict in verdicts}:
            raise routes.RouteError("The model left a claim without a verdict.")
        for verdict in verdicts:
            if not verdict.supported and verdict.claim in sound:
                reason = (
                    sentences.shortened(masking.mask_copy(self.soul, verdict.reason), claims.CHARS)
                    or "It gave no reason."
                )
                sound[verdict.claim].fault = f"The second pass did not find it supported. {reason}"
        return [claim for claim in sound.values() if claim.fault]

    def _for_the_critic(self, sound: dict[int, Claim]) -> dict[str, object]:
        cited = {number: list(claim.citations.all()) for number, claim in sound.items()}
        found = Shelf(self.soul, self.kind).find(str(each) for some in cited.values() for each in some)
        sections = file_edits.sections(self.soul)
        listed = []
        for number, claim in sound.items():
            evidence = [
                briefs.shown(piece, self.soul, 2 * briefs.PIECE_CHARS) | briefs.describe_citation(each, piece)
                for each in cited[number]
                if (piece := found.get(str(each)))
            ]
            section = claim.section and f"{claim.section}. {sections.get(claim.section, '')}"
            given = {"text": claim.text, "section": section, "replaces": claim.replaces}
            listed.append({"claim": number, **given, "evidence": evidence})
        return {"kind": self.kind.name, "claims": listed}

    def _propose(self, draft: Draft, faulted: list[Claim], *, checked_by: str = "", error: str = "") -> None:
        drafts.measure_ahead(self.soul, self.kind, draft.claims.all())
        with schedule.locked(self.soul, self.kind.name) as facet:
            self._require_held(facet)
            Claim.objects.bulk_update(faulted, ["fault"])
            draft.checked_by, draft.check_error = checked_by, error
            drafts.propose(Actor(self.soul.owner, job=draft.author), facet, draft, self.seen_at)
            if not draft.proposal:
                _put_off(facet, ALL_DROPPED)

    def _do_without(self) -> None:
        if self.draft:
            self._propose(self.draft, [])
            return
        with schedule.locked(self.soul, self.kind.name) as facet:
            self._require_held(facet)
            facet.asks_agent = True

    def _postpone(self, why: str, retry_at: datetime) -> None:
        with schedule.locked(self.soul, self.kind.name) as facet:
            self._require_held(facet)
            facet.tries, facet.failures = facet.tries - 1, facet.failures + 1
            facet.try_at, facet.error, facet.asks_agent = retry_at, why, True

    def _fail(self, why: str, *, abandon: bool = False) -> None:
        """A second pass that cannot be had is given up in the end, and the reviewer is told so."""
        if self.draft and not abandon and self.facet.tries >= TRIES:
            try:
                self._propose(self.draft, [], error=why)
                return
            except Refusal as refusal:
                why, abandon = refusal.message, True
        with schedule.locked(self.soul, self.kind.name) as facet:
            self._require_held(facet)
            if abandon:
                facet.drafts.update(checking=False)
            _put_off(facet, why)

    def _hold(self, route: Route, tries: int = 0) -> None:
        """Keep other jobs off while one request may last. If this one dies, the sweep goes on after that."""
        until = timezone.now() + timedelta(seconds=route.timeout) + GRACE
        mine = Facet.objects.filter(pk=self.facet.pk, try_at=self.facet.try_at)
        if not mine.update(try_at=until, tries=F("tries") + tries):
            raise _Overtaken
        self.facet.try_at, self.facet.tries = until, self.facet.tries + tries

    def _require_held(self, facet: Facet) -> None:
        if facet.try_at != self.facet.try_at:
            raise _Overtaken


def _put_off(facet: Facet, why: str) -> None:
    checking = facet.drafts.filter(checking=True).exists()
    again = facet.tries < TRIES and (facet.due or checking)
    facet.try_at = timezone.now() + PAUSES[max(facet.tries - 1, 0)] if again else None
    facet.error, facet.asks_agent = why, not checking
