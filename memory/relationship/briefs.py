"""Build the brief (task, current text and evidence) from which an LLM or an agent writes a draft."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.timezone import localdate

from identity import masking
from identity.actors import Actor
from identity.files import revisions
from identity.models import Proposal, Soul
from memory.models import Citation, Claim
from memory.relationship import critic, file_edits, kinds, quotations, schedule
from memory.relationship.evidence import EvidenceItem, EvidenceReader
from textlib import sentences

TEXT_CHARS = 12_000
PIECE_CHARS = 400
MAX_DECLINED = 20


def get_prompt_name(kind: kinds.DraftKind) -> str:
    return f"relationship_{kind.name.name.lower()}"


def build_for_agent(actor: Actor, soul: Soul, name: str) -> dict[str, Any]:
    actor.require_reader(soul)
    kind = kinds.get(soul, name)
    task = render_to_string(f"prompts/{get_prompt_name(kind)}.md", {"for_agent": True}).strip()
    state = {
        "due": schedule.get_facet(soul, kind).due,
        "revision": revisions.get_or_build_file(soul, kind.path).live_revision,
    }
    return {"kind": name, "path": kind.path, **state, "task": task, **build_data(soul, kind)}


def build_data(soul: Soul, kind: kinds.DraftKind) -> dict[str, Any]:
    facet, text = schedule.get_facet(soul, kind), kind.text(soul)
    waiting = schedule.list_pending_drafts(facet).first()
    last = schedule.list_drafts(facet).first()
    declined = critic.list_decided_claims(soul, kind).filter(draft__proposal__status=Proposal.Status.REJECTED)
    notes = declined.exclude(text="").order_by("-pk").values_list("text", "draft__proposal__note")
    offered = list(waiting.claims.filter(fault="").prefetch_related("citations")) if waiting else []
    reader = EvidenceReader(soul, kind)
    cited = reader.find(str(each) for claim in offered for each in claim.citations.all())
    sections = file_edits.list_sections(soul) if kind is kinds.USER_MODEL else {}
    return {
        "text": masking.mask_copy(soul, text[:TEXT_CHARS]),
        "text_chars_left_out": max(0, len(text) - TEXT_CHARS),
        "request": facet.request if facet.due or waiting else "",
        "sections": [{"name": name, "opens": opens} for name, opens in sections.items()],
        "evidence": [describe_evidence(piece, soul) for piece in reader.select()],
        "waiting": [_describe_claim(claim, cited) for claim in offered],
        "dropped": list(last.claims.exclude(fault="").values("text", "fault")) if last else [],
        "declined": [
            {"text": text, "note": sentences.shorten(note, PIECE_CHARS)}
            for text, note in notes[:MAX_DECLINED]
        ],
    }


def describe_evidence(piece: EvidenceItem, soul: Soul, chars: int = PIECE_CHARS) -> dict[str, str]:
    return {
        "id": piece.id,
        "date": str(localdate(piece.date, soul.owner.zone)),
        **({"speaker": piece.speaker} if piece.speaker else {}),
        **({"superseded_by": f"memory:{piece.superseded_by}"} if piece.superseded_by else {}),
        "text": sentences.shorten(piece.text, chars * (3 if piece.source == "session" else 1)),
    }


def _describe_claim(claim: Claim, cited: dict[str, EvidenceItem]) -> dict[str, Any]:
    evidence = [
        {"id": str(each), **describe_citation(each, cited.get(str(each)))} for each in claim.citations.all()
    ]
    given = {"text": claim.text, "evidence": evidence, "section": claim.section, "replaces": claim.replaces}
    return {name: value for name, value in given.items() if value}


def describe_citation(citation: Citation, piece: EvidenceItem | None) -> dict[str, str]:
    quote = quotations.read(citation, piece.original) if piece else ""
    given = {"quote": quote, "grade": citation.grade, "strength": citation.strength}
    return {name: value for name, value in given.items() if value}
