"""Weigh a message's terms, and judge how much it depends on earlier messages. No database, no model."""

import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import yaml

from memory.forgetting import marks
from memory.search import periods
from serving.models import Turn
from textlib import sentences, terms
from textlib.english import SOCIAL_WORDS, STOP_WORDS

MAX_GIST_CHARS = 1200
# Term weights.
NAME_WEIGHT = 1.3
DISTINCTIVE_WEIGHT = 1.0
COMMON_WEIGHT = 0.3
# A run of Chinese gives a term for each character and each pair, and half of the pairs are not words.
PAIR_WEIGHT = 0.7
CHARACTER_WEIGHT = 0.25

_WORDS = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text(encoding="utf-8"))
_FOLLOW_UP_WORDS = frozenset(_WORDS["follow_up"].split())
_FOREIGN = frozenset(terms.split_words(_WORDS["foreign"])) - STOP_WORDS
_IGNORED_WORDS = (
    STOP_WORDS | _FOREIGN | _FOLLOW_UP_WORDS | set(terms.split_words(f"{SOCIAL_WORDS} {_WORDS['filler']}"))
)
_PLAN_TERMS = frozenset(terms.analyze_text(_WORDS["plans"]))
_SMALL_TALK = STOP_WORDS | set(terms.split_words(SOCIAL_WORDS))
_UNSPACED = re.compile("|".join(sorted(_WORDS["unspaced"].split(), key=len, reverse=True)))
SYNONYMS = {term: group for group in map(terms.analyze_text, _WORDS["synonyms"]) for term in group}

_PLEASANTRY = re.compile(
    r"""\b(?: good\ (?:morning|afternoon|evening|night|job|idea|point|to\ know) | never\ ?mind | forget\ it
        | how(?:'s|\ is|\ are)\ (?:it\ going|you|things)(?:\ doing)? | what's\ up | what\ (?:time|day)\ is\ it
        | are\ you\ (?:still\ )?there | see\ you | got\ it | i\ see(?!\ \w) | (?:sounds|looks)\ good
        | makes\ sense | that\ (?:helps|helped|works|worked) | no\ (?:problem|worries) | well\ done
        | (?:can|could)\ you\ help(?:\ me)? | take\ care(?!\ of) )\b (?:\ today)?\ ?\??""",
    re.IGNORECASE | re.VERBOSE,
)
_BACK_REFERENCE = re.compile(
    r"""\b(?: he|him|his|she|hers?|they|them|theirs?|its|those|these|the\ (?:same|former|latter)
        | it(?!(?:'s|\ is|\ was)?\ (?:take\ \w+|\w+\ (?:to|that))\b)
        | (?:that|this)(?=\W*$|\W*[,.?!]|'s|\ (?:one|about|in|for|again|is|was|mean|all|be|happen\w*|go)\b)
        | (?<!\bis\ )(?<!\bare\ )(?<!\bwas\ )there(?!'s|\ (?:is|are|was|were)\b)
        | ella|él|ihr|ihm|ihn|sie|lui|elle|она|он|её|ее|его )\b
        | [他她它]|[这那][个些件里]|それ|彼""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTINUES = re.compile(r"^\W*(?:(?:ok|okay|so|right)\W+)?(?:and|but|what about|how about)\b|呢\W*$", re.I)
_QUESTION = re.compile(
    r"[?？]|^\W*(?:why|how|who|what|where|when|which|did|do|does|is|was|am)\b|为什么|多说|详细|继续|然后|还有|もっと",
    re.IGNORECASE,
)
_PERSONAL = re.compile(
    r"(?<!how do )(?<!how can )\b(?:i|we|my|our|mine|us|owner"
    r"|mein(?:e[mnrs]?)?|mijn|ik|mi[oa]|mis?|mon|ma|meu|minha|ich|мо[йяеи]|я)\b"
    r"|(?<!tell )(?<!give )(?<!show )(?<!teach )(?<!write )\bme\b|(?<![帮给诉])我|私|(?<!\w)[내제나저]",
    re.IGNORECASE,
)
_OWN_SUBJECT = re.compile(r"\b(?:my|our|this)\b|^\W*(?:what|who)(?:'s| is| are| was) (?:an? )?\w+\W*$", re.I)
_COMPOUND = re.compile(r"\b(?i:my|our|the|an?|this|which|what) ([a-z]+) ([a-z]+)\b")
_PAST = re.compile(r"\b(?:did|was|were|had|used to|before|first|originally)\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][^\W_]+")
_PERSON = re.compile("s?h|[他她]", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:(my|our)|I|me|we)\b(?!['’])", re.IGNORECASE)
_DEMANDING = re.compile(
    r"""\b(?: why|analy[sz]e|compare|design|plan|debug|refactor|implement|prove|evaluate|review|strategy
        | trade-?offs?|pros\ and\ cons|step\ by\ step|in\ (?:depth|detail)|think|decide|should|architecture
        | migrat\w+|investigate )\b|分析|比较|设计|计划|为什么""",
    re.IGNORECASE | re.VERBOSE,
)

Weights = dict[str, float]


class Stance(Enum):
    """How much a message depends on the messages before it."""

    IDLE = "asks for nothing: thanks, a greeting"
    FOLLOW_UP = "means nothing without what came before"
    MAYBE_FOLLOW_UP = "a short question that may have left its subject out"
    SELF_CONTAINED = "names its own subject"


@dataclass(frozen=True)
class MessageAnalysis:
    gist: str
    weights: Weights
    """The message's terms, weighted by how much each says about the subject."""
    stance: Stance
    personal: bool
    """The message is about the speaker, so a memory is more likely to be relevant."""
    asks_for_plans: bool
    """The message asks about a schedule, and names no subject: "What do I have on tomorrow?"."""
    modifiers: dict[str, str]
    """For a term that ends a compound, the term before it: "package" for "manager"."""


def analyze(message: str) -> MessageAnalysis:
    text = extract_gist(marks.strip(message))
    said = _PLEASANTRY.sub(" ", text.replace("’", "'"))
    weights = weigh_terms(said)
    personal = is_personal(said)
    has_subject = any(weight > COMMON_WEIGHT and term not in _PLAN_TERMS for term, weight in weights.items())
    asks = _QUESTION.search(said) or _FOLLOW_UP_WORDS.intersection(terms.split_words(said))
    asks_for_plans = bool(asks) and not (has_subject or _BACK_REFERENCE.search(said))
    return MessageAnalysis(
        text,
        weights,
        _classify_stance(said, weights, personal),
        personal,
        asks_for_plans,
        _find_modifiers(said, weights),
    )


def is_foreign(text: str) -> bool:
    """Return whether the text seems to be in a language other than English."""
    words = terms.split_words(text)
    # The shortest English words are words of other languages too.
    english = sum(word in STOP_WORDS and len(word) > 2 and word != "was" for word in words)
    return sum(word in _FOREIGN for word in words) > english


def is_about_the_past(text: str) -> bool:
    return bool(_PAST.search(text))


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def is_small_talk(text: str) -> bool:
    return _SMALL_TALK.issuperset(terms.split_words(_PLEASANTRY.sub(" ", text.replace("’", "'"))))


def _find_modifiers(text: str, weights: Weights) -> dict[str, str]:
    pairs = (terms.analyze_text(" ".join(pair)) for pair in _COMPOUND.findall(text))
    return {
        pair[1]: pair[0]
        for pair in pairs
        if len(pair) == 2 and all(weights.get(t) == DISTINCTIVE_WEIGHT for t in pair)
    }


def extract_gist(message: str) -> str:
    """Put a message on one line. Of a long one, keep the start and end of what was typed and not pasted."""
    if len(message) > MAX_GIST_CHARS:
        ends = message if len(message) < 20 * MAX_GIST_CHARS else f"{message[:12_000]}\n{message[-12_000:]}"
        message = " ".join(sentences.list_typed(ends)) or ends
    text, half = " ".join(message.split()), MAX_GIST_CHARS // 2
    return text if len(text) <= MAX_GIST_CHARS else f"{text[:half]} … {text[-half:]}"


def weigh_terms(text: str) -> Weights:
    names = set(terms.split_words(" ".join(find_names(text))))
    weights: Weights = {}
    text = periods.remove_day_names(text)
    for word in terms.split_words(text if text.isascii() else _UNSPACED.sub(" ", text)):
        if word in _IGNORED_WORDS or not word[0].isalnum():
            continue
        for term in terms.analyze_word(word):
            weights[term] = max(weights.get(term, 0), _weigh_term(word, term, word in names))
    return weights


def _weigh_term(word: str, term: str, is_name: bool) -> float:
    if terms.is_unspaced(word):
        return PAIR_WEIGHT if len(term) > 1 or len(word) == 1 else CHARACTER_WEIGHT
    if term in terms.COMMON_TERMS or (word.isdigit() and len(word) < 5) or len(word) == 1:
        return COMMON_WEIGHT
    return NAME_WEIGHT if is_name else DISTINCTIVE_WEIGHT


def find_names(text: str, *, opening: bool = False) -> list[str]:
    """List the capitalised words. With `opening`, include those that start a sentence."""
    return [
        found[0]
        for found in _CAPITALISED.finditer(text)
        if found[0][0].isupper()
        and (opening or text[max(found.start() - 3, 0) : found.start()].rstrip(' "“')[-1:] not in ".!?:")
        and found[0].lower() not in _IGNORED_WORDS
        and not terms.COMMON_TERMS.issuperset(terms.analyze_text(found[0]))
    ]


def _classify_stance(text: str, weights: Weights, personal: bool) -> Stance:
    size = sum(weights.values())
    asks = bool(_QUESTION.search(text))
    if (
        size <= COMMON_WEIGHT
        and _FOLLOW_UP_WORDS.intersection(terms.split_words(text))
        and not _OWN_SUBJECT.search(text)
    ):
        return Stance.FOLLOW_UP
    if not weights:
        return Stance.FOLLOW_UP if asks else Stance.IDLE
    if _CONTINUES.search(text) and size <= 3:
        return Stance.FOLLOW_UP if NAME_WEIGHT not in weights.values() else Stance.MAYBE_FOLLOW_UP
    if pointer := _BACK_REFERENCE.search(text):
        # In "my laptop is slow, can you fix it", the pronoun refers to something in the same message.
        before = weigh_terms(text[: pointer.start()]).values()
        if NAME_WEIGHT not in before and sum(before) < (3 if _PERSON.match(pointer[0]) else 2):
            return Stance.FOLLOW_UP if size <= 5 else Stance.MAYBE_FOLLOW_UP
    short = (
        size <= (2.3 if personal else 1.3)
        and NAME_WEIGHT not in weights.values()
        and not re.search(r"\d", text)
    )
    return (
        Stance.MAYBE_FOLLOW_UP if asks and short and not _OWN_SUBJECT.search(text) else Stance.SELF_CONTAINED
    )


def rewrite_in_third_person(reading: MessageAnalysis) -> str:
    """Rewrite a short first-person question in the third person, like a memory. Otherwise return nothing."""
    if len(reading.gist) > 120 or not _QUESTION.search(reading.gist):
        return ""
    text, found = _FIRST_PERSON.subn(lambda word: "the owner's" if word[1] else "the owner", reading.gist)
    return text if found else ""


def estimate_effort(message: str, reading: MessageAnalysis, remembers: bool) -> Turn.Effort:
    """Estimate the reasoning effort from length, code, number of questions and words such as "analyse"."""
    if reading.stance == Stance.IDLE:
        return Turn.Effort.LOW
    demands = {word.lower() for word in _DEMANDING.findall(reading.gist)}
    points = min(len(demands), 2) + (len(message) > 200) + (len(message) > 1000) + ("```" in message)
    if points + (reading.gist.count("?") > 1) >= 2:
        return Turn.Effort.HIGH
    plain = not (points or remembers) and sum(reading.weights.values()) < 2
    return Turn.Effort.LOW if plain else Turn.Effort.MEDIUM
