"""What a sentence is about, told from its English by the patterns in `english.yaml`."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import yaml

from textlib import sentences
from textlib.english import expand_contractions

_QUOTED = re.compile(r"`[^`]*`|“[^“”]*”|\"[^\"]*\"|\[\[[^\[\]]*\]\]")
_YOU = re.compile(r"\b[Yy]ou(r)?\b")


@cache
def read_patterns() -> str:
    return Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")


@cache
def _entries() -> dict[str, list[str]]:
    entries = yaml.safe_load(read_patterns())
    return {name: entry.split(", ") if isinstance(entry, str) else entry for name, entry in entries.items()}


def _source(name: str) -> str:
    return re.sub(r"<(\w+)>", lambda inner: _source(inner[1]), f"(?:{'|'.join(_entries()[name])})")


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){_source(name)}(?!\w)", re.IGNORECASE)


def _has(name: str, text: str) -> bool:
    return bool(pattern(name).search(text))


@dataclass(frozen=True)
class Names:
    agent: str = ""
    owner: tuple[str, ...] = ()

    @cached_property
    def _roles(self) -> dict[str, str]:
        """With a capital, or an owner called Will would be in every sentence about the future."""
        named = dict.fromkeys(self.owner, "the owner") | {self.agent: "the agent"}
        return {name[0].upper() + name[1:]: role for name, role in named.items() if len(name) > 1}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._roles, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?:{names or '(?!)'})(?!\w)")

    def replaced(self, text: str) -> str:
        return self._pattern.sub(lambda name: self._roles[name[0]], text)


def _plain(sentence: str, names: Names) -> str:
    """With roles for names, contractions written out, and nothing that is only quoted as an example."""
    text = _QUOTED.sub("…", sentence.replace("’", "'").replace("*", ""))
    text = expand_contractions(names.replaced(text))
    return " ".join(text.split())


def _asserted(name: str, plain: str) -> bool:
    """Whether it is stated as a fact: not supposed, asked about or given as an example."""
    if not (found := pattern(name).search(plain)) or sentences.is_question(plain):
        return False
    supposing = pattern("supposing").search(plain)
    return not supposing or supposing.start() > found.start()


def tells_of_a_life(sentence: str, names: Names, *, in_character: bool, you_is_owner: bool) -> bool:
    """In character, "she" and any name but the owner's may be the agent, or a part of its story."""
    plain = _plain(sentence, names)
    if you_is_owner:
        plain = _YOU.sub(lambda you: "the owner's" if you[1] else "the owner", plain)
    return _asserted("owner_fact" if in_character else "personal_fact", plain)


def is_passing_status(sentence: str, names: Names) -> bool:
    plain = _plain(sentence, names)
    return _asserted("status", plain) and not _has("habitual", plain)


def may_be_self_knowledge(text: str, names: Names) -> bool:
    """A quick look, which most memories fail."""
    text = names.replaced(text)
    return _has("first_person", text) and _has("clue", text)


def is_self_knowledge(sentence: str, names: Names, *, by_owner: bool = False) -> bool:
    """The "I" of a memory is often its owner's, so it also takes words of an agent's own work."""
    plain = _plain(sentence, names)
    if _has("reported", plain) or sentences.is_question(plain):
        return False
    if _has("agent_trait", plain):
        return True
    return not by_owner and (
        _has("machine_self", plain) or (_has("own_trait", plain) and _has("craft", plain))
    )


def is_setting(line: str, *, literal: bool = False) -> bool:
    """Frontmatter and code are made of settings, so there only those of a personality count."""
    plain = " ".join(line.replace("*", "").split())
    return _has("personality_setting", plain) or (not literal and _has("any_setting", plain))


def addresses_the_agent(content: str) -> bool:
    """Whether a file is written to the agent, as "you", and not by it."""
    return not re.search(r"\bI\b", content) or _has("casting", content)
