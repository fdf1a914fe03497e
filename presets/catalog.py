"""The schema of preset and domain data files, and the parser that validates them."""

from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

DATA = Path(__file__).parent / "data"
MAX_CHARS = 100_000
MAX_DEPTH = 12
GENERAL = "general"

# The first value of each setting is the neutral one.
VOICE: dict[str, tuple[str, ...]] = {
    "warmth": ("clinical", "warm", "playful"),
    "opinionatedness": ("neutral", "opinionated"),
    "formality": ("formal", "casual"),
    "emotional_awareness": ("task-focused", "attentive"),
}
VOICES = [dict(zip(VOICE, values, strict=True)) for values in product(*VOICE.values())]

Evolution = Literal["stable", "adaptive", "provisional"]
Relationship = Literal["assistant", "partner", "coach", "companion", "critic"]
Extension = Literal["memory", "journal", "sessions", "relationships"]


class DataFileError(ValueError):
    """A data file cannot be used. The message says where, and what to change."""


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def _collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def _to_wordings(value: object) -> object:
    return {"any": value} if isinstance(value, str) else value


def _check_voice_names(wordings: dict[str, str]) -> dict[str, str]:
    known = ["any", *(value for values in VOICE.values() for value in values)]
    for key in wordings:
        if not key.split() or set(key.split()) - set(known):
            raise ValueError(f"'{key}' is not a voice; use one or more of {', '.join(known)}")
    return wordings


def _check_every_voice_is_covered(wordings: dict[str, str]) -> dict[str, str]:
    for voice in VOICES:
        if not any(set(key.split()) <= {"any", *voice.values()} for key in wordings):
            raise ValueError(f"no wording fits the voice '{' '.join(voice.values())}'; add one under 'any'")
    return wordings


def _check_has_word(phrase: str) -> str:
    if not any(character.isalnum() for character in phrase):
        raise ValueError("a cue needs at least one word")
    return phrase


def _limit_length(limit: int) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=1, max_length=limit)


Slug = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9-]*$", max_length=50)]
Title = Annotated[str, _limit_length(80), AfterValidator(_collapse_spaces)]
Line = Annotated[str, _limit_length(500), AfterValidator(_collapse_spaces)]
Phrase = Annotated[Title, AfterValidator(_check_has_word)]
# Wordings by voice. The first type may leave some voices out, and the second must cover all of them.
OptionalWordings = Annotated[
    dict[str, Line], BeforeValidator(_to_wordings), AfterValidator(_check_voice_names)
]
Wordings = Annotated[OptionalWordings, AfterValidator(_check_every_voice_is_covered)]


class Preset(FrozenModel):
    kind: Literal["preset"] = "preset"
    slug: Slug
    title: Title
    summary: Line
    self_space: bool | None = None
    domain: Slug = GENERAL
    lean: float = Field(default=0, ge=0, le=10)
    evolution: Evolution | None = None


class Cues(FrozenModel):
    strong: tuple[Phrase, ...] = ()
    weak: tuple[Phrase, ...] = ()
    unless: tuple[Phrase, ...] = ()
    examples: tuple[Line, ...] = Field(default=(), max_length=60)


class RuledOut(FrozenModel):
    setting: str
    value: str
    instead: str
    reason: Line

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if self.setting not in VOICE:
            raise ValueError(f"setting must be one of {', '.join(VOICE)}")
        if len({self.value, self.instead} & set(VOICE[self.setting])) != 2:
            raise ValueError(f"value and instead must be two of {', '.join(VOICE[self.setting])}")
        return self


class Identity(FrozenModel):
    purpose: Wordings
    sideline: Wordings | None = None
    stance: Wordings | None = None
    attention: Wordings | None = None
    values: tuple[Wordings, ...] = Field(min_length=2, max_length=4)
    unknown: Wordings | None = None


class Standard(FrozenModel):
    """A working standard. Only `why` varies with the voice, so that no voice can weaken the rule."""

    rule: Line
    practice: Line | None = None
    why: OptionalWordings = {}


class Method(FrozenModel):
    opening: Wordings
    standards: tuple[Standard, ...] = Field(min_length=3, max_length=12)
    routine: Wordings | None = None
    boundaries: tuple[Line, ...] = Field(min_length=1, max_length=8)
    open_questions: tuple[Line, ...] = ()


class GoalTemplate(FrozenModel):
    title: Annotated[str, _limit_length(200), AfterValidator(_collapse_spaces)]
    next_step: Line
    when: tuple[Phrase, ...] = ()


class NoteTemplate(FrozenModel):
    title: Annotated[str, StringConstraints(pattern=r'^\w[^/\\:*?"<>|\[\]#\x00-\x1f]*\w$', max_length=100)]
    description: Line
    body: Wordings


class FilingExamples(FrozenModel):
    memory: Line
    self_knowledge: Line


class SampleExchange(FrozenModel):
    message: Line
    care: Wordings
    answer: Wordings
    view: Wordings


class Domain(FrozenModel):
    kind: Literal["domain"] = "domain"
    slug: Slug
    title: Title
    summary: Line
    evolution: Evolution = "adaptive"
    relationship: Relationship = "assistant"
    extensions: tuple[Extension, ...] = ()
    sensitive: bool = False
    rules_out: tuple[RuledOut, ...] = ()
    cues: Cues
    identity: Identity
    method: Method
    goals: tuple[GoalTemplate, ...] = Field(min_length=2, max_length=20)
    notes: tuple[NoteTemplate, ...] = Field(default=(), max_length=4)
    filing: FilingExamples | None = None
    sample: SampleExchange | None = None

    @model_validator(mode="after")
    def _check_usable(self) -> Self:
        if self.slug == "none":
            raise ValueError("slug: 'none' is reserved; choose another")
        if sum(not goal.when for goal in self.goals) < 2:
            raise ValueError("goals: give at least two goals without 'when', so that every soul has two")
        if len({rule.setting for rule in self.rules_out}) < len(self.rules_out):
            raise ValueError("rules_out: rule out at most one value of each setting")
        return self


class Catalog(FrozenModel):
    presets: dict[str, Preset] = {}
    domains: dict[str, Domain] = {}

    def extended(self, items: Iterable[Preset | Domain]) -> "Catalog":
        """Return a catalog with `items` added. An item replaces any existing one with the same slug."""
        presets, domains = dict(self.presets), dict(self.domains)
        for item in items:
            if isinstance(item, Preset):
                presets[item.slug] = item
            else:
                domains[item.slug] = item
        return Catalog(presets=presets, domains=domains)


def parse(text: str) -> Preset | Domain:
    """Parse and validate one data file. Nothing in its text is evaluated or interpolated."""
    if len(text) > MAX_CHARS:
        raise DataFileError(f"The file has {len(text):,} characters. Shorten it to {MAX_CHARS:,} or fewer.")
    data = _load(text)
    if not isinstance(data, dict) or data.get("kind") not in ("preset", "domain"):
        raise DataFileError("kind: start the file with 'kind: preset' or 'kind: domain'.")
    try:
        return Preset.model_validate(data) if data["kind"] == "preset" else Domain.model_validate(data)
    except ValidationError as error:
        raise DataFileError("\n".join(_format_error(fault) for fault in error.errors()[:10])) from error


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Reject a repeated key, which PyYAML would silently let replace the first."""
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise DataFileError(f"Line {key.start_mark.line + 1}: '{key.value}' appears twice. Keep one.")
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _load(text: str) -> object:
    try:
        depth = 0
        for event in yaml.parse(text, Loader=yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.AliasEvent):
                raise DataFileError(f"Line {line}: aliases are not allowed. Write the value out in full.")
            if depth > MAX_DEPTH:
                raise DataFileError(f"Line {line}: nested too deeply. Use at most {MAX_DEPTH} levels.")
        return yaml.load(text, Loader=_StrictLoader)
    except DataFileError:
        raise
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DataFileError(
            f"Line {line}: {error.problem}. Check the indentation, and put quotes around text that has ': '."
        ) from error
    except (yaml.YAMLError, ValueError, KeyError, AttributeError, TypeError) as error:
        # PyYAML lets its constructors' own errors through, as for the date 2024-13-45 or "!!bool maybe".
        raise DataFileError(
            f"The file is not plain YAML text: {error}. Quote or remove that value."
        ) from error


def _format_error(fault: Any) -> str:
    field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    fixes = {
        "missing": "this field is required; add it",
        "extra_forbidden": "no such field; check its spelling or remove it",
        "string_type": "this must be text; put quotes around it",
        "tuple_type": "this must be a list; start each item with '- '",
        "model_type": "this must be a group of fields, each on its own indented line",
        "string_pattern_mismatch": "use lower-case letters, digits and hyphens, starting with a letter",
    }
    if field.endswith("title"):
        fixes["string_pattern_mismatch"] = (
            'it becomes a file name; remove end marks and / \\ : * ? " < > | [ ] #'
        )
    fix = fixes.get(fault["type"], fault["msg"].removeprefix("Value error, ").replace("Tuple", "The list"))
    return f"{field}: {fix}." if field else f"{fix}."


@cache
def load_builtin() -> Catalog:
    """Load the presets and domains that ship with Soulkeep, in the order of their file names."""
    paths = [*sorted((DATA / "presets").glob("*.yaml")), *sorted((DATA / "domains").glob("*.yaml"))]
    return Catalog().extended(parse(path.read_text(encoding="utf-8")) for path in paths)


def load_data_file(name: str) -> Any:
    """Load one of the built-in YAML files that all domains share."""
    return yaml.safe_load((DATA / f"{name}.yaml").read_text(encoding="utf-8"))
