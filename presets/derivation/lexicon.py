"""The word lists and phrase rules from which a domain and a voice are suggested."""

import re
from functools import cache
from typing import Literal

from presets.catalog import Frozen, shipped


class Rule(Frozen):
    """Phrases that ask for a setting. `said` and `negated` are `value`, `value?` (weak) or `not value`."""

    setting: str
    said: str = ""
    negated: str = ""
    form: Literal["phrase", "trait", "thing", "fixed"] = "phrase"
    phrases: tuple[str, ...]


class Lexicon(Frozen):
    spellings: dict[str, str]
    lists: dict[str, str]
    patterns: dict[str, tuple[str, ...]]
    rules: tuple[Rule, ...]


@cache
def lexicon() -> Lexicon:
    return Lexicon.model_validate(shipped("grammar") | shipped("wishes"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(lexicon().lists[name].split())


@cache
def any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Compile a pattern for any of the phrases as whole words. `<name>` matches any word of that list."""

    def expand(match: re.Match[str]) -> str:
        return f"(?:{'|'.join(sorted(word_list(match[1])))})"

    alternatives = "|".join(re.sub(r"(?<!\?P)<([a-z_]+)>", expand, phrase) for phrase in phrases)
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{alternatives})(?:(?!\w)|(?<!\w))")


def pattern(name: str) -> re.Pattern[str]:
    return any_of(lexicon().patterns[name])
