"""What a person typed in a message, as sentences, without what they pasted into it."""

import re

from textlib import pacing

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
# What follows one of these is someone else's text, or a text to work on.
_HANDS_OVER = re.compile(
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
_END = re.compile(r"[.!?…؟।]{1,9}[\"”’')]?(?=\s)|[。！？]+")
_SHORTENED = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|vs|approx|e\.g|i\.e)|(?<![\w'’])[A-HJ-Z])\.\Z"
)


def typed(message: str) -> list[str]:
    """The sentences that are not code, logs, quotations or a text handed over to be worked on."""
    text = _FENCED.sub("\n", message)
    if found := _HANDS_OVER.search(text):
        text = text[: found.end()]
    return _prose(text)


def placed(message: str) -> list[tuple[int, str]]:
    """The sentences that are not code, logs or quotations, each with where it starts."""
    # Blanked and not cut, so that places hold.
    text = _FENCED.sub(lambda block: "\n" * len(block[0]), message)
    found, end = [], 0
    for sentence in _prose(text):
        start = text.index(sentence, end)
        found.append((start, sentence))
        end = start + len(sentence)
    return found


def _prose(text: str) -> list[str]:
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


def split(line: str) -> list[str]:
    found, start = [], 0
    for end in _END.finditer(line):
        pacing.pause()
        if not _SHORTENED.search(line, max(start, end.end() - 8), end.end()):
            found.append(line[start : end.end()])
            start = end.end()
    return [sentence.strip() for sentence in (*found, line[start:]) if sentence.strip()]


def spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, pasted ones too. A line's Markdown marker is part of none."""
    found = []
    for line in _LINE.finditer(text):
        end = line.start("words")
        for sentence in split(line["words"]):
            start = text.index(sentence, end)
            end = start + len(sentence)
            found.append((start, end))
    return found


def is_question(sentence: str) -> bool:
    return sentence.rstrip("!\"”’') ").endswith(("?", "？", "؟"))


def shortened(text: str, chars: int) -> str:
    """`text` on one line of at most `chars`, with an ellipsis where it was cut."""
    line = " ".join(text.split())
    if len(line) <= chars:
        return line
    space = line.rfind(" ", chars // 2, chars)
    return line[: space if space > 0 else chars - 1] + "…"
