"""What goes into a derivation and what comes out. All of it survives a round trip through JSON."""

from collections.abc import Collection
from typing import Literal, get_args

from presets.catalog import VOICE, Evolution, Extension, Frozen, Relationship

EXTENSIONS: tuple[Extension, ...] = get_args(Extension)

IDENTITY = "self/identity.md"
METHODOLOGY = "self/methodology.md"
RELATIONSHIPS = "self/relationships.md"
INSTRUCTIONS = "instructions.md"
PORTRAIT = "owner/portrait.md"
RECORD = "ops/derivation.md"

Kind = Literal["manner", "method", "goal", "people", "life", "purpose", "overruled", "unread"]


class Answers(Frozen):
    name: str
    preset: str
    description: str = ""
    self_space: bool | None = None
    replies: dict[str, str] = {}
    corrections: dict[str, str] = {}


class Choice(Frozen):
    id: str
    label: str
    sample: str = ""
    ruled_out: str = ""


class Question(Frozen):
    id: str
    text: str
    choices: tuple[Choice, ...]
    current: str = ""


class Statement(Frozen):
    """One thing that the owner wrote, word for word, and the file that it belongs in."""

    text: str
    kind: Kind
    file: str = ""


class Signal(Frozen):
    """One line of "You said … so …"."""

    said: str
    setting: str
    value: str
    so: str
    file: str = ""
    kind: Kind = "manner"
    source: Literal["description", "paraphrase", "style", "reply", "correction"] = "description"


class Conflict(Frozen):
    setting: str
    values: tuple[str, ...]
    settled_on: str
    settled_by: Literal["owner", "domain", "caution"]


class Derivation(Frozen):
    answers: Answers
    domain: str
    second_domain: str | None = None
    warmth: str
    opinionatedness: str
    formality: str
    emotional_awareness: str
    evolution: Evolution
    self_space: bool
    relationship: Relationship
    extensions: tuple[Extension, ...] = ()
    signals: tuple[Signal, ...] = ()
    statements: tuple[Statement, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    notes: list[str] = []
    clarification: Question | None = None

    @property
    def voice(self) -> dict[str, str]:
        return {setting: getattr(self, setting) for setting in VOICE}

    def summary(self) -> dict[str, str | bool]:
        return {
            "domain": self.domain,
            **self.voice,
            "evolution": self.evolution,
            "self_space": self.self_space,
        }

    def file_for(self, kind: Kind) -> str:
        return destination(kind, self.self_space, self.extensions)


def destination(kind: Kind, self_space: bool, extensions: Collection[str]) -> str:
    """The file that a kind of statement belongs in, by the path that the agent sees."""
    if kind == "life":
        return PORTRAIT
    if kind == "goal":
        return "self/goals.md" if self_space else "ops/goals.md"
    if kind == "manner" and self_space:
        return IDENTITY
    if kind == "people" and self_space and "relationships" in extensions:
        return RELATIONSHIPS
    if kind in ("method", "people"):
        return METHODOLOGY if self_space else "ops/methodology/methodology.md"
    return INSTRUCTIONS
