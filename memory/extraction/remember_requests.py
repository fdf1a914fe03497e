"""Find requests such as "remember this" in a message, and the text that they ask to remember."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from memory.forgetting import marks
from memory.sessions import passage_splitting
from textlib import pacing, sentences

# "This" belongs to the request only where no noun follows, unlike in "Remember this Friday is free".
_ALONE = r"""(?=\ ?(?:[^\w\s'’]|$)
    | \ (?:i|my|we|our|that|please|for\ (?:me|later|next|the\ future|future)|about\ me)\b)"""
_REQUEST_BEFORE_TEXT = re.compile(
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
_REQUEST_AFTER_TEXT = re.compile(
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
# Matches a sentence that adds to the previous one, or corrects it.
_CONTINUATION = re.compile(
    r"""(?:and\ )?(?:he|she|they|it|his|her|their|its)\b
    | (?:\w+\W+){0,2}(?:i\ meant?|no\W+wait|wait\W+no|correction|make\ that)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_EDGE_PUNCTUATION = " \t\n,;:：，、—–"


class _Request(NamedTuple):
    before: str
    after: str
    has_colon: bool
    """The request ends in a colon, which may introduce several sentences."""


@dataclass
class ParsedMessage:
    asked: list[str] = field(default_factory=list)
    """The texts to remember."""
    rest: list[str] = field(default_factory=list)
    """The message's other sentences."""
    points_back: bool = False
    """The message says "remember that" about an earlier message."""


def parse(message: str, *, with_rest: bool = True) -> ParsedMessage:
    """Find a message's requests. A long message must open with one, since later text may be pasted."""
    message = passage_splitting.remove_injected(message)
    if _is_short(message) or _opens_with_request(message):
        return _parse_requests(message)
    return ParsedMessage(rest=sentences.list_typed(message) if with_rest else [])


def parse_again(message: str) -> ParsedMessage:
    """Parse a message that is known to hold requests. Some of its words may have been hidden since."""
    *before_marks, last = marks.ANY.sub("\0", passage_splitting.remove_injected(message)).split("\0")
    return _parse_requests("\n".join([*map(_drop_unfinished, before_marks), last]).strip())


def _drop_unfinished(text: str) -> str:
    """Drop an unfinished last sentence, or "Remember that [hidden]" would apply to other words."""
    spans = sentences.find_spans(text)
    if not spans:
        return text
    start, end = spans[-1]
    rest = text[end:]
    is_finished = not rest.strip() and (sentences.has_end_mark(text[start:end]) or "\n" in rest)
    return text if is_finished else text[:start]


def _is_short(message: str) -> bool:
    return len(message) <= SHORT_CHARS and len(sentences.find_spans(message)) <= SHORT_SENTENCES


def _opens_with_request(message: str) -> bool:
    """Return whether the message starts with a request, after a greeting at most."""
    opening = sentences.list_typed(message[:OPENING_CHARS])
    for sentence in (opening if len(opening) > 2 else sentences.list_typed(message))[:2]:
        request = _find_request(sentence)
        if request and len(message.partition(sentence)[0].encode()) <= GREETING_BYTES:
            return not request.before or bool(_REQUEST_AFTER_TEXT.search(sentence))
    return False


def _parse_requests(message: str) -> ParsedMessage:
    parsed = ParsedMessage()
    is_continuation: Callable[[str], object] | None = None
    for sentence in sentences.list_typed(message):
        pacing.pause()
        request = _find_request(sentence)
        if request is None:
            if is_continuation and is_continuation(sentence) and not sentences.is_question(sentence):
                parsed.asked[-1] += f" {sentence}"
            else:
                parsed.rest.append(sentence)
                is_continuation = None
        elif sentence.endswith(_COLONS) or not (request.before or request.after or parsed.rest):
            # The request covers everything after it, pasted or not.
            following = message.partition(sentence)[2].strip()
            if request.after or following:
                parsed.asked.append(": ".join(filter(None, [request.after, following])))
            parsed.points_back = not parsed.asked
            break
        elif request.after:
            if request.before:
                parsed.rest.append(request.before)
            parsed.asked.append(request.after)
            is_continuation = bool if request.has_colon else _CONTINUATION.match
        elif request.before:
            parsed.asked.append(request.before)
        else:
            if earlier := drop_questions(parsed.rest):
                parsed.asked.append(" ".join(earlier))
            parsed.rest = []
    return parsed


def drop_questions(said: list[str]) -> list[str]:
    return [sentence for sentence in said if not sentences.is_question(sentence)]


def _find_request(sentence: str) -> _Request | None:
    found = _REQUEST_BEFORE_TEXT.search(sentence) or _REQUEST_AFTER_TEXT.search(sentence)
    if not found:
        return None
    before, after = sentence[: found.start()], sentence[found.end() :]
    if sentences.is_question(sentence):
        # "Can you remember that I…?" is a request. "Remember that film?" and "Can you remember me?" are not.
        has_object = re.search(r"\b(?:that|this|mind)\b", found[0], re.IGNORECASE)
        if not (found.groupdict().get("polite") and has_object):
            return None
        after = after.rstrip("?")
    return _Request(
        before.strip(_EDGE_PUNCTUATION) if len(before.encode()) > COURTESY_BYTES else "",
        after.strip(_EDGE_PUNCTUATION) if re.search(r"\w", after) else "",
        after.lstrip().startswith(_COLONS),
    )
