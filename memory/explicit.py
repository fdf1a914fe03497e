"""Finds "remember this" in a message, and what it is that should be remembered."""

import re
from dataclasses import dataclass, field

from memory import durability, sentences

_BEFORE = re.compile(
    r"""(?:^|[,;:—–]\ ?|\ -\ |\b(?:and|but|so)\ )
    (?:(?:please|pls|also|oh|and|ok|okay|hey|btw|just|now|always|do|bitte|por\ favor|per\ favore|пожалуйста
        |(?P<polite>(?:can|could|will|would)\ you)|i(?:\ want|\ need|['’]d\ like|\ would\ like)\ you\ to),?\ ){0,4}
    (?: (?:remember|memori[sz]e|(?:keep|bear)\ (?:th(?:is|at)\ )?in\ mind|(?:do\ not|don['’]?t|never)\ forget
          |(?:make|take)\ a\ note(?:\ of)?|for\ future\ reference|(?:save|add|commit)\ (?:this\ )?to\ (?:your\ )?memory
          |note(?=\ this|\ for\ (?:later|the\ future)))
        (?!\ (?:when|how|what|where|who|why|if|whether|me\b|about|to\ (?!always|never)|that\ (?:time|day|night)\b))
        (?:\ (?:this|that|it|the\ following|to)\b)?
        (?:\ (?:for\ (?:me|later|next\ time|the\ future|future\ \w+)|about\ me|please))?
      | (?:recuerda|recuerde|acuérdate|no\ olvides|ten\ en\ cuenta|lembre-se|lembra-te|lembre|lembra)
        (?:\ de)?(?:\ (?:que|esto|eso|disso|disto|isso)\b|(?=:))
      | (?:souviens-toi|souvenez-vous|rappelle-toi|retiens|retenez|n['’]oublie[sz]?\ pas)
        (?:\ (?:que\b|qu['’]|(?:de\ )?(?:ceci|cela|ça))|(?=\ ?:))
      | (?:merke?\ dir|merken\ sie\ sich|denk\ daran|vergiss\ nicht)(?:\ bitte)?(?:,?\ (?:dass|das)\b|(?=[:,]))
      | (?:ricorda(?:ti)?|non\ dimenticare)(?:\ (?:che|questo)\b|(?=:))
      | onthoud?(?:\ (?:dat|dit)\b|(?=:)) | (?:kom\ ihåg|husk)(?:\ att?\b|(?=:))
      | (?:zapamiętaj|pamiętaj)(?:,?\ (?:że|to)\b|(?=:)) | (?:ingat(?:lah)?\ bahwa|hãy\ nhớ(?:\ rằng)?|unutma(?:\ ki)?)\b
      | (?:запомни(?:те)?|запам['’ʼ]ятай(?:те)?)\b(?:,?\ (?:что|это|що|це)\b)?
      | (?:请|請)?(?:你|帮我|幫我)?(?:记住|記住)(?![了吗嗎])(?:这个|這個|这一点)?
      | تذكر\ أن | תזכור\ ש | याद\ (?:रखो|रखना|रखें)(?:\ कि)?
    )(?![a-z](?<!['’].))""",
    re.VERBOSE | re.IGNORECASE,
)
# Languages that put the verb last.
_AFTER = re.compile(
    r"(?:これを|それを|ことを|と|を)?(?:覚えて(?:おいて|いて)?|忘れないで)(?:ください|下さい|ね)?(?=[。！!：:、]|$)"
    r"|(?:이것을 |이거 |것을 |걸 )?기억해(?: ?(?:줘|주세요|둬))?(?=[.!:,]|$)"
)
_EDGES = " \t\n,;:：，、—–"


@dataclass
class Reading:
    asked: list[str] = field(default_factory=list)
    """What is to be remembered."""
    rest: list[str] = field(default_factory=list)
    """The message's other sentences."""
    points_back: bool = False
    """It says "remember that", and nothing in it is the "that"."""


def read(message: str) -> Reading:
    reading, continues = Reading(), False
    for sentence in sentences.typed(message):
        if not (parts := _around_request(sentence)):
            if continues and durability.leans_on_the_last(sentence) and not sentences.is_question(sentence):
                reading.asked[-1] += f" {sentence}"
            else:
                reading.rest.append(sentence)
                continues = False
            continue
        before, after = parts
        if continues := bool(after):
            reading.rest += [before] if before else []
            reading.asked.append(after)
        elif sentence.endswith((":", "：")) or not (before or reading.rest):
            # Everything after it is meant, pasted or not.
            if following := message.partition(sentence)[2].strip():
                reading.asked.append(following)
            reading.points_back = not reading.asked
            break
        else:
            meant = [before] if before else statements(reading.rest)
            reading.rest = [other for other in reading.rest if other not in meant]
            reading.asked += filter(None, [" ".join(meant)])
    return reading


def statements(said: list[str]) -> list[str]:
    return [sentence for sentence in said if not sentences.is_question(sentence)]


def _around_request(sentence: str) -> tuple[str, str] | None:
    """What stands before and after the request in a sentence, if it makes one."""
    found = _BEFORE.search(sentence) or _AFTER.search(sentence)
    if not found:
        return None
    before, after = sentence[: found.start()].strip(_EDGES), sentence[found.end() :].strip(_EDGES)
    if sentences.is_question(sentence):
        # "Can you remember that I…?" asks for it; "Remember that film?" and "Can you remember my name?" do not.
        names_it = re.search(r"\b(?:that|this|mind)\b", found[0], re.IGNORECASE)
        if not (found.groupdict().get("polite") and names_it):
            return None
        after = after.rstrip("?")
    return before, after if re.search(r"\w", after) else ""
