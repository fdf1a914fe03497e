"""Split a message into passages, and find the earlier text that gives each its context. No database."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.forgetting import marks
from textlib import chunks, sentences

# In bytes, which follow an embedder's tokens more closely than characters do across scripts.
SIZES = {"user": 400, "assistant": 1100}
CONTEXT_CHARS = 300
SHORT_CHARS = 160
ANSWER_CHARS = 400

# Text that Soulkeep or the agent's tool injected into a prompt. It is not part of the conversation.
_INJECTED = re.compile(
    r"""<section\ name="(?:surfaced-memories|working-memory|environment|history|tool-result
        |[^"\n]+\.md)">
        \n.*?(?:^</section>|\Z)
    | <(system-reminder|session-start-hook|user-prompt-submit-hook)>.*?(?:</\1>|\Z)""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_MARK_OPENING = re.compile(r"\[(?:redacted|hidden)[^\]\n]{0,30}\Z")


class Utterance(NamedTuple):
    speaker: str
    text: str


def remove_injected(text: str) -> str:
    return _INJECTED.sub("", text).strip()


def split(text: str, speaker: str) -> list[str]:
    """Split `text` into verbatim passages, in order, leaving out injected text."""
    pieces: list[str] = []
    start = 0
    for injected in _INJECTED.finditer(text):
        pieces += _cut(text[start : injected.start()], SIZES[speaker])
        start = injected.end()
    return [*pieces, *_cut(text[start:], SIZES[speaker])]


def _cut(text: str, size: int) -> Iterator[str]:
    return chunks.split(text, size, unfinished=_MARK_OPENING)


def find_contexts(pieces: list[str], speaker: str, previous: Utterance | None) -> list[Utterance]:
    """Find each piece's context: the message before a short answer, or the opening of a long message."""
    no_context = Utterance("", "")
    if not pieces:
        return []
    lead_in = _find_lead_in(pieces[0], speaker, previous)
    # A user's first words usually say what the text pasted after them is.
    opening = _get_opening(pieces[0]) if speaker == "user" else ""
    if lead_in and lead_in.speaker == speaker:
        rest = lead_in
    else:
        rest = Utterance(speaker, opening) if opening else no_context
    return [lead_in or no_context, *[rest] * (len(pieces) - 1)]


def _find_lead_in(piece: str, speaker: str, previous: Utterance | None) -> Utterance | None:
    before = marks.strip(remove_injected(previous.text)) if previous else ""
    if not previous or not before:
        return None
    if previous.speaker == speaker:
        return Utterance(speaker, before) if speaker == "user" and len(before) <= SHORT_CHARS else None
    ending = _get_ending(before)
    asks = any(mark in ending for mark in "?？؟")
    return (
        Utterance(previous.speaker, ending) if len(piece) <= (ANSWER_CHARS if asks else SHORT_CHARS) else None
    )


def _get_opening(text: str) -> str:
    text = marks.strip(text).partition("\n\n")[0]
    ends = [end for _, end in sentences.find_spans(text) if end <= CONTEXT_CHARS]
    return text[: ends[-1]] if ends else sentences.shorten(text, CONTEXT_CHARS)


def _get_ending(text: str) -> str:
    """Return the last sentences that fit, because a question usually comes last."""
    if len(text) <= CONTEXT_CHARS:
        return text
    tail = text[-CONTEXT_CHARS:]
    starts = [start for start, _ in sentences.find_spans(tail)][1:]
    return tail[starts[0] :] if starts else f"…{tail.partition(' ')[2] or tail[1:]}"
