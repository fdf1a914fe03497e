"""Tell whether a phrase in a sentence is negated. Works on the output of `normalization.normalize`."""

import re

from presets.derivation.lexicon import get_pattern

MAX_NEGATION_WORDS = 9
MAX_LIST_ITEM_WORDS = 3


def is_negated(before: str, after: str = "") -> bool:
    """Tell whether a phrase is negated, from the words before and after it in its sentence."""
    negated = _is_negated_by(before)
    return negated or bool(get_pattern("refused_after").match(after.strip()))


def _is_negated_by(before: str) -> bool:
    before = get_pattern("not_negation").sub("~", " ".join(before.split()[-40:]))
    scope = get_pattern("scope_end").split(before)[-1]
    *earlier, last = scope.split(",")
    if get_pattern("negator").search(last):
        return _has_odd_negations(last)
    # "No jokes, puns or emoji" carries over its commas; "no jokes, warm and kind" does not.
    items = [last, *reversed(earlier)]
    for item in items:
        if get_pattern("negator").search(item):
            return _has_odd_negations(item) and last.split()[-1:] in (["or"], ["nor"])
        if len(item.split()) > MAX_LIST_ITEM_WORDS:
            break
    return False


def _has_odd_negations(clause: str) -> bool:
    near = " ".join(clause.split()[-MAX_NEGATION_WORDS:])
    # "No jokes or no emoji" negates once for each; "never stop joking" twice over.
    near = re.split(r"\b(?:and|or)\b(?= (?:no|not|never|do not|nothing|without)\b)|(?=\bnor\b)", near)[-1]
    return len(get_pattern("negator").findall(near)) % 2 == 1


def is_in_negated_list(before: str, after: str) -> bool:
    """Detect the middle item of "no jokes, puns or emoji", where only the later words show a list."""
    closes = re.match(r"(?:, (?:\w+ ){1,2})*(?:, )?n?or\b", after.strip() + " ")
    return bool(closes) and before.rstrip().endswith(",") and _is_negated_by(f"{before} or")
