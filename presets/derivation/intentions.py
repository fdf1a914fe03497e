"""Turns what the owner means to do into a goal's title, or declines when the grammar is in doubt."""

import re
from dataclasses import dataclass

from presets.derivation.lexicon import pattern, word_list
from presets.derivation.negation import is_negated
from presets.derivation.words import plain

LONGEST = 150
I_AM = r"\b(?:i am|i'm|im|we are|we're|i've been|i have been) (?:currently |now |also |still |finally )?"
I_WANT = r"\b(?:i|we)(?: really| also| just| mostly| mainly)?(?: want| need| would like|'d like|'d love| hope| plan)"
OPENINGS = [
    ("Help you {}", re.compile(r"\bhelps? (?:me|us) (?:to )?(?P<verb>\w+)", re.I)),
    ("Help you {}", re.compile(rf"(?:{I_WANT}|{I_AM}(?:trying|hoping|planning)) to (?P<verb>\w+)", re.I)),
    ("Help you {}", re.compile(rf"(?:{I_AM}|\bhelp (?:with )?|^)(?P<verb>\w+ing)\b", re.I)),
    ("Help with {}", re.compile(r"\bhelps? (?:me |us )?with (?=(?:my|our|a|an|the) )", re.I)),
    (
        "Keep track of {}",
        re.compile(r"\bi (?:keep|am always|'m always) (?:forgetting|losing track of) ", re.I),
    ),
    ("Keep track of {}", re.compile(r"\b(?:i (?:always |often )?(?:forget|lose track of)) (?!to )", re.I)),
    (
        "{}",
        re.compile(
            rf"(?:{I_WANT} (?:it|you|something|someone) to|\b(?:it|you) should|^) ?(?P<verb>\w+)", re.I
        ),
    ),
]
END = re.compile(
    r"[;:!?()]|\.(?:\s|$)|\s[-–—]\s|[—–]"
    r"|,?\s(?:but|so|because|since|though|although|while|which|please|without|if|unless|lol)\b"
    r"|(?:,|,? and|,? then)\s(?:i|i'm|im|i'd|i've|we|it|it's|you|they|need|want|would|could|keep|be|am|help"
    r"|don't|dont|not|no|mostly|just|also|tell|give|remind|the \w+ (?:is|are)|my \w+ (?:is|are))\b",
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
UNSAFE = re.compile(
    r"\b(?:you|your|yours|it|its|this|these|those|them|am|wasn't|mine (?:the|for)|(?-i:[A-Z]\w+ I))\b"
    r"|[^\w\s,'.+#&/%-]",
    re.I,
)


@dataclass(frozen=True)
class Intention:
    title: str
    verb: str


def intentions(text: str) -> list[Intention]:
    text = " ".join(text.replace("’", "'").split())
    found: list[Intention] = []
    taken: list[range] = []
    for frame, opening in OPENINGS:
        for match in opening.finditer(text):
            written = match.groupdict().get("verb") or ""
            verb = _base(written.lower())
            rest = END.split(text[match.end() :], maxsplit=1)[0].rstrip(" ,")
            if any(match.end() in span for span in taken) or is_negated(plain(text[: match.start()])):
                continue
            if written and verb not in word_list("agent_tasks" if frame == "{}" else "undertakings"):
                continue
            rest = _shortened(rest, gerund=verb != written.lower())
            if not _is_safe(rest) or (
                match.start() == 0 and written and pattern("has_verb").search(plain(rest))
            ):
                continue
            title = frame.format(f"{verb}{FIRST_PERSON.sub(_swap, rest)}".strip())
            found.append(Intention(title[0].upper() + title[1:], verb or frame.split()[0].lower()))
            taken.append(range(match.start(), match.end() + len(rest) + 1))
    return found


def _base(verb: str) -> str:
    if not verb.endswith("ing"):
        return verb
    guesses = (verb[:-3], f"{verb[:-3]}e", verb[:-4])
    return next((guess for guess in guesses if guess in word_list("undertakings")), verb)


def _shortened(rest: str, gerund: bool) -> str:
    """Stop before a second verb that would no longer agree, and before a comma that is not in a list."""
    if gerund:
        rest = re.split(r"(?:,|,? and|,? or) \w+ing\b", rest, maxsplit=1)[0]
    rest = re.split(
        r"(?:,|,? and) (?:keeps|helps|tells|gives|reminds|makes|asks|remembers|has|have)\b", rest
    )[0]
    is_list = re.fullmatch(r"[^,]+(?:, (?:[^\s,]+ ?){1,3})+,? (?:and|or) [^,]+", rest[: LONGEST + 1])
    return rest if is_list else rest.split(", ")[0]


def _is_safe(rest: str) -> bool:
    sentence = plain(rest)
    return (
        0 < len(rest.strip()) <= LONGEST
        and not UNSAFE.search(rest)
        and not pattern("private").search(sentence)
        and not pattern("unfinished").search(sentence)
    )


def _swap(match: re.Match[str]) -> str:
    return match[0] if match[0] == "US" else SWAPS[match[0].lower()]
