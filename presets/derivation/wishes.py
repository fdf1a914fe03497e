"""Finds what the owner asks of the agent's manner, role and habits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from presets.catalog import VOICE, Catalog
from presets.derivation.lexicon import Rule, any_of, lexicon, pattern, word_list
from presets.derivation.likeness import Embed, to_nearest
from presets.derivation.negation import in_negated_list, is_negated
from presets.derivation.words import plain, repaired, wish_vocabulary

PARAPHRASE_FLOOR = 0.47
PARAPHRASE_MARGIN = 0.08
STYLE_MARKS = 2
CONTEXT = 250
MOST_PHRASES = 200
EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]|(?<!\\S)[:;]-?[)D](?!\\S)|!{2,}")


@dataclass(frozen=True)
class Wish:
    said: str
    setting: str
    value: str
    strength: Literal["firm", "leaning", "against", "hint"] = "firm"
    source: Literal["description", "paraphrase", "style"] = "description"


@lru_cache(maxsize=1024)
def stated(text: str) -> tuple[Wish, ...]:
    """The wishes that the phrase rules find in one statement."""
    sentence = " ".join(repaired(plain(text).split(), wish_vocabulary()))
    matches = [(rule, match) for rule in lexicon().rules for match in any_of(rule.phrases).finditer(sentence)]
    matches = sorted(matches, key=lambda pair: pair[1].start())[:MOST_PHRASES]
    found = []
    refusal, refused_at = "", 0
    for rule, match in matches:
        if any(other.setting == rule.setting and _inside(match, longer) for other, longer in matches):
            continue
        before, after = sentence[: match.start()][-CONTEXT:], sentence[match.end() :][:CONTEXT]
        if not _is_about_the_agent(rule, before, after):
            continue
        negated = rule.form != "fixed" and (is_negated(before, after) or in_negated_list(before, after))
        if refusal and sentence[refused_at : match.start()] == " , " and rule.form != "fixed":
            # After "nothing stiff," the word "formal" is more of the same, and "relaxed" the alternative.
            bare_noun = rule.form == "thing" and not after.strip()[:1].isalpha()
            negated = negated or bare_noun or rule.negated == refusal
        if negated:
            refusal, refused_at = rule.negated, match.end()
        if effect := rule.negated if negated else rule.said:
            found.append(_wish(text, rule.setting, effect))
    return tuple(dict.fromkeys(found))


def _inside(match: re.Match[str], other: re.Match[str]) -> bool:
    return other.start() <= match.start() and match.end() <= other.end() and match.span() != other.span()


def _wish(said: str, setting: str, effect: str) -> Wish:
    if effect.startswith("not "):
        return Wish(said, setting, effect.removeprefix("not "), "against")
    return Wish(said, setting, effect.rstrip("?"), "leaning" if effect.endswith("?") else "firm")


def _is_about_the_agent(rule: Rule, before: str, after: str) -> bool:
    """Tells "be funny" from "a funny novel", "my boss is formal" and "I write jokes"."""
    before = " ".join(before.split()[-14:])
    if rule.form in ("phrase", "fixed"):
        return rule.setting not in VOICE or not pattern("act_of_another").search(before)
    if rule.form == "thing":
        return not pattern("thing_of_another").search(before) and not pattern("topic").match(after.strip())
    if pattern("trait_of_another").search(before):
        return False
    rest = after.split()
    # In "a warm, funny memoir" the noun after the whole run of adjectives decides.
    while rest and (rest[0] in (",", "and") or rest[0] in word_list("traits")):
        joined = rest.pop(0) in (",", "and")
        if joined and not (rest and rest[0] in word_list("traits")):
            return True
    return not rest or not rest[0].isalpha() or rest[0] in word_list("after_trait")


def _clauses(text: str) -> Iterator[str]:
    for clause in re.split(r"[,;:.!?]|\s(?:but|and|-|—)\s", text):
        if 2 <= len(clause.split()) <= 25:
            yield clause.strip()


def paraphrased(texts: Sequence[str], catalog: Catalog, embed: Embed) -> list[Wish]:
    """Voice wishes in words that no rule knows, found by their likeness to examples."""
    examples = {
        f"{setting} {value}": phrases
        for setting, values in lexicon().paraphrases.items()
        for value, phrases in values.items()
    }
    examples["subject matter"] = tuple(e for domain in catalog.domains.values() for e in domain.cues.examples)
    # An embedding barely notices "not", so a clause is held only against examples of its own polarity.
    by_polarity = {
        f"{label} {negative}": [phrase for phrase in phrases if _is_negative(phrase) == negative]
        for label, phrases in examples.items()
        for negative in (True, False)
    }
    pairs = [(text, clause) for text in texts for clause in _clauses(text) if not stated(clause)]
    found = []
    for (text, clause), scores in zip(
        pairs, to_nearest([c for _, c in pairs], by_polarity, embed), strict=True
    ):
        (best, score), (_, runner_up) = sorted(scores.items(), key=lambda item: -item[1])[:2]
        setting, value, negative = best.split()
        confident = score >= PARAPHRASE_FLOOR and score - runner_up >= PARAPHRASE_MARGIN
        if setting in VOICE and confident and negative == str(_is_negative(clause)):
            found.append(Wish(text, setting, value, "leaning", "paraphrase"))
    return list(dict.fromkeys(found))


def _is_negative(text: str) -> bool:
    return bool(pattern("negator").search(plain(text)))


def hinted(description: str) -> list[Wish]:
    """Slang and emoji suggest a relaxed register. Lower case alone suggests only a hurry."""
    slang = [word for word in re.findall(r"\w+", description.lower()) if word in word_list("slang")]
    marks = list(dict.fromkeys(slang + EMOJI.findall(description)))
    if len(marks) < STYLE_MARKS:
        return []
    return [Wish(" … ".join(marks[:4]), "formality", "casual", "hint", "style")]
