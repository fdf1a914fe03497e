from collections.abc import Sequence

from identity.models import Soul
from memory.models import Memory


def attach(soul: Soul, memories: Sequence[Memory]) -> None:
    """Make the mentions of these new or corrected memories match their text. Runs inside `writing`."""


def named_in(soul: Soul, text: str) -> list[int]:
    """The ids of the known entities that `text` names, by any alias and in any case."""
    return []
