"""The shared data files that reading depends on: phrase rules, and the wording of questions."""

import re
from functools import cache
from typing import Literal

from presets.catalog import Frozen, Goal, shipped


class Rule(Frozen):
    """Phrases that ask for something. An effect is `value`, `value?` (only a leaning) or `not value`."""

    setting: str
    said: str = ""
    negated: str = ""
    form: Literal["phrase", "trait", "thing", "fixed"] = "phrase"
    phrases: tuple[str, ...]


class Matter(Frozen):
    domain: str
    goal: Goal
    phrases: tuple[str, ...]


class Unsafe(Frozen):
    reason: str
    phrases: tuple[str, ...]


class Lexicon(Frozen):
    spellings: dict[str, str]
    lists: dict[str, str]
    patterns: dict[str, tuple[str, ...]]
    rules: tuple[Rule, ...]
    paraphrases: dict[str, dict[str, tuple[str, ...]]]
    matters: tuple[Matter, ...]
    unsafe: tuple[Unsafe, ...]


class Option(Frozen):
    label: str
    so: str


class Setting(Frozen):
    question: str
    choices: dict[str, Option] = {}


class PlainChoice(Frozen):
    label: str
    sets: dict[str, str]


class PlainQuestion(Frozen):
    text: str
    choices: dict[str, PlainChoice]


class Wording(Frozen):
    settings: dict[str, Setting]
    plain: dict[str, PlainQuestion]
    routed: dict[str, str]


@cache
def lexicon() -> Lexicon:
    return Lexicon.model_validate(
        shipped("grammar") | shipped("wishes") | shipped("paraphrases") | shipped("cautions")
    )


@cache
def wording() -> Wording:
    return Wording.model_validate(shipped("questions"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(lexicon().lists[name].split())


@cache
def any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Whole-word alternatives, in which `<name>` stands for any word of that list."""

    def expand(match: re.Match[str]) -> str:
        return f"(?:{'|'.join(sorted(word_list(match[1])))})"

    alternatives = "|".join(re.sub(r"(?<!\?P)<([a-z_]+)>", expand, phrase) for phrase in phrases)
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{alternatives})(?:(?!\w)|(?<!\w))")


def pattern(name: str) -> re.Pattern[str]:
    return any_of(lexicon().patterns[name])
