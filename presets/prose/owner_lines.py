"""Format the lines that hold the owner's job, language and rules, and add them to text that lacks them."""

import re

from presets.derivation.records import Orders
from presets.prose.writer import bullets
from textlib import frontmatter

# The heading repeats the question, since "send invoices" alone would read as an order to do so.
RULES_HEADING = "## Rules: what the owner said it must never do, or must ask about first"
_TITLE = re.compile(r"\s*# .*\n?")


def job_line(job: str) -> str:
    return f"> {job}" if job else ""


def language_line(language: str) -> str:
    return f"The language to answer in: {language}" if language else ""


def rules_section(rules: tuple[str, ...]) -> str:
    return f"{RULES_HEADING}\n\n{bullets(rules)}" if rules else ""


def list_lines(given: Orders) -> list[str]:
    lines = [job_line(given.job), language_line(given.language), *(f"- {rule}" for rule in given.rules)]
    return [line for line in lines if line]


def add_missing(text: str, given: Orders) -> str:
    """Add the job and the language under the title, and the rules under their heading, where missing."""
    present = {line.strip() for line in text.splitlines()}
    opening = [job_line(given.job), language_line(given.language)]
    opening = [line for line in opening if line and line not in present]
    if opening:
        body = frontmatter.parse(text).body
        title = _TITLE.match(body)
        at = len(text) - len(body) + (title.end() if title else 0)
        parts = [text[:at].rstrip(), *opening, text[at:].strip("\r\n")]
        text = "\n\n".join(filter(None, parts)) + "\n"
    rules = tuple(rule for rule in given.rules if f"- {rule}" not in present)
    if not rules:
        return text
    before, heading, after = text.partition(RULES_HEADING)
    if not heading:
        return f"{text.rstrip()}\n\n{rules_section(rules)}\n".lstrip()
    after = after.lstrip("\r\n")
    return before + rules_section(rules) + ("\n" if after.startswith("- ") else "\n\n") + after


def remove_lines(text: str, lines: set[str]) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if line.strip() not in lines)
