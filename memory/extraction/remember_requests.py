"""Finds "remember this" in a message, and what it is that should be remembered."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from memory.forgetting import marks
from memory.sessions import passage_splitting
from textlib import pacing, sentences

# "This" belongs to the request only where it stands alone, unlike in "Remember this Friday is free".
_ALONE = r"""(?=\ ?(?:[^\w\s'’]|$)
    | \ (?:i|my|we|our|that|please|for\ (?:me|later|next|the\ future|future)|about\ me)\b)"""
_BEFORE = re.compile(
    rf"""(?:^|[,;:—–]\ ?|\ -\ |\b(?:and|but|so)\ |^@\w+\ )
    (?:(?: please|pls|also|oh|and|ok|okay|hey|btw|just|now|always|do|bitte|por\ favor|per\ favore|пожалуйста
         | (?P<polite>(?:can|could|will|would)\ you) | i(?:\ want|\ need|(?:['’]d|\ would)\ like)\ you\ to
    ),?\ ){{0,4}}
    (?: (?: remember | memori[sz]e | (?:keep|bear)\ (?:th(?:is|at)\ )?in\ mind | for\ future\ reference
          | (?:do\ not|don['’]?t|never)\ forget(?!\ (?:the|an?|your)\ \w+\W*$)
          | (?:make|take)\ a\ note(?:\ of)? | note(?=\ this|\ for\ (?:later|the\ future))
          | (?:save|add|commit)\ (?:this\ )?to\ (?:your\ )?memory )
        (?!\ (?:when|how|what|where|who|why|if|whether|me|about|to(?!\ always|\ never)|that\ time)\b)
        (?:\ (?:this|it|the\ following){_ALONE})?
        (?:\ (?:that(?!\ (?:is|was|has|does|will|can|means|one['’]s|one\ is)(?:n['’]t)?\b)|to)\b(?!['’-]))?
        (?:\ (?:for\ (?:me|later|next\ time|the\ future|future\ \w+)|about\ me|please)\b)?
      | (?:recuerda|recuerde|acuérdate|no\ olvides|ten\ en\ cuenta|lembre-se|lembra-te|lembre|lembra)
        (?:\ de)?(?:\ que\b|\ (?:esto|eso|disso|disto|isso){_ALONE}|(?=:|\ (?:est[oae]|eso|isso)\b))
      | (?:souviens-toi|souvenez-vous|rappelle-toi|retiens|retenez|n['’]oublie[sz]?\ pas)
        (?:\ (?:que\b|qu['’]|(?:de\ )?(?:ceci|cela|ça))|(?=\ ?:))
      | (?:merke?\ dir|merken\ sie\ sich|denk\ daran|vergiss\ nicht)
        (?:\ bitte)?(?:,?\ dass\b|\ das{_ALONE}|(?=[:,]|\ das\b))
      | (?:ricorda(?:ti)?|non\ dimenticare)(?:\ che\b|\ questo{_ALONE}|(?=:|\ questo\b))
      | onthoud?(?:\ dat\b|\ dit{_ALONE}|(?=:|\ dit\b)) | (?:kom\ ihåg|husk)(?:\ att?\b|(?=:))
      | (?:zapamiętaj|pamiętaj)(?:,?\ że\b|\ to{_ALONE}|(?=:|,?\ to\b))
      | (?:ingat(?:lah)?\ bahwa|hãy\ nhớ(?:\ rằng)?|unutma(?:\ ki)?)\b
      | (?:запомни(?:те)?|запам['’ʼ]ятай(?:те)?)\b(?:,?\ (?:что|що)\b|\ (?:это|це){_ALONE})?
      | (?:请|請)?(?:你|帮我|幫我)?(?:记住|記住)(?![了吗嗎])(?:(?:这个|這個|这一点){_ALONE})?
      | تذكر\ أن | תזכור\ ש | याद\ (?:रखो|रखना|रखें)(?:\ कि)?
    )(?!(?<=[a-z])[a-z])""",
    re.VERBOSE | re.IGNORECASE,
)
# Languages that put the verb last.
_AFTER = re.compile(
    r"(?:これを|それを|ことを|と|を)?(?:覚えて(?:おいて|いて)?|忘れないで)(?:ください|下さい|ね)?(?=[。！!：:、]|$)"
    r"|(?:이것을 |이거 |것을 |걸 )?기억해(?: ?(?:줘|주세요|둬))?(?=[.!:,]|$)"
)
_COLONS = (":", "：")
# "Thanks" or "Juno" before a request is not the thing to remember.
COURTESY_BYTES = 8
GREETING_BYTES = 16
OPENING_CHARS = 4000
SHORT_CHARS = 200
SHORT_SENTENCES = 3
# A sentence that says more about the last one, or corrects it.
_GOES_ON = re.compile(
    r"""(?:and\ )?(?:he|she|they|it|his|her|their|its)\b
    | (?:\w+\W+){0,2}(?:i\ meant?|no\W+wait|wait\W+no|correction|make\ that)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_EDGES = " \t\n,;:：，、—–"


class _Request(NamedTuple):
    before: str
    after: str
    announced: bool
    """With a colon, which may lead to several sentences."""


@dataclass
class Reading:
    asked: list[str] = field(default_factory=list)
    """What is to be remembered."""
    rest: list[str] = field(default_factory=list)
    """The message's other sentences."""
    points_back: bool = False
    """It says "remember that", and nothing in it is the "that"."""


def read(message: str, *, with_rest: bool = True) -> Reading:
    """Further into a long message, the words may be those of a page or a letter that was pasted."""
    message = passage_splitting.without_injected(message)
    if _is_short(message) or _opens_with_request(message):
        return _read_requests(message)
    return Reading(rest=sentences.typed(message) if with_rest else [])


def read_again(message: str) -> Reading:
    """For a message that was found to hold requests. Some of its words may have been hidden since."""
    *before_marks, last = marks.ANY.sub("\0", passage_splitting.without_injected(message)).split("\0")
    return _read_requests("\n".join([*map(_drop_unfinished, before_marks), last]).strip())


def _drop_unfinished(text: str) -> str:
    """Left standing, the start of "Remember that [hidden]" would ask for other words."""
    spans = sentences.spans(text)
    if not spans:
        return text
    start, end = spans[-1]
    is_finished = sentences.has_end_mark(text[start:end]) or "\n" in text[end:]
    return text if is_finished else text[:start]


def _is_short(message: str) -> bool:
    return len(message) <= SHORT_CHARS and len(sentences.spans(message)) <= SHORT_SENTENCES


def _opens_with_request(message: str) -> bool:
    """At most a greeting comes before it."""
    opening = sentences.typed(message[:OPENING_CHARS])
    for sentence in (opening if len(opening) > 2 else sentences.typed(message))[:2]:
        request = _request_in(sentence)
        if request and len(message.partition(sentence)[0].encode()) <= GREETING_BYTES:
            return not request.before or bool(_AFTER.search(sentence))
    return False


def _read_requests(message: str) -> Reading:
    reading = Reading()
    going_on: Callable[[str], object] | None = None
    for sentence in sentences.typed(message):
        pacing.pause()
        request = _request_in(sentence)
        if request is None:
            if going_on and going_on(sentence) and not sentences.is_question(sentence):
                reading.asked[-1] += f" {sentence}"
            else:
                reading.rest.append(sentence)
                going_on = None
        elif sentence.endswith(_COLONS) or not (request.before or request.after or reading.rest):
            # Everything after it is meant, pasted or not.
            following = message.partition(sentence)[2].strip()
            reading.asked += filter(None, [": ".join(filter(None, [request.after, following]))])
            reading.points_back = not reading.asked
            break
        elif request.after:
            reading.rest += filter(None, [request.before])
            reading.asked.append(request.after)
            going_on = bool if request.announced else _GOES_ON.match
        elif request.before:
            reading.asked.append(request.before)
        else:
            reading.asked += filter(None, [" ".join(statements(reading.rest))])
            reading.rest = []
    return reading


def statements(said: list[str]) -> list[str]:
    return [sentence for sentence in said if not sentences.is_question(sentence)]


def _request_in(sentence: str) -> _Request | None:
    found = _BEFORE.search(sentence) or _AFTER.search(sentence)
    if not found:
        return None
    before, after = sentence[: found.start()], sentence[found.end() :]
    if sentences.is_question(sentence):
        # "Can you remember that I…?" is a request. "Remember that film?" and "Can you remember me?" are not.
        names_it = re.search(r"\b(?:that|this|mind)\b", found[0], re.IGNORECASE)
        if not (found.groupdict().get("polite") and names_it):
            return None
        after = after.rstrip("?")
    return _Request(
        before.strip(_EDGES) if len(before.encode()) > COURTESY_BYTES else "",
        after.strip(_EDGES) if re.search(r"\w", after) else "",
        after.lstrip().startswith(_COLONS),
    )
