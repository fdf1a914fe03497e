"""Format the lines that hold the owner's job, language and rules, and add them to text that lacks them."""

from presets.derivation.records import OwnerInstructions
from presets.prose.writer import format_bullets
from textlib import markdown
from textlib.markdown import Kind

# The heading repeats the question, since "send invoices" alone would read as an order to do so.
RULES_HEADING = "## Rules: what the owner said it must never do, or must ask about first"


def format_job(job: str) -> str:
    return f"> {job}" if job else ""


def format_language(language: str) -> str:
    return f"The language to answer in: {language}" if language else ""


def format_rules(rules: tuple[str, ...]) -> str:
    return f"{RULES_HEADING}\n\n{format_bullets(rules)}" if rules else ""


def list_lines(given: OwnerInstructions) -> list[str]:
    lines = [format_job(given.job), format_language(given.language), *(f"- {rule}" for rule in given.rules)]
    return [line for line in lines if line]


def add_missing(text: str, given: OwnerInstructions) -> str:
    """Add the job and the language under the title, and the rules under their heading, where missing."""
    present = {line.strip() for line in text.splitlines()}
    opening = [format_job(given.job), format_language(given.language)]
    opening = [line for line in opening if line and line not in present]
    if opening:
        at = _find_title_end(text)
        parts = [text[:at].rstrip(), *opening, text[at:].strip("\r\n")]
        text = "\n\n".join(filter(None, parts)) + "\n"
    rules = tuple(rule for rule in given.rules if f"- {rule}" not in present)
    if not rules:
        return text
    before, heading, after = text.partition(RULES_HEADING)
    if not heading:
        return f"{text.rstrip()}\n\n{format_rules(rules)}\n".lstrip()
    after = after.lstrip("\r\n")
    return before + format_rules(rules) + ("\n" if after.startswith("- ") else "\n\n") + after


def _find_title_end(text: str) -> int:
    """Return the position after the frontmatter and the title, either of which may be missing."""
    position = 0
    for line in markdown.read_lines(text):
        if line.kind is Kind.FRONTMATTER:
            position = line.end
        elif line.kind is not Kind.BLANK:
            return line.end if line.heading and line.heading.level == 1 else position
    return position


def remove_lines(text: str, lines: set[str]) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if line.strip() not in lines)
