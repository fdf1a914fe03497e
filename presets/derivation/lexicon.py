"""The word lists and phrase rules from which a domain and a voice are suggested."""

import re
from functools import cache
from typing import Literal

from presets.catalog import FrozenModel, load_data_file


class PhraseRule(FrozenModel):
    """Phrases that ask for a setting. `said` and `negated` are `value`, `value?` (weak) or `not value`."""

    setting: str
    said: str = ""
    negated: str = ""
    form: Literal["phrase", "trait", "thing", "fixed"] = "phrase"
    phrases: tuple[str, ...]


class Lexicon(FrozenModel):
    spellings: dict[str, str]
    lists: dict[str, str]
    patterns: dict[str, tuple[str, ...]]
    rules: tuple[PhraseRule, ...]


@cache
def load_lexicon() -> Lexicon:
    return Lexicon.model_validate(load_data_file("grammar") | load_data_file("wishes"))


@cache
def get_word_list(name: str) -> frozenset[str]:
    return frozenset(load_lexicon().lists[name].split())


@cache
def compile_phrases(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Compile a pattern for any of the phrases as whole words. `<name>` matches any word of that list."""

    def expand(match: re.Match[str]) -> str:
        return f"(?:{'|'.join(sorted(get_word_list(match[1])))})"

    alternatives = "|".join(re.sub(r"(?<!\?P)<([a-z_]+)>", expand, phrase) for phrase in phrases)
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{alternatives})(?:(?!\w)|(?<!\w))")


def get_pattern(name: str) -> re.Pattern[str]:
    return compile_phrases(load_lexicon().patterns[name])
