"""LoCoMo and BEAM as an agent would send them, and the measure of recall through sessions."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks import harness, locomo
from benchmarks.locomo import Question

# A longer result does not count, or one could win by returning whole conversations.
LONGEST_RESULT = 1500

Message = dict[str, str]
"""Its `key`, `role`, `text` and `occurred_at`."""


@dataclass(frozen=True)
class Conversation:
    name: str
    owner: str
    sessions: list[list[Message]]
    questions: list[Question]


def load(path: Path) -> list[Conversation]:
    """From BEAM's folder of chats, LoCoMo's file, or a JSON list in the shape of `Conversation`."""
    if path.is_dir():
        return [_read_beam(chat.parent) for chat in sorted(path.glob("*/chat.json"))]
    return [_read_locomo(each) if "qa" in each else _read_plain(each) for each in _read_json(path)]


def send(agent: harness.Agent, conversation: Conversation) -> dict[str, str]:
    """Open, fill and close each session. Returns each message's key by its id."""
    keys = {}
    for messages in conversation.sessions:
        route = f"sessions/{agent.call('POST', 'sessions', {})['id']}"
        for start in range(0, len(messages), harness.BATCH):
            batch = messages[start : start + harness.BATCH]
            stored = agent.call("POST", f"{route}/messages", batch)["results"]
            keys |= {row["id"]: message["key"] for row, message in zip(stored, batch, strict=True)}
        agent.call("POST", f"{route}/close", {})
    return keys


def measure_recall(question: Question, results: Iterable[dict[str, Any]], keys: dict[str, str]) -> float:
    found = {keys.get(row["message"]) for row in results if len(row["text"]) <= LONGEST_RESULT}
    return len(question.evidence & found) / len(question.evidence)


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _read_plain(given: dict[str, Any]) -> Conversation:
    questions = [Question(each["text"], frozenset(each["evidence"])) for each in given["questions"]]
    return Conversation(given["name"], given["owner"], given["sessions"], questions)


def _read_locomo(sample: dict[str, Any]) -> Conversation:
    """The first speaker is the user, and only questions whose evidence is all theirs are kept."""
    user, published = sample["conversation"]["speaker_a"], locomo.read(sample)
    sessions: dict[str, list[Message]] = {}
    for item in published.items["turns"]:
        [key], (speaker, _, text) = item.turns, item.text.partition(" [photo: ")[0].partition(": ")
        role = "user" if speaker == user else "assistant"
        message = {"key": key, "role": role, "text": text, "occurred_at": item.occurred_at.isoformat()}
        sessions.setdefault(item.source, []).append(message)
    own = {each["key"] for messages in sessions.values() for each in messages if each["role"] == "user"}
    questions = [question for question in published.questions if question.evidence <= own]
    return Conversation(sample["sample_id"], user.lower(), list(sessions.values()), questions)


def _read_beam(folder: Path) -> Conversation:
    sessions, said_at = [], datetime.now(UTC)
    for batch in _read_json(folder / "chat.json"):
        messages = []
        for said in (each for turn in batch["turns"] for each in turn):
            if said.get("time_anchor"):
                said_at = datetime.strptime(said["time_anchor"], "%B-%d-%Y").replace(tzinfo=UTC)
            text = re.sub(r"\s*->->.*\s*\Z", "", said["content"])
            messages.append(
                {
                    "key": str(said["id"]),
                    "role": said["role"],
                    "text": text,
                    "occurred_at": said_at.isoformat(),
                }
            )
        sessions.append(messages)
    keys = {each["key"] for messages in sessions for each in messages}
    asked = [
        Question(each["question"], frozenset(keys & _list_ids(each.get("source_chat_ids") or [])))
        for group in _read_json(folder / "probing_questions/probing_questions.json").values()
        for each in group
    ]
    questions = [question for question in asked if question.evidence]
    return Conversation(f"beam-{folder.name}", f"user{folder.name}", sessions, questions)


def _list_ids(cited: object) -> set[str]:
    """The data gives them as a list, or as lists under names."""
    if isinstance(cited, dict):
        return _list_ids(list(cited.values()))
    return set[str]().union(*map(_list_ids, cited)) if isinstance(cited, list) else {str(cited)}
