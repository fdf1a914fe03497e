"""Find a template's leftover text. The rules can be wrong, so the import preview lists every match."""

import re

from textlib import markdown
from textlib.spans import replace_spans

GOAL_REASON = "It looks like a placeholder, and not a goal."
MAX_CHARS = 300

_COMMENT = r"<!--(?:(?!<!--).)*?-->|(?<!\S)%%(?:(?!%%).)*+%%"
_CODE_OR_COMMENT = re.compile(rf"`[^`\n]*`|(?P<comment>{_COMMENT})", re.DOTALL)
# Marks where text was removed. No text file holds this character.
_GAP = "\0"

_BRACKETED = re.compile(r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|<(?!\w+://)[^<>@]*>|\{\{?[^{}]*\}\}?")
_LABEL = re.compile(r"\A\*\*[^*]{1,40}(?::\*\*|\*\*:)\s*")
_UNFILLED = re.compile(
    r"\{\{|^\W*(?:empty|blank|placeholder|tbd|todo|example|e\.g\b|optional|insert|describe|replace)\b"
    r"|\b(?:none|nothing|no)\b.*\b(?:yet|so far)\b|\bfill(?:ed|s)? (?:\w+ )?(?:in|out)\b|\bpopulated\b"
    r"|\b(?:add|write|list|put|record|go(?:es)?|appears?|your)\b.*\b(?:here|below)\b"
    r"|\bto be (?:added|determined|defined|filled|written)\b|暂无|待定|待补充|待填",
    re.IGNORECASE,
)
_NO_GOAL = re.compile(
    r"(?:currently |still )?(?:none|nothing|empty)"
    r"(?: (?:here|active|planned|deferred|completed|done))?"
    r"(?: (?:yet|so far|for now|currently|right now|at (?:the moment|present)|until)\b.*)?"
    r"|no (?:\w+ ){0,2}(?:goals?|threads?|projects?|tasks?|items?)"
    r"(?: \w+)?(?: (?:yet|so far|for now|currently|right now|at (?:the moment|present)|until)\b.*)?"
    r"|n/a|tb[acd]|todo|placeholder|coming soon|to be (?:added|determined|defined|filled(?: in)?)"
    r"|(?:add|write|list|put) (?:\w+ ){0,3}(?:goals?|threads?|tasks?|items?) (?:here|below)"
    r"|(?:your |first |example |sample )?goals? (?:\d+|here|go(?:es)? here)|(?:example|e\.g\.?)[:,] .*"
    r"|暂无.{0,6}|无|待定|なし|特になし|нет|пока нет|keine|aucun|ninguno",
    re.IGNORECASE,
)


def is_placeholder_goal(title: str) -> bool:
    bare = title.strip("*_`.!…。 ")
    return len(bare) <= MAX_CHARS and bool(_BRACKETED.fullmatch(bare) or _NO_GOAL.fullmatch(bare))


def _is_placeholder_line(line: str) -> bool:
    """Apply a stricter test than for a goal: in a note, "None" or text in brackets may be real content."""
    if len(line) > MAX_CHARS:
        return False
    item = markdown.LIST_ITEM.match(line)
    content = _LABEL.sub("", line[item.end() if item else 0 :].strip())
    bare = content.strip("*_. ")
    is_italic = bool(re.fullmatch(r"([*_])[^*_]+\1", content))
    return bool((is_italic or _BRACKETED.fullmatch(bare)) and _UNFILLED.search(bare))


def remove_placeholders(text: str, *, lines: bool = True) -> tuple[str, list[str]]:
    """Remove comments and, with `lines`, placeholder lines. Return the rest, and what was removed."""
    removed: list[str] = []

    def remove(source: str, spans: list[tuple[int, int]]) -> str:
        removed.extend(source[start:end].replace(_GAP, "").strip() for start, end in spans)
        return replace_spans(source, [(start, end, _GAP) for start, end in spans])

    text = re.sub(r"\r\n?", "\n", text)
    matches = _CODE_OR_COMMENT.finditer(markdown.blank_code_blocks(text))
    rest = remove(text, [match.span() for match in matches if match["comment"]])
    if lines:
        prose = (line for line in markdown.read_lines(rest) if not line.is_fenced)
        unfilled = (line for line in prose if _is_placeholder_line(line.text))
        rest = remove(rest, [(line.start, line.start + len(line.text)) for line in unfilled])
    # A heading with nothing under it would be read as a statement, so a rule replaces the removed text.
    rest = re.sub(rf"(?m)^(#[^\n]*+\n\s*+)(?:[-*+] )?{_GAP}", rf"\1***\n{_GAP}", rest)
    rest = re.sub(rf"(?m)^[ \t]*+{_GAP}[ \t{_GAP}]*+(?:\n|\Z)", "", rest)
    return rest.replace(_GAP, ""), removed
