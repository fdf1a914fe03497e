"""The checks that every draft must pass, whether the templates or an LLM wrote it."""

import re
from collections import Counter

from identity.drift import default_core_values
from identity.files import paths
from textlib import sentences

MAX_IDENTITY_CHARS = 4000
MIN_SENTENCE_WORDS = 4
LABEL = re.compile(
    r"\b(?:opinionatedness|emotional[ _-]awareness|task-focused|evolution model"
    r"|personality (?:dimension|setting)s?"
    r"|(?:warmth|formality) (?:dimension|level|setting|score|is set)|my (?:warmth|formality) is)\b"
    r"|\b(?:warmth|formality|evolution|self_space|domain|preset)[*_`]*\s*[:=]\s*[*_`\"']*\s*[\w-]+\W*$"
    r"|\b(?:warmth|formality)[*_`]*\s*[:=]",
    re.IGNORECASE | re.MULTILINE,
)
# These words are fine in other files, but an identity should show its voice and not name it.
SELF_LABEL = re.compile(
    r"\b(?:warmth|formality|opinionated"
    r"|(?:I am|I'm|I’m) (?:an? )?(?:clinical|warm|playful|neutral|formal|casual))\b",
    re.IGNORECASE,
)
PLACEHOLDER = re.compile(
    r"\{\{.*?\}\}|\{%|\{[a-z_]+\}|\$\{?[a-z_]{3,}|^\W*(?:TODO|TBD|FIXME|XXX)\b|(?i:lorem ipsum)"
    r"|(?i:(?<!\[)[\[<](?:insert|your|name|owner|agent|placeholder)\b[^\]>\n]*[\]>](?![(\]]))",
    re.MULTILINE,
)


def find_problems(path: str, content: str) -> list[str]:
    """List a file's problems in plain sentences. Quotations are the owner's words, and are exempt."""
    if not content.strip():
        return [f"{path} is empty."]
    if path == paths.DERIVATION or paths.is_about_owner(path):
        return []
    text = re.sub(r"^>.*$", "", content, flags=re.MULTILINE)
    title = re.match(r"# (?:Instructions for )?(.+)", text)
    if title and not _is_clean(title[1]):
        # An owner may call a soul "Warmth" or "TODO bot", but a name like "{name}" is a placeholder.
        is_placeholder = re.fullmatch(r"[\[{<$].*", title[1])
        text = text if is_placeholder else text.replace(title[1], "Name")
    found = []
    label = LABEL.search(text) or (path == paths.IDENTITY and SELF_LABEL.search(text))
    if label:
        found.append(f"{path} names a setting (“{label[0].strip()}”) where it should show it.")
    if placeholder := PLACEHOLDER.search(text):
        found.append(f"{path} has a placeholder left in it: “{placeholder[0]}”.")
    counts = Counter(sentence.casefold() for sentence in list_sentences(text))
    found += [f"{path} repeats the sentence “{sentence}”." for sentence, n in counts.items() if n > 1]
    if path == paths.IDENTITY:
        if len(content) > MAX_IDENTITY_CHARS:
            found.append(f"{path} has {len(content):,} characters; keep it to {MAX_IDENTITY_CHARS:,}.")
        if not default_core_values.list_default_values(text):
            found.append(f"{path} has no core values under a heading about values, principles or boundaries.")
    return found


def _is_clean(text: str) -> bool:
    return not any(check.search(text) for check in (LABEL, SELF_LABEL, PLACEHOLDER))


def list_sentences(text: str) -> list[str]:
    """List the sentences of a file's body, without headings, markup or end marks."""
    lines = (line.replace("**", "").lstrip("-* ") for line in text.splitlines() if not line.startswith("#"))
    parts = (part.strip(" .!?") for line in lines for part in sentences.split(line))
    return [part for part in parts if len(part.split()) >= MIN_SENTENCE_WORDS]
