"""What a vault's files cannot say. It holds no id and no time, so equal souls give equal bytes."""

import json
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ValidationError

from identity import encodings, goal_view, limits
from identity.errors import Invalid
from identity.goal_view import Entry
from identity.models import Goal, Soul
from presets.derivation import Derivation

PATH = ".soulkeep/vault.json"
VERSION = 1

FileText = Annotated[
    str,
    AfterValidator(lambda text: limits.checked_text(text, "A self-file", limits.FILE_BYTES, required=False)),
]


class FileState(BaseModel):
    locked: bool = False
    unreviewed: bool = False
    reviewed_text: FileText | None = None
    text: FileText | None = None
    """Only for a path that a folder cannot hold, such as one under `.git`."""


class GoalState(BaseModel):
    title: Annotated[str, AfterValidator(goal_view.checked_title)]
    next_step: Annotated[str, AfterValidator(goal_view.checked_next_step)] = ""
    status: Goal.Status = Goal.Status.ACTIVE


class SeedState(BaseModel):
    derivation: Derivation
    files: dict[FileText, FileText]


class Manifest(BaseModel):
    version: int
    self_space: bool
    evolution: Soul.Evolution
    memories: str
    """The folder that holds them."""
    files: dict[str, FileState]
    goals: list[GoalState]
    seed: SeedState | None

    def entries(self) -> list[Entry]:
        return [Entry(goal.title, goal.next_step, goal.status.value) for goal in self.goals]

    def goals_by_view(self) -> tuple[list[Entry], list[Entry]]:
        """The finished goals that their view leaves out, and the goals that it shows."""
        done = [entry for entry in self.entries() if entry.status == Goal.Status.DONE]
        others = [entry for entry in self.entries() if entry.status != Goal.Status.DONE]
        return done[: -goal_view.DONE_SHOWN], others + done[-goal_view.DONE_SHOWN :]


def write(manifest: Manifest) -> str:
    return json.dumps(manifest.model_dump(mode="json"), ensure_ascii=False, indent=1, sort_keys=True) + "\n"


def parse(data: bytes) -> Manifest:
    try:
        fields = json.loads(encodings.decode(data))
        if isinstance(fields, dict) and fields.get("version", VERSION) != VERSION:
            raise Invalid(f"This vault is not of version {VERSION}, the one read here. Upgrade Soulkeep.")
        manifest = Manifest.model_validate(fields)
        if b"\\u0000" in write(manifest).encode().replace(b"\\\\", b""):
            raise ValueError("it holds U+0000")
    except ValidationError as error:
        fault = error.errors()[0]
        raise _damaged(f"{'.'.join(map(ascii, fault['loc']))}: {fault['msg']}") from error
    except (ValueError, RecursionError) as error:
        raise _damaged(str(error)) from error
    return manifest


def _damaged(fault: str) -> Invalid:
    return Invalid(f"{PATH} is damaged ({fault}). Export the vault again, or remove that file.")
