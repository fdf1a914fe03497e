"""Find the passages that are core values by default: those under a heading about values or rules."""

import re
from collections.abc import Sequence

from identity.files import paths, roles
from textlib import blocks
from textlib.blocks import Block

# English, Spanish, Portuguese, French, Italian, German, Dutch, Polish, Russian and Turkish, as whole words.
# Then Chinese, Japanese, Korean, Arabic and Hindi, anywhere in the heading.
_VALUES = (
    r"\b(?:values?|truths?|valor(?:es|o|i)|valeurs|(?:grund|kern)?(?:werte|waarden)|wartości|ценности"
    r"|değerler\w*)\b|价值观|價值觀|価値観|가치관|핵심 가치|قيم|मूल्य"
)
_RULES = (
    r"\b(?:principles?|boundar(?:y|ies)|limits|rules|red lines|lines i (?:don['’]t|do not|won['’]t) cross"
    r"|princ[ií]pios|principes|principi|prinzipien|grundsätze|l[ií]mites|limiti|grenzen"
    r"|reglas|normas|regras|règles|regole|(?:grund)?regeln|regels|zasady|granice"
    r"|принципы|границы|правила|ilkeler\w*|sınırlar\w*|kurallar\w*)\b"
    r"|原则|原則|边界|邊界|界限|底线|底線|规则|規則|境界|ルール|원칙|경계|규칙|مبادئ|حدود|قواعد|सिद्धांत|सीमा|नियम"
)
_ABOUT_RULES = re.compile(_RULES, re.IGNORECASE)
_ABOUT_EITHER = re.compile(f"{_VALUES}|{_RULES}", re.IGNORECASE)


def list_default_values(text: str, path: str = paths.IDENTITY) -> list[str]:
    """List the passages under a heading about values or rules, each on one line and without its bullet."""
    return list(dict.fromkeys(block.text for block in find_values(text, path)))


def find_values(text: str, path: str) -> list[Block]:
    about = _get_heading_pattern(path)
    if about is None or not about.search(text.replace("_", " ")):
        return []
    found = blocks.read(text)
    matching = {
        id(block) for block in found if block.level and about.search(blocks.normalise_text(block.text))
    }
    return [
        block
        for block in select_passages(found)
        if any(id(heading) in matching for heading in block.headings) and not _is_comment(block)
    ]


def is_about_values(heading: str) -> bool:
    return bool(_ABOUT_EITHER.search(blocks.normalise_text(heading)))


def select_passages(found: Sequence[Block]) -> list[Block]:
    """Select the blocks that can be marked. A heading with nothing under it counts as a statement."""
    return [
        block
        for block, following in zip(found, [*found[1:], None], strict=False)
        if not block.level or following is None or 0 < following.level <= block.level
    ]


def _get_heading_pattern(path: str) -> re.Pattern[str] | None:
    role = roles.get_role(path)
    if role in (roles.PORTRAIT, roles.USER_MODEL):
        # Values in these files are the owner's, not the agent's.
        return None
    # In a reference or a procedure, "values" are mostly those of a setting or a column.
    return _ABOUT_RULES if role in (roles.OTHER, roles.PLAYBOOK) else _ABOUT_EITHER


def _is_comment(block: Block) -> bool:
    """Tell whether a block is a template's HTML comment. A list item is a rule whatever it contains."""
    opens = block.text.startswith("<!--") and "-->" not in block.text.removesuffix("-->")
    return block.indent is None and (opens or ("comment" in block.enclosures and block.text.endswith("-->")))
