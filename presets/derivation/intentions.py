"""Turns what the owner means to do into a goal's title, or declines when the grammar is in doubt."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from presets.derivation.lexicon import pattern, word_list
from presets.derivation.negation import is_negated
from presets.derivation.words import plain

LONGEST = 150
LOOK_BACK = 120


@dataclass(frozen=True)
class Intention:
    title: str
    verb: str


class Opening(NamedTuple):
    """Words that introduce a goal. `verbs` names a list that the verb must be in; without it, any will do."""

    frame: str
    words: str
    verbs: str = ""


VERB = r"(?:(?:finally|actually|really|just|also|mostly|mainly|better|properly) )?(?P<verb>[a-z]+)\b"
GERUND = r"(?P<verb>[a-z]+ing)\b"
I_AM = r"\b(?:i am|i'm|im|we are|we're|i've been|i have been) (?:currently |now |also |still |finally )?"
I_WANT = r"(?:\b(?:i|we|and) |^)(?:(?:really|also|just|mostly|mainly) )?(?:want|need|would like|hope)"
WANTS = rf"(?:{I_WANT}|\b(?:i|we)'d (?:like|love))"
SOMETHING = r"(?:it|you|something|someone|an? (?:\w+ )?(?:assistant|agent|helper))"
NOUN_PHRASE = r"(?=(?:my|our|a|an|the) )"
OPENINGS = [
    Opening("Make progress on {}", rf"(?:{I_AM}|^|\band )working on "),
    Opening("Help you finish {}", rf"{I_AM}(?:halfway|partway|midway) through {NOUN_PHRASE}"),
    Opening("Help you {}", rf"\bhelps? (?:me|us) (?:to )?{VERB}"),
    Opening("Help you {}", rf"(?:{WANTS}|{I_AM}(?:trying|hoping|planning)) to {VERB}"),
    Opening("Help you {}", rf"(?:{I_AM}|\b(?:help|a hand) (?:with )?|^){GERUND}", "undertakings"),
    Opening("Help you {}", r"\bi (?P<verb>study|research|investigate)\b"),
    Opening("Help with {}", r"\b(?:helps? (?:me |us )?with|(?:a|my) tutor (?:for|in)) "),
    Opening("Help with {}", r"\b(?:partner|reader|editor|assistant|helper|coach|buddy) for (?=(?:my|our) )"),
    Opening("Help you {}", rf"\b(?:somewhere|a place|a space|a way) to {VERB}"),
    Opening("Keep track of {}", r"\bi(?: keep| am always|'m always) (?:forgetting|losing track of) (?!to )"),
    Opening("Keep track of {}", r"\bi (?:always |often )?(?:forget|lose track of) (?!to )"),
    Opening("Keep track of {}", r"(?:^|\b(?:you|should|to|that|who) )keeps? (?:track of|tabs on) "),
    Opening("{}", rf"(?:\b{SOMETHING} (?:to|that|who|should|will)|^you|, and|^) ?\b{VERB}", "agent_tasks"),
]
END = re.compile(
    r"[;!?()]|[.:](?:\s|$)|\s[-–—]\s|[—–]"
    r"|,?\s(?:but|so|because|since|though|although|while|please|without|if|unless|lol)\b|, which\b"
    r"|(?:,|,? and|,? then)\s(?:i|i'm|im|i'd|i've|we|it|it's|you|they|need|want|would|could|keep|be|am|help"
    r"|don't|dont|not|no|never|mostly|just|also|tell|give|remind|ask|call|push|quiz|test|nudge|have|has"
    r"|(?:keep|help|tell|give|remind|make|ask|remember|flag|catche|know)s"
    r"|(?:the|my) \w+ (?:is|are|has|was))\b",
    re.I,
)
SWAPS = {
    "i am": "you are", "i was": "you were", "i'm": "you're", "im": "you're", "i've": "you've", "i'd": "you'd",
    "i'll": "you'll", "i": "you", "me": "you", "my": "your", "mine": "yours", "myself": "yourself",
    "we": "you", "we're": "you're", "we've": "you've", "our": "your", "ours": "yours", "us": "you",
}  # fmt: skip
FIRST_PERSON = re.compile(
    rf"(?<![\w/-])(?:{'|'.join(sorted(SWAPS, key=len, reverse=True))})(?![\w'/-])", re.I
)
# A pronoun that would lose its referent or change its owner, a verb that would not agree, or "Charles I".
UNSAFE = re.compile(
    r"\b(?:you|your|yours|it|its|these|those|them|him|her|wasn't|ourselves"
    r"|(?<!i )am|i \w+ was|(?-i:[A-Z]\w+ I))\b"
    r"|\bthis\b(?! (?:week|month|year|term|spring|summer|autumn|fall|winter))|\b(?:a|the|gold|coal) mine\b"
    r"|[^\w\s,'.:+#&/%-]",
    re.I,
)


@lru_cache(maxsize=1024)
def intentions(text: str) -> tuple[Intention, ...]:
    text = " ".join(text.replace("’", "'").split())
    found: dict[range, Intention] = {}
    for opening in OPENINGS:
        for match in re.finditer(opening.words, text, re.I):
            written = match.groupdict().get("verb", "").lower()
            verb = _base(written, opening.verbs)
            if verb is None or any(match.end() in span for span in found):
                continue
            before = plain(text[: match.start()][-LOOK_BACK:])
            if is_negated(before) or pattern("supposing").search(before):
                continue
            rest = _extent(text[match.end() :][: LONGEST * 2], inflected=verb != written)
            if not _is_safe(rest) or (match.start() == 0 and _is_a_subject(match[0], written, rest)):
                continue
            title = opening.frame.format(f"{verb}{FIRST_PERSON.sub(_swap, rest)}".strip())
            intention = Intention(title[0].upper() + title[1:], verb or opening.frame.split()[0].lower())
            found[range(match.start(), match.end() + len(rest) + 1)] = intention
    return tuple(found[span] for span in sorted(found, key=lambda span: span.start))


def _base(verb: str, among: str) -> str | None:
    if not among:
        return None if verb in word_list("not_goals") or verb.endswith(("ly", "ing")) else verb
    root = re.sub(r"(?:ing|s)$", "", verb)
    guesses = (verb, root, f"{root}e", root[:-1]) if root != verb else (verb,)
    return next((guess for guess in guesses if guess in word_list(among)), None)


def _is_a_subject(opening: str, verb: str, rest: str) -> bool:
    """In "Writing code is hard" and "Reviews diffs" the first word gives no order."""
    return opening.lower() == verb and (verb.endswith("s") or bool(pattern("has_verb").search(plain(rest))))


def _extent(rest: str, inflected: bool) -> str:
    """As much as belongs to the goal: up to the next clause, or a second verb that would no longer agree."""
    rest = END.split(rest, maxsplit=1)[0].rstrip(" ,")
    rest = re.split(r"(?:,|,? and|,? or) \w+ing\b" if inflected else r", \w+ing\b", rest, maxsplit=1)[0]
    rest = re.split(r" and (?!wh|how)(?:\w+ ){1,2}(?:go|goes|is|are|was|get|gets|slip|slips)\b", rest)[0]
    if re.fullmatch(r"[^,]+(?:, [^\s,]+(?: [^\s,]+){0,4})+,? (?:and|or) [^,]+", rest):
        return rest
    # The comma in "a long, strange novel" joins adjectives. Any other starts an aside.
    for comma in re.finditer(r", (\w+)", rest):
        in_noun_phrase = re.search(r"\ban? \w+$", rest[: comma.start()])
        if not in_noun_phrase or comma[1].lower() in word_list("english") | word_list("undertakings"):
            return rest[: comma.start()]
    return rest


def _is_safe(rest: str) -> bool:
    sentence = plain(rest)
    return (
        bool(sentence)
        and len(rest) <= LONGEST
        and not UNSAFE.search(rest)
        and not pattern("private").search(sentence)
        and not pattern("intimate").search(sentence)
        and not pattern("unfinished").search(sentence)
    )


def _swap(match: re.Match[str]) -> str:
    return match[0] if match[0] == "US" else SWAPS[match[0].lower()]
