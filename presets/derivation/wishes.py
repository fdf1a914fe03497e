"""Find the owner's wishes for the agent's manner, role and habits in their answers."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from presets.catalog import VOICE
from presets.derivation.lexicon import PhraseRule, compile_phrases, get_pattern, get_word_list, load_lexicon
from presets.derivation.negation import is_in_negated_list, is_negated
from presets.derivation.normalization import correct_typos, get_wish_vocabulary, normalize

MIN_STYLE_MARKS = 2
CONTEXT_CHARS = 250
MAX_PHRASES = 200
EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]|(?<!\\S)[:;]-?[)D](?!\\S)|!{2,}")


@dataclass(frozen=True)
class Wish:
    setting: str
    value: str
    strength: Literal["firm", "leaning", "against", "hint"] = "firm"


@lru_cache(maxsize=1024)
def find_stated(text: str) -> tuple[Wish, ...]:
    """Find the wishes that the phrase rules match in one sentence."""
    sentence = " ".join(correct_typos(normalize(text).split(), get_wish_vocabulary()))
    matches = [
        (rule, match)
        for rule in load_lexicon().rules
        for match in compile_phrases(rule.phrases).finditer(sentence)
    ]
    matches = sorted(matches, key=lambda pair: pair[1].start())[:MAX_PHRASES]
    found = []
    refusal, refused_at = "", 0
    for rule, match in matches:
        if any(other.setting == rule.setting and _is_inside(match, longer) for other, longer in matches):
            continue
        before, after = sentence[: match.start()][-CONTEXT_CHARS:], sentence[match.end() :][:CONTEXT_CHARS]
        if not _is_about_the_agent(rule, match[0], before, after):
            continue
        negated = rule.form != "fixed" and (is_negated(before, after) or is_in_negated_list(before, after))
        if refusal and sentence[refused_at : match.start()] == " , " and rule.form != "fixed":
            # After "nothing stiff," the word "formal" is negated too, but "relaxed" is not.
            bare_noun = rule.form == "thing" and not after.strip()[:1].isalpha()
            negated = negated or bare_noun or rule.negated == refusal
        if negated:
            refusal, refused_at = rule.negated, match.end()
        if effect := rule.negated if negated else rule.said:
            found.append(_parse_effect(rule.setting, effect))
    return tuple(dict.fromkeys(found))


def _is_inside(match: re.Match[str], other: re.Match[str]) -> bool:
    return other.start() <= match.start() and match.end() <= other.end() and match.span() != other.span()


def _parse_effect(setting: str, effect: str) -> Wish:
    if effect.startswith("not "):
        return Wish(setting, effect.removeprefix("not "), "against")
    return Wish(setting, effect.rstrip("?"), "leaning" if effect.endswith("?") else "firm")


def _is_about_the_agent(rule: PhraseRule, phrase: str, before: str, after: str) -> bool:
    """Distinguish "be funny" from "a funny novel", "my boss is formal" and "I write jokes"."""
    between_us = re.search(r"\b(?:me|you|your|it)\b", phrase)
    if rule.setting in VOICE and not between_us and get_pattern("said_of_another").search(before.strip()):
        return False
    before = " ".join(before.split()[-14:])
    if rule.form in ("phrase", "fixed"):
        return rule.setting not in VOICE or not get_pattern("act_of_another").search(before)
    if rule.form == "thing":
        return not get_pattern("thing_of_another").search(before) and not get_pattern("topic").match(
            after.strip()
        )
    last = before.rpartition(" ")[2]
    leads_in = (
        not last.isalpha()
        or last.endswith("ly")
        or last in get_word_list("before_trait") | get_word_list("traits")
    )
    if not (leads_in or phrase.endswith("ly")) or get_pattern("trait_of_another").search(before):
        return False
    rest = after.split()
    # In "a warm, funny memoir" the noun after the whole run of adjectives decides.
    while rest and (rest[0] in (",", "and") or rest[0] in get_word_list("traits")):
        joined = rest.pop(0) in (",", "and")
        if joined and not (rest and rest[0] in get_word_list("traits")):
            return True
    return not rest or not rest[0].isalpha() or rest[0] in get_word_list("after_trait")


def find_hinted(description: str) -> list[Wish]:
    """Suggest a casual voice from slang and emoji. Lower case does not count: it may only mean haste."""
    slang = [word for word in re.findall(r"\w+", description.lower()) if word in get_word_list("slang")]
    marks = list(dict.fromkeys(slang + EMOJI.findall(description)))
    if len(marks) < MIN_STYLE_MARKS:
        return []
    return [Wish("formality", "casual", "hint")]
