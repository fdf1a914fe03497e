"""Detect a user's requests to keep something off the record, to take it back, or to forget it.

Where it is unclear what a "that" covers, more is hidden: the user can repeat a fact, but cannot undo a leak.
"""

import re
from dataclasses import dataclass, field

from memory.sessions import passages
from memory.sessions.passages import Span
from textlib import pacing, sentences
from textlib.spans import replace_spans

MAX_FILLER_CHARS = 100

_OPENING = r"""(?:^|[,;:(—–]\ ?|\ -\ |\b(?:and|but|so|please|pls)\ )
    (?:(?: please|pls|oh|ok|okay|actually|wait|sorry|just|also|hey|btw|plz|you\ can
      | (?:can|could|will|would)\ (?:you|u)
    ),?\ ){0,4}"""
_DO_NOT = r"""(?: do\ not|don['’]?t(?:\ ever)?|never|no\ need\ to|you\ (?:should|must|need)(?:n['’]t|\ not)
    | (?:can|could|will|would)\ you\ (?:please\ )?not
    | i(?:['’]d|\ would)\ (?:rather|prefer)\ (?:that\ )?you\ (?:didn['’]t|not|don['’]t)
    | i\ (?:do\ not|don['’]?t)\ want\ you\ to )"""
_THAT = r"""(?:(?:any|all)\ of\ )?(?: (?:th(?:is|at)|the\ (?:last|next|previous))(?:\ last|\ next)?
      \ (?:part|bit|message|info|information|detail|thing|conversation|chat|session)
    | this|that|it|the\ following|the\ above|anything(?:\ i\ (?:said|say))?
    | (?:what|everything)\ i(?:\ just|['’]m\ about\ to)?
      \ (?:said|told\ you|wrote|say|tell\ you)(?:\ next)? )"""
# "Don't store this in a cookie" is an instruction for a task, so only these words may follow a request.
_REQUEST_END = r"""(?:\ (?: down|anywhere|please|pls|though|ok|okay|either|thanks
      | about\ \w+(?:\ \w+)? | for\ later
      | (?:in|to|from|of)\ (?:your\ |long-term\ )?(?:memory|memories|notes)
      | (?:in|from|of)\ th(?:is|e)\ (?:conversation|chat|session) )){0,3}
    (?=\ ?(?:[^\w\s'’]|$)|\ (?:but|because|and|i)\b)"""
_WITHHOLDS = re.compile(
    rf"""{_OPENING}(?:
        {_DO_NOT}\ (?:\w+\ or\ )?(?:remember|memori[sz]e|save|store|record|keep|retain|note)
          \ (?:{_THAT}{_REQUEST_END}|(?:that|the\ fact\ that)(?=\ (?:i|my|we|our)\b))
      | {_DO_NOT}\ (?:write|put|add)\ {_THAT}\ (?:down|(?:in|to)\ (?:your\ )?memory)\b
      | (?:please\ {_DO_NOT}|do\ not)\ (?:remember|memori[sz]e)\b
      | forget\ (?:(?:that\ )?i\ (?:ever\ |just\ |even\ )?(?:said|told|mentioned|wrote)\b
                  |(?<!and\ forget\ )(?!it\b)(?:about\ )?{_THAT}{_REQUEST_END})
      | (?:delete|erase|remove|strike|keep|leave)\ {_THAT}
          \ (?:from|out\ of)\ (?:your\ \w+|the\ record|memory(?!\ \w))
      | pretend\ (?:that\ )?i\ (?:never|didn['’]?t)\ (?:said|say|told|tell|mention)
      | i\ (?:do\ not|don['’]?t)\ want\ {_THAT}\ (?:to\ be\ )?(?:remembered
      | saved|stored|recorded){_REQUEST_END}
      | (?:keep\ {_THAT}|{_THAT}(?:\ is|['’]s|\ was|\ stays))\ (?:just\ |strictly\ |all\ )?
          (?:off[\ -]the[\ -]record|between\ (?:us|you\ and\ me)|not\ for\ your\ memory)
      | (?P<label>(?:strictly\ |just\ )?(?:off[\ -]the[\ -]record|between\ (?:us|you\ and\ me)(?=\ ?[,:])))
      | no\ (?:lo\ )?(?:recuerdes|guardes)(?:\ est?o)?(?!\ \w) | olvida\ (?:eso|lo\ que\ (?:te\ )?dije)
      | não\ (?:guarde|salve|lembre)\ d?is[st]o | ne\ (?:retiens|mémorise)\ pas\ (?:ça|cela|ceci)
      | (?:merke?\ dir|speichere?)\ das\ (?:bitte\ )?nicht | vergiss\ das(?!\ \w)
      | не\ (?:запоминай|сохраняй\ это)
    ) | (?:不要|别|別)(?:记住|記住) | 覚えないで | 記憶しないで | 기억하지\ ?마""",
    re.VERBOSE | re.IGNORECASE,
)
_WHOLE_SESSION = re.compile(r"\bth(?:is|e) (?:conversation|chat|session)\b", re.IGNORECASE)
_WHAT_FOLLOWS = re.compile(r"\b(?:next|following|about to)\b", re.IGNORECASE)
_BACK_ON_THE_RECORD = re.compile(
    r"(?:(?:but|and|ok|okay|do|please|you can),? ){0,3}(?:remember|keep in mind|(?:back )?on the record)\b",
    re.IGNORECASE,
)
_RETRACTS = re.compile(
    r"""(?:^|[,;(—–…]\ ?|\ -\ |\.{3}\ ?|\ (?=jk\b))
    (?:(?:ha(?:ha)*|lol|no(?!\ kidding|\ joking)|nah|ok|oh|actually|wait|sorry),?\ ){0,3}
    (?: (?:i(?:['’]?m|\ am|\ was)\ )?(?:just\ |only\ )?(?:kidding|joking) | j/?k | (?:scratch|strike)\ that
      | i\ take\ (?:that|it)\ back | that\ was\ a\ (?:joke|lie) | i\ lied )
    (?:\ lol|\ haha|\ of\ course)?(?:\ ?[^\w\s?]+\ ?|$|\ (?=(?:i|we|my|our|it)\b))""",
    re.VERBOSE | re.IGNORECASE,
)
# Filler before a request, such as "Oops" or "Thanks, Juno", is not the text to hide.
_FILLER = re.compile(
    r"\W*(?:(?:oops|oh|ok|okay|hm+|um+|ha(?:ha)*|lol|wait|sorry|actually|no|yes|yeah|ugh|hey|hi|please|thanks"
    r"|thank you|on second thoughts?|never ?mind|by the way|one more thing|you know what)\b\W*){0,6}",
    re.IGNORECASE,
)


# "Forget the tests" and "forget about my last question" are about the task, and do not match.
_FORGET = re.compile(
    r"""(?:(?: please|pls|oh|ok|okay|actually|wait|sorry|just|also|hey|hi|btw|and|now
             | plz | (?:can|could|will|would)\ (?:you|u)
             | i(?:\ want|\ need|(?:['’]d|\ would)\ like)\ you\ to|bitte|por\ favor ),?\ ){0,4}
    (?: (?:forget|(?:do\ not|don['’]?t|stop)\ remember(?:ing)?)
        (?: \ (?:about\ )?(?:everything|anything|all|what|whatever)\ (?:that\ )?
              (?:(?:i|you|we)(?:['’]ve|\ have)?(?:\ just|\ ever)?\ (?:said|told\ you|mentioned|know)\ )?about
          | \ (?:that\ )?i\ (?:ever\ |just\ |even\ )?(?:said|told\ you|mentioned)(?:\ that|\ about)?
          | \ (?:the\ fact\ )?that
          | (?:\ about)?(?=\ (?:my|our)\ (?!last|previous|earlier|prior|first|question|request|instruction))
          | (?=\ (?:i|im|we|where\ i)\b) )
      | (?:delete|erase|remove)\ (?:the|your)\ memor(?:y|ies)\ (?:that|of|about)
      | vergiss(?:\ bitte)?,?\ dass | olvida(?:te\ de)?\ que | oublie[sz]?\ que? | esque[cç][ea]\ que
      | dimentica\ che | vergeet\ dat | забудь(?:те)?,?\ что
    )[\ '’](?P<what>.+)
    | 请?(?:忘记|忘掉)(?P<chinese>我.+)""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_SUBJECT = re.compile(
    r"(?:that|this|it|anything|so|one|part|bit|last)\b[\w ]{0,20}(?:\W|$)|\W", re.IGNORECASE
)


@dataclass
class Screening:
    """What one user message asks to have hidden."""

    text: str
    """The message without `spans`."""
    spans: list[Span] = field(default_factory=list)
    """The parts of the message to hide."""
    withholds: bool = False
    withholds_the_last: bool = False
    withholds_the_next: bool = False
    withholds_the_session: bool = False
    retracts_the_last: bool = False
    to_forget: list[str] = field(default_factory=list)
    """The subject of a "forget that ..." request at the start of the message."""


def screen(message: str) -> Screening:
    result = Screening(message)
    for find in (_find_forgotten, _find_withheld, _find_retracted):
        # Blank the spans found so far instead of cutting them, so that offsets stay valid.
        blanks = [(start, end, "\n" * (end - start)) for start, end in result.spans]
        find(replace_spans(message, blanks), result)
        result.spans = passages.join_spans(result.spans)
    result.text = replace_spans(message, [(start, end, "") for start, end in result.spans])
    return result


def _find_forgotten(message: str, result: Screening) -> None:
    for start, sentence in sentences.locate_prose(message):
        pacing.pause()
        found = _FORGET.match(sentence)
        what = (found["what"] or found["chinese"]) if found else ""
        if what and not _NO_SUBJECT.match(what):
            result.to_forget = [re.split(r"[,;—] ?| - ", what)[0]]
            result.withholds = True
            result.spans.append((start, start + len(sentence)))
        if not _is_filler(sentence):
            return


def _find_withheld(message: str, result: Screening) -> None:
    withholds, hidden_from = False, None
    for start, sentence in sentences.locate_prose(message):
        pacing.pause()
        found = _WITHHOLDS.search(sentence)
        if found:
            if not (_points_ahead(found) and _is_filler(sentence[: found.start()])):
                hidden_from = 0
            elif hidden_from is None:
                hidden_from = start
            first = not withholds and _is_filler(message[: start + found.start()])
            last = _is_filler(message[start + found.end() : start + found.end() + MAX_FILLER_CHARS])
            result.withholds_the_last |= first and not result.to_forget and _points_back(found, last)
            result.withholds_the_next = last and (_points_ahead(found) or (first and bool(found["label"])))
            result.withholds_the_session |= bool(_WHOLE_SESSION.search(found[0]))
            withholds = result.withholds = True
        elif hidden_from is not None and _BACK_ON_THE_RECORD.match(sentence):
            result.spans.append((hidden_from, start))
            hidden_from = None
    if hidden_from is not None:
        result.spans.append((hidden_from, len(message)))


def _points_ahead(request: re.Match[str]) -> bool:
    """Whether a request covers the text after it, as "Don't save this: …" and "Off the record, …" do."""
    words, after = request[0].lower(), request.string[request.end() :]
    announces = after.startswith(":") and not words.endswith(("that", "it"))
    return announces or bool(_WHAT_FOLLOWS.search(words) or (request["label"] and not _is_filler(after)))


def _points_back(request: re.Match[str], ends_the_message: bool) -> bool:
    """Whether an opening request covers the previous message. "Don't save that I'm ill" does not."""
    words, after = request[0].lower(), request.string[request.end() :]
    names_its_subject = "forget" not in words and re.match(r" (?:I|my|we|our)\b", after, re.IGNORECASE)
    introduces = not ends_the_message and (request["label"] or "this" in words)
    return not (_points_ahead(request) or names_its_subject or introduces)


def _is_filler(text: str) -> bool:
    return len(text) < MAX_FILLER_CHARS and bool(_FILLER.fullmatch(text))


def _find_retracted(message: str, result: Screening) -> None:
    """Find statements taken back with "just kidding" or the like.

    At the start of a message, such words take back the last sentence of the previous message.
    """
    previous: int | None = None
    for start, sentence in sentences.locate_prose(message):
        pacing.pause()
        found = _RETRACTS.search(sentence)
        if found:
            alone = _is_filler(sentence[: found.start()])
            result.retracts_the_last |= alone and previous is None
            result.spans.append((previous if alone and previous is not None else start, start + found.end()))
            previous = start + found.end()
        elif not _is_filler(sentence):
            previous = start
