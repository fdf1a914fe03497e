"""Extract the identity and the methodology from an LLM's answer, ignoring other text and code fences."""

import re
from bisect import bisect_left
from itertools import pairwise

from identity.errors import Invalid
from identity.files import paths
from textlib import markdown

_PATHS = {"identity": paths.IDENTITY, "methodology": paths.METHODOLOGY}
# Chat apps add bold, heading marks and backslashes to a marker line.
_MARKER = re.compile(
    r"^[^\w\n=]{,8}=[^\w\n]{,20}(identity|methodology|end)[^\w\n]{,20}=[^\w\n]{,8}$",
    re.IGNORECASE | re.MULTILINE,
)
_EXAMPLE = re.compile(r"\(the \w+ goes here\)")


def parse(answer: str, *, self_space: bool) -> dict[str, str]:
    """Return each file's text by path. If the answer has several versions of a file, the last is used."""
    answer = answer.replace("\r\n", "\n").replace("\u00a0", " ").removeprefix("\ufeff")
    markers = list(_MARKER.finditer(answer))
    fence_starts = [fence.start for fence in _list_fences(answer)]
    found = {}
    for marker, following in pairwise([*markers, None]):
        assert marker is not None
        if marker[1].lower() in _PATHS:
            body = answer[marker.end() : following.start() if following else None]
            in_fence = bisect_left(fence_starts, marker.start()) % 2 == 1
            found[marker[1].lower()] = _unwrap(body, in_fence=in_fence, is_closed=following is not None)

    wanted = list(_PATHS) if self_space else ["methodology"]
    for name in wanted:
        if name not in found:
            raise Invalid(
                f"The line “=== {name.upper()} ===” is missing from the answer. "
                "It must have that line, and then the text."
            )
        if found[name] is None:
            raise Invalid("The answer stops before the line “=== END ===”, so it may have been cut off.")
        if not found[name] or _EXAMPLE.fullmatch(found[name] or ""):
            raise Invalid(f"The answer has no {name}. This may be the prompt, and not the reply to it.")
    return {_PATHS[name]: f"{found[name]}\n" for name in wanted}


def _list_fences(text: str) -> list[markdown.Line]:
    """List the lines that look like a fence around a file. LLMs nest fences, so they cannot be paired."""
    fences = (line for line in markdown.read_lines(text, is_body=True) if line.fence_info is not None)
    # A fence that is indented as code belongs to the file's own text.
    return [line for line in fences if not line.text.startswith(("    ", "\t"))]


def _unwrap(body: str, *, in_fence: bool, is_closed: bool) -> str | None:
    """Strip the code fences around a file's text. Return None if nothing marks where the text ends."""
    body = body.strip()
    fences = _list_fences(body)
    if len(fences) >= 2 and fences[0].start == 0:
        return body[fences[0].end : fences[-1].start].strip()
    if in_fence and len(fences) % 2 == 1:
        return body[: fences[-1].start].strip()
    if in_fence and fences and fences[-1].end == len(body) and _opens_next(body, fences[-2:]):
        return body[: fences[-2].start].strip()
    return body.removesuffix("\n---").strip() if is_closed else None


def _opens_next(body: str, fences: list[markdown.Line]) -> bool:
    """Tell whether two fences close this file's block and open the next, rather than enclose code."""
    return not fences[0].fence_info and bool(body[: fences[0].start].strip())
