"""The LoCoMo conversations as memories and questions, and the measure of recall."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

TASKS = ("turns", "facts")


@dataclass(frozen=True)
class Item:
    """A memory, and the turns that it stands for."""

    text: str
    occurred_at: datetime
    source: str
    turns: frozenset[str]

    def as_json(self) -> dict[str, str]:
        return {"text": self.text, "occurred_at": self.occurred_at.isoformat(), "source": self.source}


@dataclass(frozen=True)
class Question:
    text: str
    evidence: frozenset[str]

    def recall(self, found: Iterable[Item]) -> float:
        return len(self.evidence & {turn for item in found for turn in item.turns}) / len(self.evidence)


@dataclass(frozen=True)
class Conversation:
    items: dict[str, list[Item]]
    questions: list[Question]


def load(path: Path) -> list[Conversation]:
    return [read(sample) for sample in json.loads(path.read_text(encoding="utf-8"))]


def read(sample: dict[str, Any]) -> Conversation:
    talk, turns, facts = sample["conversation"], [], []
    for number in sorted(int(key[8:]) for key in talk if re.fullmatch(r"session_\d+", key)):
        session = f"session_{number}"
        date = datetime.strptime(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in talk[session]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            turns.append(
                Item(f"{turn['speaker']}: {turn['text']}{photo}", date, str(number), _ids(turn["dia_id"]))
            )
        for observed in sample["observation"].get(f"{session}_observation", {}).values():
            facts += [Item(text, date, str(number), _ids(cited)) for text, cited in observed]
    existing = {turn for item in turns for turn in item.turns}
    asked = [
        Question(qa["question"], _ids(qa["evidence"]) & existing) for qa in sample["qa"] if qa["category"] < 5
    ]
    return Conversation({"turns": turns, "facts": facts}, [each for each in asked if each.evidence])


def _ids(cited: object) -> frozenset[str]:
    """The data gives turns as a string, a list, or several in one string."""
    return frozenset(re.findall(r"D\d+:\d+", str(cited)))
