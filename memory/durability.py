"""Tells lasting facts from everything else that people type, in English and with no language model.

A sentence is cut into clauses. A clause is kept when it has the shape of a standing fact, and nothing in it
marks a question, a supposition, a to-do or a passing state.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import yaml

from memory import sentences

LONGEST_SENTENCE = 600
_CONTRACTIONS = [
    (re.compile(short), long)
    for short, long in {
        r"\bcan'?t\b|\bcannot\b": "can not",
        r"\bwon't\b": "will not",
        r"\b(do|does|did|is|are|was|have|has|would|should|could)n'?t\b": r"\1 not",
        r"\bi'?m\b": "i am",
        r"\bive\b": "i have",
        r"\blet'?s\b": "let us",
        r"'re\b": " are",
        r"'ve\b": " have",
        r"'ll\b": " will",
        r"'d\b": " would",
        r"\b(he|she|it|that|there|what|who|how|where|name|birthday)'s\b": r"\1 is",
        r"'s(?= (?:an?|my|our|called|allergic|from)\b)": " is",
        r"\b(ha(?:ve|s)) got\b(?! to)": r"\1",
    }.items()
]
_JOINT = r"(?:[,;:]|\ [-—–]+|[—–])\ ?(?:(?:and|but|so|because)\ )?|\ (?:and|but|so|because|since)\ "
_NEW_CLAUSE = r"(?:im?|we|my|our|you|he|she|they|its?|that|there|<question>|<command>|let|don|always|never)\b"
_NAME = r"[\w'.&/+\#-]+,?\ "
_ADVERBS = r"(?:<adverb>\ ){0,3}+"


@cache
def _words() -> dict[str, str]:
    lists = yaml.safe_load((Path(__file__).parent / "data" / "durability.yaml").read_text(encoding="utf-8"))
    return {name: "|".join(text.split(", ")).replace(" ", r"\ ") for name, text in lists.items()}


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compile `source`, in which `<name>` is any entry of that list in the data file."""
    whole = re.sub(r"(?<!\?P)<(\w+)>", lambda name: f"(?:{_words()[name[1]]})", source)
    return re.compile(whole, re.VERBOSE | re.IGNORECASE)


def _starts(source: str, text: str) -> bool:
    return bool(_pattern(rf"(?:{source})(?!\w)").match(text))


def _has(source: str, text: str) -> bool:
    return bool(_pattern(rf"\b(?:{source})(?!\w)").search(text))


def _plain(text: str) -> str:
    text = " ".join(text.lower().replace("’", "'").replace("*", "").split()).rstrip(".!… ")
    for short, long in _CONTRACTIONS:
        text = short.sub(long, text)
    return text


def leans_on_the_last(sentence: str) -> bool:
    """Whether its subject is someone or something that only the sentence before it names."""
    return _starts(r"(?:and\ )?(?:he|she|they|it|his|her|their|its)", _plain(sentence))


def adds_to_the_last(sentence: str) -> bool:
    return leans_on_the_last(sentence) or _correction_in(sentence) is not None


def _correction_in(sentence: str) -> str | None:
    """What follows "Sorry, I meant" or the like."""
    found = _pattern(r"(?:<filler>\W+){0,2}<correcting>\b\W*").match(sentence)
    return sentence[found.end() :] if found else None


def lasting(said: Sequence[str]) -> list[str]:
    """The lasting facts among one message's sentences, in the speaker's words. Each stands alone."""
    facts: list[str] = []
    follows_a_fact = False
    for sentence in itertools.chain.from_iterable(map(_in_breaths, said)):
        if _starts(r"suppose|imagine|pretend|let\ us\ (?:say|pretend)|role-?play|act\ as", _plain(sentence)):
            break
        if len(sentence) > LONGEST_SENTENCE:
            follows_a_fact = False
        elif follows_a_fact and (correction := _correction_in(sentence)) is not None:
            # "I meant three" says nothing alone, so it stays beside what it corrects.
            facts[-1:] = list(_lasting_clauses(correction)) or [_joined(facts[-1], sentence)]
        elif not leans_on_the_last(sentence):
            found = list(_lasting_clauses(sentence))
            facts += found
            follows_a_fact = bool(found)
        elif follows_a_fact and _goes_on(sentence):
            facts[-1] = _joined(facts[-1], sentence)
        else:
            follows_a_fact = False
    return facts


def _in_breaths(sentence: str) -> list[str]:
    """Someone who types with no full stops has their clauses read as sentences."""
    if len(sentence) <= LONGEST_SENTENCE:
        return [sentence]
    return [part for part in _pattern(rf"(?:{_JOINT})(?={_NEW_CLAUSE})").split(sentence) if part.strip()]


def _joined(fact: str, sentence: str) -> str:
    return f"{fact}{'' if fact[-1] in '.!' else '.'} {sentence}"


def _goes_on(sentence: str) -> bool:
    """Whether it is a fact, given that "she" or "it" has just been named."""
    # The "it" of "It's easy to get lost" names nothing.
    if _starts(r"it\ is\ <adverb>?\ ?(?:easy|hard|nice|good|important|fun|time)\ to", _plain(sentence)):
        return False
    named = _pattern(r"^(?:and\ )?(?:(?:he|she|they|it)\b|(his|her|their|its)\b)").sub(
        lambda found: "my" if found[1] else "my friend", _plain(sentence)
    )
    return not sentences.is_question(sentence) and _is_lasting(named)


def _lasting_clauses(sentence: str) -> Iterator[str]:
    plain = _plain(_without_filler(sentence))
    if _starts("<supposing>", plain) and not _has("always|never", plain):
        return
    # "I run the build and it hangs" tells how a fault shows, and is no habit.
    if _has(r"^i\ .*\ (?:and|but)\ (?:then\ )?it\ (?:just\ )?<failing>", plain):
        return
    clauses = list(_clauses(sentence))
    if sentences.is_question(sentence):
        # The question is the clause that opens as one, with all after it; else it is the last.
        asking = (n for n, clause in enumerate(clauses) if _starts("<question>", _plain(clause)))
        clauses = clauses[: next(asking, -1)]
    elif len(clauses) > 1 and _is_lasting(clauses[0]) and all(map(_goes_on, clauses[1:])):
        yield _without_filler(sentence)
        return
    for clause in clauses:
        # "I have a son who is ill today" still tells of the son.
        head = _pattern(r",?\ (?:who|which)\ |,\ (?=\w+ing\b)").split(clause)[0]
        yield from itertools.islice(filter(_is_lasting, (clause, head)), 1)


def _without_filler(text: str) -> str:
    return _pattern(r"^(?:<filler>(?![\w'’-])[\s,:!—–-]*)+").sub("", text.strip())


def _clauses(sentence: str) -> Iterator[str]:
    start = 0
    for joint in _pattern(rf"(?:{_JOINT})(?={_NEW_CLAUSE})").finditer(sentence):
        clause = _without_filler(sentence[start : joint.start()])
        # "When I fly, I…" and "Tom, my partner, …" go on after their commas, and so does "my wife and I".
        unfinished = _starts("<lead_in>", clause) and "," not in clause and joint[0].strip() == ","
        if clause and not unfinished and (len(clause.split()) > 2 or _starts("i|we|im", clause)):
            yield clause
            start = joint.end()
    if last := _without_filler(sentence[start:]):
        yield last


def _is_lasting(clause: str) -> bool:
    plain = _plain(clause)
    if _has(r"<passing_time>|just\ kidding|jk", plain):
        return False
    lead_in = _pattern(r"<lead_in>\b(?:[^,]{2,40}?\ (?=(?:i|we)\ )|[^,]{0,80},\ )").match(plain)
    main = plain[lead_in.end() :] if lead_in else plain
    if _is_standing_order(plain) or _is_standing_order(main):
        return True
    if _starts("been", main):
        return _is_had_for_long(main, clause)
    if _starts("<question>|<supposing>", main) or _has("<unsure>|<to_do>", main):
        return False
    if speaker := _pattern(rf"(?:i|we|(?:my\ )?(?:{_NAME}){{1,2}}and\ i)\ {_ADVERBS}").match(main):
        return _about_the_speaker(main[speaker.end() :], clause)
    return _about_a_relative(main) or _about_another(main, clause)


def _is_standing_order(text: str) -> bool:
    asking = r"""please | (?:you|we|i)\ (?:should|must)
        | (?:i\ (?:want|need|would\ like)\ you|remember|be\ sure)\ to"""
    # "Never seen that" and "Always happy to help" have only dropped their subject.
    no_order = r"(?:\w+\ )?(?:it|that|this)$|(?:\w+ed|been|seen|heard|thought|knew|<passing_state>|nice)\b"
    return _starts(
        rf"""(?:(?:{asking})\ )?<standing_order>,?\ (?!{no_order})\S+ | i\ (?:always|never)\ want
        | (?:please\ )?do\ not\ (?!<passing_verb>).*\ (?:ever|any\ ?more|<everywhere>)$
        | (?:please\ )?(?:use|avoid)\ .*\ <everywhere>$
        | i\ (?:want|would\ like)\ (?:your\ |all\ )?(?:\w+\ ){{0,2}}(?:answers|replies|responses)\ \w+
        | (?!<unnamed>\ |the\ |this\ |my\ )(?:\w+\ ){{0,2}}\w+s\ should\ (?:always|never|be\ \w+\ \w+)""",
        text,
    )


def _points_elsewhere(predicate: str) -> bool:
    """Whether its object is something in the conversation, as in "I like that one"."""
    return _starts(
        r"""\w+\ (?:(?:to|with|on|in)\ )?
        (?: it(?!\ when)|this|that|these|those|them|him|her$|you|your|there|here$|what|how|where|option|both$
          | the\ (?:first|second|third|last|other|new|same|way|sound|look
                    |idea|approach|answer|result|error))""",
        predicate,
    )


def _about_the_speaker(predicate: str, clause: str) -> bool:
    if being := _pattern(rf"(?:am|are)\ {_ADVERBS}").match(predicate):
        return _is_lasting_state(predicate[being.end() :], clause)
    if having := _pattern(rf"have\ {_ADVERBS}").match(predicate):
        return _is_had_for_long(predicate[having.end() :], clause)
    settled = r"<life_event>|can\ not\ <unable>|would\ (?:rather|prefer)|(?:would|will)\ never|must\ avoid"
    if _starts(settled, predicate):
        return " " in predicate and not _points_elsewhere(re.sub("^(can not|would|will) ", "", predicate))
    if _starts("get", predicate) and _has(
        r"<recurring>|\d\S*\ \w+\ (?:a|per)\ (?:day|week|month)", predicate
    ):
        return not _has("<passing_thing>", predicate)
    if _starts("<passing_verb>", predicate) or _points_elsewhere(predicate):
        return False
    return " " in predicate or _starts("<habit>", predicate)


def _is_lasting_state(state: str, clause: str) -> bool:
    if _starts(r"(?:an?|the)\ (?:\w+\ )?(?:mess|wreck|one|<passing_thing>)$|a\ (?:bit|little|tad)", state):
        return False
    # A capital marks a name or a nationality.
    named = bool(re.search(r"(?i:\bam|['’]m|\bim|\bare|['’]re) (?:on |using )?[A-Z][a-z]", clause))
    return _starts("<lasting_state>|<lasting_activity>", state) or (
        named and not _starts("<passing_state>", state)
    )


def _is_had_for_long(what: str, clause: str) -> bool:
    if _has(r"for\ (?:\S+\ ){0,3}(?:years?|months|decades?)|since\ (?:.{0,30}\d{4}|childhood|i\ was)", what):
        return True
    if _starts(r"<life_event>|been\ (?:<lasting_activity>|diagnosed)", what):
        return True
    if _starts(r"\w+ed|been|done|seen|had|made|sent|written|run|gone|found|lost|put|set|read|taken", what):
        return _has("always", clause)
    if _has(r"failing|broken|flaky|(?:files?|tabs?|windows?|prs?)\ open", what):
        return False
    passing = r"it|this|that|these|those|them|the|some|time|nothing|enough|(?:\S+\ ){0,3}<passing_thing>"
    return _has("<recurring>", what) or not _starts(passing, what)


def _about_a_relative(text: str) -> bool:
    """Of someone close to the speaker, almost any verb in the simple present tells a standing fact."""
    who = rf"(?:my|our)\ (?:\w+\ )?<relative>,?\ (?:\w+,?\ )??{_ADVERBS}"
    does = r"(?!<reporting>\b)\w+[^\Wsu]s\ (?!(?:is|are|was|were|it|this|that|you)\b)\w+"
    return _starts(rf"{who}(?:was\ an?\ (?!bit|little)\w+|{does})", text)


def _about_another(text: str, clause: str) -> bool:
    """A fact about the speaker's people and things, about someone named, or about the domain."""
    if _starts(r"<unnamed>|this(?!\ <standing_thing>|\ app|\ service)|<command>", text):
        return False
    verb = r"is|are|has|have|can\ not|must|<life_event>|<standing_verb>(?:e?s)?"
    found = _pattern(rf"(?P<subject>(?:{_NAME}){{1,7}}?){_ADVERBS}(?P<verb>{verb})\b\ ?{_ADVERBS}").match(
        text
    )
    if not found or found["subject"].strip() in ("my", "our", "the", "a"):
        return False
    subject, rest = found["subject"], text[found.end() :]
    if _has(r"<passing_thing>\ $|i|we|you|it|me|to|that|if|when|why|how|what", subject):
        return False
    close = _has("my|our|<relative>", subject)
    if found["verb"] in ("is", "are"):
        if not rest or _starts(r"<passing_state>(?!\ (?:at|with)\b)", rest):
            return _has("favou?rite|name", subject)
        if _starts(r"\w{2,}ing(?<!thing)(?<!spring)(?<!morning)(?<!evening)", rest):
            return _starts("<lasting_activity>", rest) or _has("favou?rite|name|hobby|job", subject)
        # A capital at the start of a sentence says little, so a name needs a role to go with it.
        person = bool(re.match(r"(?!The |A |An )(?:[A-Z][\w.]+ ){1,3}is (?:an?|the) \w+ \w", clause))
        return close or person or _has(r"<standing_thing>\ $", subject) or _starts("<standing_role>", rest)
    if found["verb"] in ("has", "have"):
        return (close or _has("<standing_thing>", subject)) and _is_had_for_long(rest, clause)
    if found["verb"] == "can not":
        return _starts("<unable>", rest)
    # With a bare verb and no determiner, this is an order that happens to hold a verb: "just use Redis".
    agrees = close or found["verb"].endswith("s") or subject.endswith("s ") or _has("does", found[0])
    told = agrees or _starts("must|<life_event>", found["verb"])
    return told and bool(rest or close) and not _points_elsewhere(f"does {rest}")
