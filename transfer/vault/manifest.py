"""A vault's manifest: the state that its Markdown files cannot hold.

The manifest has no id and no export date, so equal souls give equal bytes.
"""

import json
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError

from identity import encodings, limits
from identity.drift import snapshots
from identity.errors import Invalid, Refusal
from identity.files import goals_file, paths, roles
from identity.files.goals_file import GoalEntry
from identity.models import Goal, Soul
from memory.models import Session
from presets.derivation import Derivation
from transfer.importers import json_errors

PATH = ".soulkeep/vault.json"
VERSION = 1

FileText = Annotated[str, AfterValidator(limits.validate_file)]
Timestamp = Annotated[
    AwareDatetime, Field(gt=datetime(2, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))
]


class FileState(BaseModel):
    locked: bool = False
    unreviewed: bool = False
    reviewed_text: FileText | None = None
    text: FileText | None = None
    """Only for a path that a folder cannot hold, such as one under `.git`."""


class GoalState(BaseModel):
    title: Annotated[str, AfterValidator(goals_file.validate_title)]
    next_step: Annotated[str, AfterValidator(goals_file.validate_next_step)] = ""
    status: Goal.Status = Goal.Status.ACTIVE


class ObservationState(BaseModel):
    text: FileText
    created_at: Timestamp


class ReminderState(BaseModel):
    text: FileText
    created_at: Timestamp
    due_at: Timestamp
    completed_at: Timestamp | None
    by_owner: bool


class SessionState(BaseModel):
    """A session's summary and handoff. Its messages are not exported."""

    project: str = Field(max_length=Session.NAME_CHARS)
    created_at: Timestamp
    active_at: Timestamp
    summary: FileText
    precis: str = Field(max_length=Session.PRECIS_CHARS)
    summary_by: Session.Author | Literal[""]
    summary_at: Timestamp | None
    handoff: FileText
    handoff_at: Timestamp | None


class SeedState(BaseModel):
    derivation: Derivation
    files: dict[FileText, FileText]


def _check_measured_path(path: str) -> str:
    path = roles.canonicalize(path)
    if not snapshots.is_measured(path, kept=True):
        raise ValueError(f"{path} is never part of a baseline")
    return path


StoredPath = Annotated[str, AfterValidator(roles.canonicalize)]
MeasuredPath = Annotated[str, AfterValidator(_check_measured_path)]


class AffirmedText(BaseModel):
    path: MeasuredPath
    """The file's path when the text was affirmed."""
    text: FileText


class BaselineState(BaseModel):
    affirmed_by: str = Field(max_length=200)
    created_at: Timestamp
    files: dict[MeasuredPath, AffirmedText]
    """By each file's current path."""


class CoreValues(BaseModel):
    passages: list[FileText]
    """The file's passages at export, so that marks can follow later edits."""
    marked: list[tuple[FileText, FileText]]
    unmarked: list[FileText]


class Manifest(BaseModel):
    version: int
    self_space: bool
    evolution: Soul.Evolution
    first_meeting: bool = False
    memories: str
    """The name of the folder that holds the memories."""
    files: dict[str, FileState]
    goals: list[GoalState]
    seed: SeedState | None
    observations: list[ObservationState] = []
    reminders: list[ReminderState] = []
    sessions: list[SessionState] = []
    baselines: list[BaselineState] = []
    """Oldest first. Without any, the soul begins as its own baseline."""
    first_texts: dict[MeasuredPath, AffirmedText] = {}
    """By current path, for protected files that were created after the last baseline and have changed."""
    marks: dict[StoredPath, CoreValues] = {}
    core_values: CoreValues | None = Field(default=None, exclude=True)
    """The identity's marks, in a vault that has no `marks`."""

    def get_marks_by_path(self) -> dict[str, CoreValues]:
        return ({paths.IDENTITY: self.core_values} if self.core_values else {}) | self.marks

    def list_goals(self) -> list[GoalEntry]:
        return [GoalEntry(goal.title, goal.next_step, goal.status.value) for goal in self.goals]

    def split_goals(self) -> tuple[list[GoalEntry], list[GoalEntry]]:
        """Return the finished goals that the goals file omits, and the goals that it shows."""
        done = [entry for entry in self.list_goals() if entry.status == Goal.Status.DONE]
        others = [entry for entry in self.list_goals() if entry.status != Goal.Status.DONE]
        return done[: -goals_file.MAX_DONE_SHOWN], others + done[-goals_file.MAX_DONE_SHOWN :]


def write(manifest: Manifest) -> str:
    return json.dumps(manifest.model_dump(mode="json"), ensure_ascii=False, indent=1, sort_keys=True) + "\n"


def parse(data: bytes) -> Manifest:
    try:
        fields = json.loads(encodings.decode(data))
    except json.JSONDecodeError as error:
        raise _build_error(json_errors.describe(error)) from error
    except (ValueError, RecursionError, Refusal) as error:
        raise _build_error(str(error)) from error
    if isinstance(fields, dict) and fields.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise Invalid(f"This vault is not of version {VERSION}, the one read here. Upgrade Soulkeep.")
    try:
        manifest = Manifest.model_validate(fields)
        if b"\\u0000" in write(manifest).encode().replace(b"\\\\", b""):
            raise ValueError("it holds U+0000")
    except ValidationError as error:
        problem = error.errors()[0]
        raise _build_error(f"{'.'.join(map(ascii, problem['loc']))}: {problem['msg']}") from error
    except (ValueError, RecursionError, Invalid) as error:
        raise _build_error(str(error)) from error
    return manifest


def _build_error(problem: str) -> Invalid:
    return Invalid(f"{PATH} is damaged ({problem}). Export the vault again, or remove that file.")
