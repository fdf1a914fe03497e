"""List the sentences added to a soul since its baseline, and remove those that the owner selects."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from identity.actors import Actor
from identity.drift import assessments
from identity.drift.measurement import file_sentences
from identity.errors import Invalid, Proposed, Stale
from identity.files import files, revisions
from identity.models import Soul
from identity.transactions import lock_soul
from textlib import blocks, digests

REASON = "The owner read what was added lately, and wants this part removed."
_GAP_BEFORE = re.compile(r"\n\r?\n\Z")
_EMPTY_LINE = re.compile(r"\r?\n")


@dataclass(frozen=True)
class Addition:
    """The new sentences of one heading, paragraph or list item."""

    path: str
    block: int | None
    """None for the frontmatter's description, which can be removed only in the editor."""
    sentences: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def handle(self) -> str:
        return digests.hash_values(self.path, self.block, self.sentences)[:16]


def list_additions(actor: Actor, soul: Soul) -> list[Addition]:
    """List the additions in file order. Private files are in no baseline, so they have none."""
    actor.require_owner(soul)
    return group_by_block(assessments.get_status(soul))


def group_by_block(standing: assessments.DriftStatus) -> list[Addition]:
    """Group the added sentences by the block that holds them."""
    sentences: dict[tuple[str, int | None], list[str]] = defaultdict(list)
    for shift in standing.now.added:
        sentences[shift.path, shift.block].append(shift.after)
    return [Addition(path, block, tuple(found)) for (path, block), found in sentences.items()]


def remove_additions(actor: Actor, soul: Soul, handles: Collection[str]) -> list[Proposed]:
    """Remove the additions with these handles from their files. Return the edits that need a moderator."""
    actor.require_owner(soul)
    if not handles:
        raise Invalid("Tick the passages to remove.")
    waiting = []
    with lock_soul(soul):
        offered = {each.handle: each for each in list_additions(actor, soul) if each.block is not None}
        if not offered.keys() >= set(handles):
            raise Stale(
                f"{soul.name} changed while you were reading. Nothing was removed. Read it once more."
            )
        by_path: dict[str, list[Addition]] = defaultdict(list)
        for handle in dict.fromkeys(handles):
            by_path[offered[handle].path].append(offered[handle])
        for path, chosen in by_path.items():
            file = revisions.get_or_build_file(soul, path)
            try:
                files.write(
                    actor, soul, path, _cut_additions(file.content, chosen), file.live_revision, REASON
                )
            except Proposed as proposed:
                waiting.append(proposed)
    return waiting


def _cut_additions(content: str, chosen: Sequence[Addition]) -> str:
    by_block = {each.block: each for each in chosen}
    parts, position = [], 0
    for number, block in enumerate(blocks.read(content)):
        if addition := by_block.get(number):
            parts.append(content[position : block.start])
            kept = _cut_sentences(content[block.start : block.end], block.text, addition.sentences)
            parts.append(kept)
            position = block.end
            follows_gap = not block.start or _GAP_BEFORE.search(content, max(block.start - 4, 0), block.start)
            if not kept and follows_gap and (gap := _EMPTY_LINE.match(content, position)):
                position = gap.end()
    return "".join([*parts, content[position:]])


def _cut_sentences(lines: str, text: str, unwanted: Collection[str]) -> str:
    """Remove the `unwanted` sentences of a block's `text` from its source `lines`, keeping the layout."""
    spans, position = [], 0
    sentences = [sentence for _, sentence in file_sentences.split_sentences(text)]
    for sentence in sentences:
        found = re.compile(r"[\s>]+".join(map(re.escape, sentence.split()))).search(lines, position)
        if found is None:
            raise Invalid(f"Remove this passage in the editor: {text}")
        spans.append(found.span())
        position = found.end()
    kept = [place for place, sentence in enumerate(sentences) if sentence not in unwanted]
    if not kept:
        return ""
    # Each sentence but the first keeps the space or the line break before it.
    parts = [
        lines[spans[place][0] if place == kept[0] else spans[place - 1][1] : spans[place][1]]
        for place in kept
    ]
    return "".join([lines[: spans[0][0]], *parts, lines[position:]])
