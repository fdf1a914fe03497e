"""What the user keeps off the record or takes back, and so what is left of a conversation to draw on.

Where it is unclear how far a "that" reaches, more is withheld: a fact can be said again, but not unsaid.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memory import sentences

COURTESY_CHARS = 100

_OPENING = r"""(?:^|[,;:(—–]\ ?|\ -\ |\b(?:and|but|so|please|pls)\ )
    (?:(?: please|pls|oh|ok|okay|actually|wait|sorry|just|also|hey|btw|(?:can|could|will|would)\ you|you\ can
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
# "Don't store this in a cookie" is about the work, so nothing else may follow.
_AND_NO_MORE = r"""(?:\ (?: down|anywhere|please|pls|though|ok|okay|either|thanks
      | about\ \w+(?:\ \w+)? | for\ later
      | (?:in|to|from|of)\ (?:your\ |long-term\ )?(?:memory|memories|notes)
      | (?:in|from|of)\ th(?:is|e)\ (?:conversation|chat|session) )){0,3}
    (?=\ ?(?:[^\w\s'’]|$)|\ (?:but|because|and|i)\b)"""
_WITHHOLDS = re.compile(
    rf"""{_OPENING}(?:
        {_DO_NOT}\ (?:\w+\ or\ )?(?:remember|memori[sz]e|save|store|record|keep|retain|note)
          \ (?:{_THAT}{_AND_NO_MORE}|(?:that|the\ fact\ that)(?=\ (?:i|my|we|our)\b))
      | {_DO_NOT}\ (?:write|put|add)\ {_THAT}\ (?:down|(?:in|to)\ (?:your\ )?memory)\b
      | (?:please\ {_DO_NOT}|do\ not)\ (?:remember|memori[sz]e)\b
      | forget\ (?:(?:that\ )?i\ (?:ever\ |just\ |even\ )?(?:said|told|mentioned|wrote)\b
                  |(?<!and\ forget\ )(?!it\b)(?:about\ )?{_THAT}{_AND_NO_MORE})
      | (?:delete|erase|remove|strike|keep|leave)\ {_THAT}
          \ (?:from|out\ of)\ (?:your\ \w+|the\ record|memory(?!\ \w))
      | pretend\ (?:that\ )?i\ (?:never|didn['’]?t)\ (?:said|say|told|tell|mention)
      | i\ (?:do\ not|don['’]?t)\ want\ {_THAT}\ (?:to\ be\ )?(?:remembered
      | saved|stored|recorded){_AND_NO_MORE}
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
_ALL_OF_IT = re.compile(r"\bth(?:is|e) (?:conversation|chat|session)\b", re.IGNORECASE)
_WHAT_FOLLOWS = re.compile(r"\b(?:next|following|about to)\b", re.IGNORECASE)
_BACK_ON = re.compile(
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
# A word or two before a request, such as "Oops" or "Thanks, Juno", is not what it is about.
_COURTESY = re.compile(
    r"\W*(?:(?:oops|oh|ok|okay|hm+|um+|ha(?:ha)*|lol|wait|sorry|actually|no|yes|yeah|ugh|hey|hi|please|thanks"
    r"|thank you|on second thoughts?|never ?mind|by the way|one more thing|you know what)\b\W*){0,6}",
    re.IGNORECASE,
)


@dataclass
class Screening:
    text: str
    """What may be used of the message."""
    withholds: bool = False
    withholds_the_last: bool = False
    withholds_the_next: bool = False
    withholds_the_session: bool = False
    retracts_the_last: bool = False


def screen(message: str) -> Screening:
    result = _without_withheld(message)
    result.text, result.retracts_the_last = _without_retracted(result.text)
    return result


def _without_withheld(message: str) -> Screening:
    result, kept = Screening(message), list[str]()
    open_from: int | None = 0
    for start, sentence in sentences.placed(message):
        if found := _WITHHOLDS.search(sentence):
            if not (_points_ahead(found) and _is_courtesy(sentence[: found.start()])):
                kept = []
            elif open_from is not None:
                kept.append(message[open_from:start])
            first = not result.withholds and _is_courtesy(message[: start + found.start()])
            last = _is_courtesy(message[start + found.end() : start + found.end() + COURTESY_CHARS])
            result.withholds_the_last |= first and _points_back(found, last)
            result.withholds_the_next = last and (_points_ahead(found) or (first and bool(found["label"])))
            result.withholds_the_session |= bool(_ALL_OF_IT.search(found[0]))
            result.withholds, open_from = True, None
        elif open_from is None and _BACK_ON.match(sentence):
            open_from = start
    result.text = "".join(kept) + ("" if open_from is None else message[open_from:])
    return result


def _points_ahead(request: re.Match[str]) -> bool:
    """As "Don't save this: …" and "Off the record, …" do."""
    words, after = request[0].lower(), request.string[request.end() :]
    announces = after.startswith(":") and not words.endswith(("that", "it"))
    return announces or bool(_WHAT_FOLLOWS.search(words) or (request["label"] and not _is_courtesy(after)))


def _points_back(request: re.Match[str], ends_the_message: bool) -> bool:
    """Whether a request that opens a message is about the one before. "Don't save that I'm ill" is not."""
    words, after = request[0].lower(), request.string[request.end() :]
    names_it = "forget" not in words and re.match(r" (?:I|my|we|our)\b", after, re.IGNORECASE)
    introduces = not ends_the_message and (request["label"] or "this" in words)
    return not (_points_ahead(request) or names_it or introduces)


def _is_courtesy(text: str) -> bool:
    return len(text) < COURTESY_CHARS and bool(_COURTESY.fullmatch(text))


def _without_retracted(message: str) -> tuple[str, bool]:
    """The message without its jokes, and whether it opens by taking back the one before it."""
    kept, open_from, opens = [], 0, False
    previous: int | None = None
    for start, sentence in sentences.placed(message):
        if found := _RETRACTS.search(sentence):
            alone = _is_courtesy(sentence[: found.start()])
            opens |= alone and previous is None
            kept.append(message[open_from : previous if alone and previous is not None else start])
            open_from = previous = start + found.end()
        elif not _is_courtesy(sentence):
            previous = start
    return "".join(kept) + message[open_from:], opens


def changes(conversation: Iterable[tuple[int, bool, str]]) -> dict[int, str]:
    """Given each message's id, whether it is the user's, and its text: what is left of those that lose any.

    A reply to a message that withholds something goes too, since it may repeat it.
    """
    left: dict[int, str] = {}
    seen: list[int] = []
    last, last_at = Screening(""), 0
    messages = iter(conversation)
    for pk, by_user, text in messages:
        if by_user:
            this = screen(text)
            if last.withholds_the_next:
                this.text, this.withholds = "", True
            if this.withholds_the_session:
                return dict.fromkeys([*seen, pk, *(later for later, _, _ in messages)], "")
            if this.withholds_the_last:
                left |= dict.fromkeys(seen[last_at:], "")
            elif this.retracts_the_last and (said := sentences.placed(last.text)):
                left[seen[last_at]] = last.text[: said[-1][0]]
            if this.text != text:
                left[pk] = this.text
            last, last_at = this, len(seen)
        elif last.withholds:
            left[pk] = ""
        seen.append(pk)
    return left
