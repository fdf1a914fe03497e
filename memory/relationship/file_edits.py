"""Insert claims into a Markdown file, and leave the rest of the file unchanged."""

from collections.abc import Iterator

from identity.files import paths, revisions
from identity.models import Soul
from memory.models import Claim
from memory.relationship import claim_terms
from memory.relationship.kinds import PORTRAIT, USER_MODEL, DraftKind
from textlib import markdown, sentences
from textlib.markdown import Kind

MAX_SECTIONS = 100

_SECTION_FILES = {"Instructions": paths.INSTRUCTIONS, "Methodology": paths.METHODOLOGY}


def list_sections(soul: Soul) -> dict[str, str]:
    """Map the name of each section of the instructions and the methodology to its first line."""
    found: dict[str, str] = {}
    for title, path in _SECTION_FILES.items():
        file = revisions.get_or_build_file(soul, path)
        own: dict[str, str] = {}
        name = title
        for line in _list_text_lines(file.live_content):
            heading = line.heading
            if heading and (own or heading.level > 1):
                name = f"{title}: {sentences.shorten(heading.text, 100)}"
            own[name] = own.get(name) or ("" if heading else sentences.shorten(line.text, 160))
            if len(own) == MAX_SECTIONS // len(_SECTION_FILES):
                break
        found |= own
    return found


def _list_text_lines(content: str) -> list[markdown.Line]:
    """List the non-blank lines outside frontmatter and code blocks."""
    return [
        line for line in markdown.read_lines(content) if line.kind in (Kind.HEADING, Kind.RULE, Kind.TEXT)
    ]


def _strip_markers(line: str) -> str:
    """Strip the markers of a quotation and of a list item."""
    text = line.lstrip().removeprefix(">")
    item = markdown.LIST_ITEM.match(text)
    return text[item.end() if item else 0 :].strip()


def iter_passages(content: str) -> Iterator[str]:
    """Yield what a claim may repeat or replace: each line without its bullet, and each sentence."""
    for line in _list_text_lines(content):
        if not line.heading:
            text = _strip_markers(line.text)
            yield text
            parts = sentences.split(text)
            if len(parts) > 1:
                yield from parts


def apply_claims(kind: DraftKind, content: str, claims: list[Claim]) -> str:
    """Return `content` with the claims that have no fault applied.

    A claim that cannot be placed gets its `fault` set, unsaved.
    """
    present = list(iter_passages(content))
    digests = set(map(claim_terms.hash_words, present))
    originals = {" ".join(text.split()): text for text in present}
    ending = "\r\n" if "\r\n" in content else "\n"
    text = content if content.strip() else f"# {str(kind).capitalize()}{ending}"
    added = []
    for claim in (claim for claim in claims if not claim.fault):
        old = originals.get(claim.replaces)
        if claim.digest in digests:
            claim.fault = f"The {kind} says this already."
        elif claim.replaces and not (old and text.count(old) == 1):
            claim.fault = f"What it replaces must be a whole sentence or line that is in the {kind} once."
        elif old and kind is not USER_MODEL:
            text = text.replace(old, claim.text)
        else:
            text = _remove_passage(text, old) if old else text
            added.append(claim)
        if not claim.fault:
            digests.add(claim.digest)
    if kind is USER_MODEL:
        for claim in added:
            text = _append_to_section(text, claim.section, f"- {claim.text}", ending)
    elif added:
        # A line each, so that the portrait reads as one paragraph and still diffs claim by claim.
        lines = [claim.text if kind is PORTRAIT else f"- {claim.text}" for claim in added]
        text = _append_block(text, ending.join(lines), ending)
    return text


def _remove_passage(text: str, passage: str) -> str:
    lines = (
        line.replace(passage, "")
        for line in text.splitlines(keepends=True)
        if _strip_markers(line) != passage
    )
    return "".join(lines)


def _append_block(text: str, block: str, ending: str) -> str:
    text = text.rstrip("\r\n")
    continues_a_list = block.startswith("- ") and text.rpartition("\n")[2].startswith("- ")
    return f"{text}{ending * (1 if continues_a_list else 2)}{block}{ending}"


def _append_to_section(text: str, section: str, item: str, ending: str) -> str:
    headings = [line for line in markdown.read_lines(text) if line.heading]
    start = next((line.start for line in headings if line.heading == markdown.Heading(2, section)), None)
    if start is None:
        return _append_block(_append_block(text, f"## {section}", ending), item, ending)
    end = next((line.start for line in headings if line.start > start), len(text))
    rest = ending + text[end:] if text[end:] else ""
    return _append_block(text[:end], item, ending) + rest
