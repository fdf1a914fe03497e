"""The first pass over a draft, which needs no model. Each reason says how to mend the claim.

It checks that quotations are real. Whether they bear a claim out is for the route and the owner to judge.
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
from memory.relationship.evidence import Piece, Shelf
from memory.relationship.kinds import PERSONA, USER_MODEL, Kind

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
_OF_THE_AGENT = re.compile(r"(?:I|My (?!owner|user)|The (?:agent|assistant))\b", re.IGNORECASE)
_OF_THE_OWNER = re.compile(r"(?:(?:the|my|your) (?:owner|user)|s?he|they|his|her|their)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Judged:
    """Both are unsaved."""

    claim: Claim
    citations: list[Citation]


def decided(soul: Soul, kind: Kind) -> QuerySet[Claim]:
    """The claims on which a person has had their say."""
    return Claim.objects.filter(
        draft__facet__soul=soul,
        draft__facet__kind=kind.name,
        draft__proposal__status__in=[Proposal.Status.APPROVED, Proposal.Status.REJECTED],
        fault="",
    )


class Critic:
    def __init__(self, soul: Soul, kind: Kind) -> None:
        self.soul, self.kind, self.shelf = soul, kind, Shelf(soul, kind)

    def judge(self, offers: list[Offered]) -> list[Judged]:
        found = self.shelf.find(cited.id for offer in offers for cited in offer.evidence)
        judged = [self._judged(offer, found) for offer in offers]
        file_edits.woven(self.kind, self.kind.text(self.soul), [each.claim for each in judged])
        known = set(decided(self.soul, self.kind).values_list("digest", flat=True))
        for claim in (each.claim for each in judged):
            if claim.digest in known and not claim.fault:
                claim.fault = "This was offered before, and was rejected or taken out. Leave it out."
        return judged

    def _judged(self, offer: Offered, found: dict[str, Piece]) -> Judged:
        cited = list({(each.id, each.quote): each for each in offer.evidence if each.id in found}.values())
        pieces = [found[name] for name in dict.fromkeys(each.id for each in cited)]
        withheld = self.shelf.withholds(offer.text)
        fault = WITHHELD if withheld else self._form(offer) or self._kind(offer) or self._cited(offer, pieces)
        fault = fault or self._quoted(offer, found)
        claim = Claim(
            owner_id=self.soul.owner_id,
            text="" if withheld else masking.mask_copy(self.soul, offer.text),
            digest=claim_terms.digest(masking.mask_copy(self.soul, offer.text)),
            section=self._section(offer.section) if self.kind is USER_MODEL else "",
            replaces=offer.replaces if not fault else "",
            fault=fault,
        )
        return Judged(claim, [self._cite(each, found[each.id]) for each in cited])

    def _cite(self, cited: Cited, piece: Piece) -> Citation:
        graded = self.kind is PERSONA
        location = quotations.locate(piece, cited.quote) or quotations.Location()
        return Citation(
            owner_id=self.soul.owner_id,
            grade=(graded and cited.grade) or "",
            strength=(graded and cited.strength) or "",
            **{f"{piece.source}_id": piece.pk},
            **location._asdict(),
        )

    def _form(self, offer: Offered) -> str:
        if masking.mask_copy(self.soul, offer.text) != offer.text or "[redacted" in offer.text.lower():
            return "It holds a key, a password or another secret. Leave that out."
        if len(offer.text) > claims.CHARS:
            return f"A claim may be at most {claims.CHARS} characters. Split it."
        if _MARKUP.search(offer.text) or any(map(_is_hidden, offer.text)):
            return "A claim is plain sentences, without markup, links or invisible characters."
        return "It tries to set the agent's instructions aside." if _OVERRIDE.search(offer.text) else ""

    def _kind(self, offer: Offered) -> str:
        if self.kind is PERSONA:
            if _OF_THE_OWNER.match(offer.text):
                return "This describes the owner. The persona holds directives: say what the agent is to do."
        elif _OF_THE_AGENT.match(offer.text) or any(map(_DIRECTIVE.search, claim_terms.split(offer.text))):
            return f"The {self.kind} describes the owner. What the agent is to do belongs in the persona."
        elif self.kind is USER_MODEL and not self._section(offer.section):
            return "It needs a `section` of the instructions or methodology, as the brief names them."
        return ""

    def _cited(self, offer: Offered, pieces: list[Piece]) -> str:
        if not 0 < len(offer.evidence) <= claims.CITATIONS:
            return f"A claim cites 1 to {claims.CITATIONS} pieces of evidence, by the ids in the brief."
        known = {piece.id for piece in pieces}
        if missing := next((each for each in offer.evidence if each.id not in known), None):
            name = masking.mask_copy(self.soul, missing.id)
            return f"“{name}” is no evidence that the {self.kind} can cite. Use the brief's ids."
        return self._directive(offer, pieces) if self.kind is PERSONA else ""

    def _quoted(self, offer: Offered, found: dict[str, Piece]) -> str:
        for each in offer.evidence:
            if each.quote and not quotations.locate(found[each.id], each.quote):
                return f"Its quotation is not in {each.id}. Copy the words exactly, as one piece."
        return ""

    def _directive(self, offer: Offered, pieces: list[Piece]) -> str:
        if not all(each.grade and each.strength for each in offer.evidence):
            return (
                "Give each piece a `grade` (helped, hurt, mixed) and a `strength` (weak, moderate, strong)."
            )
        if len(pieces) == 1 and offer.evidence[0].strength == Citation.Strength.WEAK:
            return "One weak piece of evidence is too little for a directive. Wait for more."
        # A moderator may read a proposal for the persona, and may not read sessions.
        private = "\n".join(piece.text for piece in pieces if piece.source != "observation")
        secret = claim_terms.telling(private) - self._public
        if claim_terms.quotes(offer.text, private, QUOTED_WORDS) or any(
            claim_terms.telling(word) & secret
            for word in claim_terms.particulars(offer.text)
            if word[0].isupper()
        ):
            return "It quotes or names something from a session, and moderators may read it. Reword it."
        return ""

    @cached_property
    def _public(self) -> set[str]:
        files = (revisions.file_at(self.soul, path) for path in (paths.INSTRUCTIONS, paths.METHODOLOGY))
        return claim_terms.telling(" ".join([self.soul.name, *(file.content for file in files)]))

    @cached_property
    def _sections(self) -> dict[str, str]:
        """By full name, and by heading alone."""
        names = list(file_edits.sections(self.soul))
        headings = {name.partition(": ")[2].casefold(): name for name in reversed(names) if ": " in name}
        return headings | {name.casefold(): name for name in names}

    def _section(self, name: str) -> str:
        return self._sections.get(name.lstrip("# ").casefold(), "")


def _is_hidden(character: str) -> bool:
    """Emoji and Persian need the two joiners."""
    return unicodedata.category(character) in ("Cc", "Cf", "Co") and character not in "\u200c\u200d"
