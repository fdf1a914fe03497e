"""Split text into sentences, and separate what a person typed in a message from what they pasted.

Erased sentences are stored as hashes. If plain text were split in other places, those would stop matching.
"""

import re
from collections.abc import Iterator

from textlib import pacing

# Not a Markdown parser: people also paste between fences inside a line, or between triple quotes.
_FENCED = re.compile(
    r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|```.*?(?:```|\Z)|\"\"\".*?(?:\"\"\"|\Z)", re.S | re.M
)
_TAG = re.compile(r"\s*<([a-z][\w-]*)(?: [^<>]*)?>")
_PASTED_LINE = re.compile(
    r"""^(?:\t|\ {4})(?![ \t]*[-*•]\ ) | ^\s*(?:[>$%{}\[|\#]|@@|//|/\*|--\ |\+\+\+|<[/!a-z])
    | ^\s*(?:\d{4}-\d\d-\d\d[T\ ]\d\d:|\d\d:\d\d:\d\d|[A-Z][a-z]{2}\ +\d+\ \d\d:)
    | ^\s*(?:Traceback\b|File\ "|at\ \S+\(|[\w.]{0,80}(?:Error|Exception|Warning):|(?:error|warning|fatal):)
    | ^\s*(?:def|class|import|const|let|var|func|fn|return)\ \w+\ ?[=(:;] | ^\s*[\w.]{1,80}\ ?[+:]?=\ ?\S
    | ^[^a-z]{0,60}\b(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED|SELECT)\b | (?:\{|\);)\s?$""",
    re.VERBOSE,
)
# These phrases introduce someone else's text, or a text to work on.
_INTRODUCES_PASTE = re.compile(
    r"""\b(?: translate|proofread|rewrite|rephrase|summari[sz]e|edit|correct|improve|polish|reply\ to
            | respond\ to|write|draft|wrote|writes|says|(?<!\bI\ )said|sent|reads|pretend|role-?play|imagine
            | (?:this|the|an?|her|his|their|following)
              \ (?:e-?mail|letter|text|message|article|story|essay|post|review|paragraph|poem|transcript))
    \b[^:.\n]{0,80}[.?]?(?::(?=\s)|\n\s*\n(?=["“]|Dear|Hi\b))
    | ^(?:From|Subject):\ | ^Dear\ | ^-+\ ?(?:forwarded|original)\ message""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_LINE = re.compile(r"[ \t]*(?:(?:[-*•>]|#{1,6}|\d{1,2}[.)]) +(?:Next: )?|[a-z_]{1,30}: )?(?P<words>[^\r\n]*)")
_SPACED_MARKS, _UNSPACED_MARKS = ".!?…؟।", "。！？"
_END = re.compile(rf"[{_SPACED_MARKS}]{{1,9}}[\"”’')]?(?=\s)|[{_UNSPACED_MARKS}]+")
_MARKDOWN_END = re.compile(rf"[{_SPACED_MARKS}]{{1,9}}[\"”’')*_~]{{0,4}}(?=\s)|[{_UNSPACED_MARKS}]+[」』”]?")
_FINISHED = re.compile(rf"[{_SPACED_MARKS}{_UNSPACED_MARKS}][\"”’')]?\Z")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|approx|e\.g|i\.e)|(?<![\w'’])[A-HJ-Z])\.\Z"
)


def list_typed(message: str) -> list[str]:
    """List the sentences that are not code, logs, quotations or a text pasted to be worked on."""
    text = _FENCED.sub("\n", message)
    if found := _INTRODUCES_PASTE.search(text):
        text = text[: found.end()]
    return _list_prose(text)


def locate_prose(message: str) -> list[tuple[int, str]]:
    """List the sentences that are not code, logs or quotations, each with its offset."""
    # Code blocks are blanked and not removed, so that offsets stay right.
    text = _FENCED.sub(lambda block: "\n" * len(block[0]), message)
    found, end = [], 0
    for sentence in _list_prose(text):
        start = text.index(sentence, end)
        found.append((start, sentence))
        end = start + len(sentence)
    return found


def _list_prose(text: str) -> list[str]:
    lines, closing = [], ""
    for line in text.splitlines():
        pacing.pause()
        if not closing and (tag := _TAG.match(line)):
            closing = f"</{tag[1]}>"
        if closing:
            closing = "" if closing in line else closing
        elif line.strip() and not _PASTED_LINE.search(line):
            lines.append(_BULLET.sub("", line).strip())
    return [sentence for line in lines for sentence in split(line)]


def split(line: str, *, markdown: bool = False) -> list[str]:
    """Split one line or paragraph into sentences. A line break alone does not end one."""
    return [line[start:end] for start, end in find_line_spans(line, markdown=markdown)]


def split_lines(text: str) -> list[str]:
    """Split a text into sentences. Every line break ends one."""
    return [sentence for line in text.splitlines() for sentence in split(line)]


def find_line_spans(line: str, *, markdown: bool = False) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence in a line or paragraph, without the white space around it.

    With `markdown`, closing emphasis and brackets may follow the end mark, as in "**Be brief.** Ask first."
    """
    start = 0
    for end in _find_ends(line, _MARKDOWN_END if markdown else _END):
        piece = line[start:end]
        if sentence := piece.strip():
            first = end - len(piece.lstrip())
            yield first, first + len(sentence)
        start = end


def _find_ends(line: str, end_mark: re.Pattern[str]) -> Iterator[int]:
    start = 0
    for mark in end_mark.finditer(line):
        pacing.pause()
        if not _ABBREVIATION.search(line, max(start, mark.end() - 8), mark.end()):
            start = mark.end()
            yield start
    yield len(line)


def find_spans(text: str) -> list[tuple[int, int]]:
    """Find the start and end of every sentence, pasted ones too. List and heading markers are left out."""
    found = []
    for line in _LINE.finditer(text):
        offset = line.start("words")
        found += [(offset + start, offset + end) for start, end in find_line_spans(line["words"])]
    return found


def has_end_mark(sentence: str) -> bool:
    return bool(_FINISHED.search(sentence[-2:]))


def is_question(sentence: str) -> bool:
    return sentence.rstrip("!\"”’') ").endswith(("?", "？", "؟"))


def shorten(text: str, chars: int) -> str:
    """Put `text` on one line of at most `chars` characters, with an ellipsis where it was cut."""
    line = " ".join(text.split())
    if len(line) <= chars:
        return line
    space = line.rfind(" ", chars // 2, chars)
    return line[: space if space > 0 else chars - 1] + "…"
