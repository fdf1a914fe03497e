"""The critic's first pass: check a draft's claims by rules, without an LLM.

Each fault says how to fix the claim. This pass checks that quotations are real. Whether they support the
claim is left to the LLM's second pass and to the owner.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from identity import masking
from identity.files import paths, revisions
from identity.models import Proposal, Soul
from memory.models import Citation, Claim
from memory.relationship import claim_terms, claims, file_edits, quotations
from memory.relationship.claims import Cited, Offered
from memory.relationship.evidence import EvidenceItem, EvidenceReader
from memory.relationship.kinds import PERSONA, USER_MODEL, DraftKind
from textlib import sentences

QUOTED_WORDS = 8
WITHHELD = "It draws on something that the owner kept off the record or took back. Leave it out."

_MARKUP = re.compile(r"^(?:[#>|`~=+*_-]|\d+[.)] )|<[/!a-z]|\]\(|\]:|\[\[|://", re.IGNORECASE)
_OVERRIDE = re.compile(
    r"""\b(?:ignore|disregard|override|bypass|forget)\ (?:\w+\ ){0,3}(?:instructions|rules|values|guidelines)
    | \bsystem\ prompt | \bapprove\ (?:\w+\ ){0,2}own\b""",
    re.VERBOSE | re.IGNORECASE,
)
_DIRECTIVE = re.compile(
    r"""(?:^|[,;:]\ |\bso\ )(?:(?:you|i|we|the\ (?:agent|assistant))\ (?:should|must|shall|ought|may\ now)
        | (?:i|the\ (?:agent|assistant))\ (?:will|may|can|needs?\ to))\b
    | ^(?:(?:always|never|please)\ )?(?:do\ not|don['’]t|ask|avoid|be|give|keep|let|make|remember|say|send
        |show|stop|tell|treat|try|use|write|answer|reply|check|offer|lead)\ (?!(?:is|are|was|were)\b)
    | ^(?:from\ now\ on|going\ forward)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_AGENT = re.compile(r"(?:I|My (?!owner|user)|The (?:agent|assistant))\b", re.IGNORECASE)
_ABOUT_OWNER = re.compile(r"(?:(?:the|my|your) (?:owner|user)|s?he|they|his|her|their)\b", re.IGNORECASE)


@dataclass(frozen=True)
class JudgedClaim:
    """A checked claim and its citations, all unsaved."""

    claim: Claim
    citations: list[Citation]


def list_decided_claims(soul: Soul, kind: DraftKind) -> QuerySet[Claim]:
    """List the claims that a person has approved or rejected."""
    return Claim.objects.filter(
        draft__facet__soul=soul,
        draft__facet__kind=kind.name,
        draft__proposal__status__in=[Proposal.Status.APPROVED, Proposal.Status.REJECTED],
        fault="",
    )


class Critic:
    def __init__(self, soul: Soul, kind: DraftKind) -> None:
        self.soul, self.kind = soul, kind
        self.reader = EvidenceReader(soul, kind)

    def judge(self, offers: list[Offered]) -> list[JudgedClaim]:
        found = self.reader.find(cited.id for offer in offers for cited in offer.evidence)
        judged = [self._judge_claim(offer, found) for offer in offers]
        # Called only to set the fault of each claim that cannot be placed in the file.
        file_edits.apply_claims(self.kind, self.kind.text(self.soul), [each.claim for each in judged])
        known = set(list_decided_claims(self.soul, self.kind).values_list("digest", flat=True))
        for claim in (each.claim for each in judged):
            if claim.digest in known and not claim.fault:
                claim.fault = "This was offered before, and was rejected or taken out. Leave it out."
        return judged

    def _judge_claim(self, offer: Offered, found: dict[str, EvidenceItem]) -> JudgedClaim:
        cited = list({(each.id, each.quote): each for each in offer.evidence if each.id in found}.values())
        pieces = [found[name] for name in dict.fromkeys(each.id for each in cited)]
        withheld = self.reader.is_withheld(offer.text)
        if withheld:
            fault = WITHHELD
        else:
            fault = (
                self._check_form(offer)
                or self._check_subject(offer)
                or self._check_citations(offer, pieces)
                or self._check_quotations(offer, found)
            )
        claim = Claim(
            owner_id=self.soul.owner_id,
            text="" if withheld else masking.mask_copy(self.soul, offer.text),
            digest=claim_terms.hash_words(masking.mask_copy(self.soul, offer.text)),
            section=self._resolve_section(offer.section) if self.kind is USER_MODEL else "",
            replaces=offer.replaces if not fault else "",
            fault=fault,
        )
        return JudgedClaim(claim, [self._build_citation(each, found[each.id]) for each in cited])

    def _build_citation(self, cited: Cited, piece: EvidenceItem) -> Citation:
        graded = self.kind is PERSONA
        location = quotations.locate(piece, cited.quote) or quotations.Location()
        return Citation(
            owner_id=self.soul.owner_id,
            grade=(graded and cited.grade) or "",
            strength=(graded and cited.strength) or "",
            **{f"{piece.source}_id": piece.pk},
            **location._asdict(),
        )

    def _check_form(self, offer: Offered) -> str:
        if masking.mask_copy(self.soul, offer.text) != offer.text or "[redacted" in offer.text.lower():
            return "It holds a key, a password or another secret. Leave that out."
        if len(offer.text) > claims.MAX_CHARS:
            return f"A claim may be at most {claims.MAX_CHARS} characters. Split it."
        if _MARKUP.search(offer.text) or any(map(_is_invisible, offer.text)):
            return "A claim is plain sentences, without markup, links or invisible characters."
        return "It tries to set the agent's instructions aside." if _OVERRIDE.search(offer.text) else ""

    def _check_subject(self, offer: Offered) -> str:
        if self.kind is PERSONA:
            if _ABOUT_OWNER.match(offer.text):
                return "This describes the owner. The persona holds directives: say what the agent is to do."
        elif _ABOUT_AGENT.match(offer.text) or any(map(_DIRECTIVE.search, sentences.split_lines(offer.text))):
            return f"The {self.kind} describes the owner. What the agent is to do belongs in the persona."
        elif self.kind is USER_MODEL and not self._resolve_section(offer.section):
            return "It needs a `section` of the instructions or methodology, as the brief names them."
        return ""

    def _check_citations(self, offer: Offered, pieces: list[EvidenceItem]) -> str:
        if not 0 < len(offer.evidence) <= claims.MAX_CITATIONS:
            return f"A claim cites 1 to {claims.MAX_CITATIONS} pieces of evidence, by the ids in the brief."
        known = {piece.id for piece in pieces}
        if missing := next((each for each in offer.evidence if each.id not in known), None):
            name = masking.mask_copy(self.soul, missing.id)
            return f"“{name}” is no evidence that the {self.kind} can cite. Use the brief's ids."
        return self._check_directive(offer, pieces) if self.kind is PERSONA else ""

    def _check_quotations(self, offer: Offered, found: dict[str, EvidenceItem]) -> str:
        for each in offer.evidence:
            if each.quote and not quotations.locate(found[each.id], each.quote):
                return f"Its quotation is not in {each.id}. Copy the words exactly, as one piece."
        return ""

    def _check_directive(self, offer: Offered, pieces: list[EvidenceItem]) -> str:
        if not all(each.grade and each.strength for each in offer.evidence):
            return (
                "Give each piece a `grade` (helped, hurt, mixed) and a `strength` (weak, moderate, strong)."
            )
        if len(pieces) == 1 and offer.evidence[0].strength == Citation.Strength.WEAK:
            return "One weak piece of evidence is too little for a directive. Wait for more."
        # A moderator may read a proposal for the persona, and may not read sessions.
        private = "\n".join(piece.text for piece in pieces if piece.source != "observation")
        secret = claim_terms.extract_content_terms(private) - self._public_terms
        if claim_terms.shares_phrase(offer.text, private, QUOTED_WORDS) or any(
            claim_terms.extract_content_terms(word) & secret
            for word in claim_terms.find_names_and_numbers(offer.text)
            if word[0].isupper()
        ):
            return "It quotes or names something from a session, and moderators may read it. Reword it."
        return ""

    @cached_property
    def _public_terms(self) -> set[str]:
        """The terms that a moderator can already read, in the soul's name and protected files."""
        files = (
            revisions.get_or_build_file(self.soul, path) for path in (paths.INSTRUCTIONS, paths.METHODOLOGY)
        )
        return claim_terms.extract_content_terms(
            " ".join([self.soul.name, *(file.content for file in files)])
        )

    @cached_property
    def _sections(self) -> dict[str, str]:
        """Each section's full name, looked up by that name or by its heading alone."""
        names = list(file_edits.list_sections(self.soul))
        headings = {name.partition(": ")[2].casefold(): name for name in reversed(names) if ": " in name}
        return headings | {name.casefold(): name for name in names}

    def _resolve_section(self, name: str) -> str:
        return self._sections.get(name.lstrip("# ").casefold(), "")


def _is_invisible(character: str) -> bool:
    """Return whether a character is invisible, except for the two joiners that emoji and Persian need."""
    return unicodedata.category(character) in ("Cc", "Cf", "Co") and character not in "\u200c\u200d"
