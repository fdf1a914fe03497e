"""Putting claims into a file, and leaving the rest of it as it is."""

import re
from collections.abc import Iterator

from identity.files import paths, revisions
from identity.models import Soul
from memory.models import Claim
from memory.relationship import claim_terms
from memory.relationship.kinds import PORTRAIT, USER_MODEL, Kind
from textlib import frontmatter, sentences
from textlib.syntax import HEADING

SECTIONS = 100

_CONTRACT = {"Instructions": paths.INSTRUCTIONS, "Methodology": paths.METHODOLOGY}
_MARKER = re.compile(r"\s*(?:>\s*)?(?:(?:[-*+]|\d{1,3}[.)])\s+)?")


def sections(soul: Soul) -> dict[str, str]:
    """The name of each section of the instructions and the methodology, with its first line."""
    found: dict[str, str] = {}
    for title, path in _CONTRACT.items():
        file, own, name = revisions.file_at(soul, path), dict[str, str](), title
        for line in _lines(file.live_content):
            heading = HEADING.fullmatch(line.strip())
            if heading and (own or heading[1] != "#"):
                name = f"{title}: {sentences.shortened(heading[2].rstrip('# '), 100)}"
            own[name] = own.get(name) or ("" if heading else sentences.shortened(line, 160))
            if len(own) == SECTIONS // len(_CONTRACT):
                break
        found |= own
    return found


def _lines(content: str) -> Iterator[str]:
    """Those that say something, outside frontmatter and code."""
    fenced = False
    for line in frontmatter.parse(content).body.splitlines():
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif line.strip() and not fenced:
            yield line


def passages(content: str) -> Iterator[str]:
    """What a claim may be, or replace: each line without its bullet, and each sentence of one."""
    for line in _lines(content):
        if not HEADING.fullmatch(line.strip()):
            yield (text := _MARKER.sub("", line, count=1).strip())
            if len(parts := sentences.split(text)) > 1:
                yield from parts


def woven(kind: Kind, content: str, claims: list[Claim]) -> str:
    """`content` with the sound claims in it. One that has no place gets its fault, unsaved."""
    present = list(passages(content))
    said, spelled = set(map(claim_terms.digest, present)), {" ".join(text.split()): text for text in present}
    ending = "\r\n" if "\r\n" in content else "\n"
    text = content if content.strip() else f"# {str(kind).capitalize()}{ending}"
    added = []
    for claim in (claim for claim in claims if not claim.fault):
        old = spelled.get(claim.replaces)
        if claim.digest in said:
            claim.fault = f"The {kind} says this already."
        elif claim.replaces and not (old and text.count(old) == 1):
            claim.fault = f"What it replaces must be a whole sentence or line that is in the {kind} once."
        elif old and kind is not USER_MODEL:
            text = text.replace(old, claim.text)
        else:
            text = _without(text, old) if old else text
            added.append(claim)
        said.update([] if claim.fault else [claim.digest])
    if kind is USER_MODEL:
        for claim in added:
            text = _under(text, f"## {claim.section}", f"- {claim.text}", ending)
    elif added:
        # A line each, so that the portrait reads as one paragraph and still diffs claim by claim.
        lines = [claim.text if kind is PORTRAIT else f"- {claim.text}" for claim in added]
        text = _after(text, ending.join(lines), ending)
    return text


def _without(text: str, passage: str) -> str:
    lines = (
        line.replace(passage, "")
        for line in text.splitlines(keepends=True)
        if _MARKER.sub("", line, count=1).strip() != passage
    )
    return "".join(lines)


def _after(text: str, block: str, ending: str) -> str:
    text = text.rstrip("\r\n")
    continues_a_list = block.startswith("- ") and text.rpartition("\n")[2].startswith("- ")
    return f"{text}{ending * (1 if continues_a_list else 2)}{block}{ending}"


def _under(text: str, heading: str, line: str, ending: str) -> str:
    lines = text.splitlines(keepends=True)
    headings = [at for at, each in enumerate(lines) if HEADING.fullmatch(each.strip())]
    start = next((at for at in headings if lines[at].strip() == heading), None)
    if start is None:
        return _after(_after(text, heading, ending), line, ending)
    end = next((at for at in headings if at > start), len(lines))
    return _after("".join(lines[:end]), line, ending) + (ending + "".join(lines[end:]) if lines[end:] else "")
