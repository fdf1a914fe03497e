"""Validate the claims that an LLM or an agent submits."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from identity.errors import Invalid
from memory.models import Citation
from textlib.control_characters import UNSTORABLE

MAX_CLAIMS = 20
MAX_CITATIONS = 5
MAX_CHARS = 400


def _normalize_line(value: Any) -> Any:
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise ValueError("This holds a character that cannot be stored")
    if isinstance(value, str):
        return " ".join(value.split())
    return "" if value is None else value


# Looser than the critic's limit, so that a long claim is dropped alone and does not fail the draft.
Line = Annotated[str, BeforeValidator(_normalize_line), Field(max_length=5 * MAX_CHARS)]
_blank_is_none = BeforeValidator(lambda value: value or None)


class Cited(BaseModel):
    id: Annotated[Line, Field(max_length=50)]
    quote: Line = ""
    grade: Annotated[Citation.Grade | None, _blank_is_none] = None
    strength: Annotated[Citation.Strength | None, _blank_is_none] = None


class Offered(BaseModel):
    text: Annotated[Line, Field(min_length=1)]
    evidence: list[
        Annotated[Cited, BeforeValidator(lambda value: {"id": value} if isinstance(value, str) else value)]
    ] = Field([], max_length=4 * MAX_CITATIONS)
    section: Line = ""
    replaces: Line = ""


class Offer(BaseModel):
    claims: list[Offered] = Field(max_length=MAX_CLAIMS)


def parse(claims: object) -> list[Offered]:
    try:
        return Offer.model_validate({"claims": claims}).claims
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:5])
        raise Invalid(
            f"{' '.join(faults)} Send a list of claims like "
            '{"text": "…", "evidence": [{"id": "memory:1", "quote": "…"}]}.'
        ) from error
