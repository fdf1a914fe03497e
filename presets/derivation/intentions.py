"""Turns what the owner means to do into a goal's title, or declines when the grammar is in doubt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from presets.catalog import VOICE
from presets.derivation.cautions import is_private, refusals
from presets.derivation.lexicon import pattern, word_list
from presets.derivation.negation import is_negated
from presets.derivation.wishes import stated
from presets.derivation.words import FULL_STOP, plain

LONGEST = 150
LOOK_BACK = 120
MOST_JOINED = 6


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
YOU = r"^(?:can |could )?you"
ORDER = rf"(?:\b{SOMETHING} (?:to|that|who|should|will)|{YOU}|, and|(?<=;)|^) ?(?:please )?\b"
IN_ORDER = r" (?:my|our) [\w ]{1,30} (?:tidy|straight|in order|organi[sz]ed|up to date|on track)\b"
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
    Opening("{}", rf"{ORDER}(?P<verb>keep)(?= (?:me|us) (?:\w+ about|on|accountable \w+) |{IN_ORDER})"),
    Opening("{}", rf"{ORDER}(?P<verb>remind|stop|train)(?= (?:me|us) (?:about|of|from|for) )"),
    Opening("{}", rf"{ORDER}{VERB}", "agent_tasks"),
]
END = re.compile(
    rf"[;!?()]|(?:{FULL_STOP}|:)(?:\s|$)|\s[-–—]\s|[—–]"
    r"|,?\s(?:but|so|because|since|though|although|while|please|without|if|unless|lol)\b|, which\b"
    r"|(?:,|,? and|,? then)\s(?:i|i'm|im|i'd|i've|we|it|it's|you|they|need|want|would|could|keep|be|am|help"
    r"|don't|dont|not|no|never|mostly|just|also|tell|give|remind|ask|call|push|quiz|test|nudge|have|has"
    r"|(?:keep|help|tell|give|remind|make|ask|remember|flag|catche|know)s"
    r"|(?:the|my) \w+ (?:is|are|has|was)|\w+ (?:me|us))\b",
    re.I,
)
JOINT = re.compile(r"(?:,? and|,? then|,) (?:also |to )?(?P<verb>[a-z]+)(?= (?P<next>\w+))", re.I)
OBJECT_STARTS = {"my", "our", "me", "us", "the", "a", "an", "what", "when", "where", "who", "how", "for"}
SOMEONE_ELSE = re.compile(r" (?:to|for|with|from|about) (?:him|her|them|my (?:boss|manager))$", re.I)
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
    r"\b(?:you|your|yours|(?<!overdoing )it|its|these|those|them|him|her|wasn't|ourselves"
    r"|(?<!i )am|i \w+ was|(?-i:[A-Z]\w+ I))\b"
    r"|\bthis\b(?! (?:week|month|year|term|spring|summer|autumn|fall|winter))|\b(?:a|the|gold|coal) mine\b"
    r"|[^\w\s,'.:+#&/%-]",
    re.I,
)


@lru_cache(maxsize=1024)
def intentions(text: str) -> tuple[Intention, ...]:
    """In the order written. No title names a relative or a private matter."""
    text = " ".join(text.replace("’", "'").split())
    found: dict[range, Intention] = {}
    for opening in OPENINGS:
        for match in re.finditer(opening.words, text, re.I):
            for span, intention in _opened(opening, match):
                if not any(span.start in taken for taken in found):
                    found[span] = intention
    return tuple(found[span] for span in sorted(found, key=lambda span: span.start))


def _opened(opening: Opening, match: re.Match[str]) -> Iterator[tuple[range, Intention]]:
    """The task that an opening introduces, and those joined to it, as in "plan meals and pay the bills"."""
    text, at = match.string, match.end()
    written = match.groupdict().get("verb", "").lower()
    verb = _base(written, opening.verbs)
    before = plain(text[: match.start()][-LOOK_BACK:])
    if verb is None or is_negated(before) or pattern("supposing").search(before):
        return
    frame = opening.frame
    for _ in range(MOST_JOINED):
        ahead = text[at:][: LONGEST * 2]
        joint = next(filter(_starts_a_task, JOINT.finditer(ahead, 1)), None) if verb == written else None
        rest = _extent(ahead[: joint.start()] if joint else ahead, inflected=verb != written)
        if at == len(match[0]) and _is_a_subject(match[0], written, rest):
            return
        task = _veiled(re.sub(r"^ ?e\.g\.,?", "", SOMEONE_ELSE.sub("", rest)))
        if _is_safe(verb, task) and not (frame == "{}" and _is_a_manner(verb, task)):
            title = frame.format(f"{verb}{FIRST_PERSON.sub(_swap, task)}".strip())
            intention = Intention(title[0].upper() + title[1:], verb or frame.split()[0].lower())
            yield range(at, at + len(rest) + 1), intention
        if not joint or joint.start() != len(rest):
            return
        at += joint.end()
        written = verb = joint["verb"].lower()
        # "Help me remind me" is no sentence: a verb with "me" after it is the agent's own.
        if frame != "Help you {}" or joint["next"].lower() in ("me", "us"):
            frame = "{}"


def _starts_a_task(joint: re.Match[str]) -> bool:
    """Not in "notes and research papers", where the word may well be a noun."""
    verb = joint["verb"].lower()
    is_task = any(verb in word_list(name) for name in ("undertakings", "agent_tasks", "further_tasks"))
    return is_task and (verb not in word_list("also_nouns") or joint["next"].lower() in OBJECT_STARTS)


def _is_a_manner(verb: str, task: str) -> bool:
    """Tells "write like a friend" and "keep it short" from "keep me honest about deadlines"."""
    return " about " not in task and any(wish.setting in VOICE for wish in stated(verb + task))


def _veiled(task: str) -> str:
    """Leaves out sums and relatives where grammar allows: "plan my son's party" is "plan the party"."""
    relative = rf"\b(?:my|our) (?:\w+ )?(?:{'|'.join(sorted(word_list('relatives')))})"
    as_object = r"(?=$| (?:to|for|with|about|on|at|in|up|out|ready|better|more)\b)"
    task = re.sub(r"\b(a|the|my|our) [$£€]\d[\d,.]*[km]?(?= )", r"\1", task, flags=re.I)
    task = re.sub(rf"{relative}(?:'s|s')(?= )", "the", task, flags=re.I)
    task = re.sub(rf"{relative}(?:s|(?<=children)){as_object}", "my family", task, flags=re.I)
    return re.sub(rf"{relative}{as_object}", "someone close to me", task, flags=re.I)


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


def _is_safe(verb: str, rest: str) -> bool:
    sentence = plain(rest)
    return (
        bool(sentence)
        and len(rest) <= LONGEST
        and not UNSAFE.search(rest)
        and not is_private(verb + rest)
        and not refusals(verb + rest)
        and not pattern("unfinished").search(sentence)
    )


def _swap(match: re.Match[str]) -> str:
    return match[0] if match[0] == "US" else SWAPS[match[0].lower()]
