"""Classify English sentences for the health checks, with the patterns in `english.yaml`."""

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
def _load_entries() -> dict[str, list[str]]:
    entries = yaml.safe_load(read_patterns())
    return {name: entry.split(", ") if isinstance(entry, str) else entry for name, entry in entries.items()}


def _build_regex(name: str) -> str:
    return re.sub(r"<(\w+)>", lambda inner: _build_regex(inner[1]), f"(?:{'|'.join(_load_entries()[name])})")


@cache
def get_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){_build_regex(name)}(?!\w)", re.IGNORECASE)


def _matches(name: str, text: str) -> bool:
    return bool(get_pattern(name).search(text))


@dataclass(frozen=True)
class Names:
    agent: str = ""
    owner: tuple[str, ...] = ()

    @cached_property
    def _roles(self) -> dict[str, str]:
        """Roles by name. Names are capitalised, or an owner called Will would match the verb "will"."""
        named = dict.fromkeys(self.owner, "the owner") | {self.agent: "the agent"}
        return {name[0].upper() + name[1:]: role for name, role in named.items() if len(name) > 1}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._roles, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?:{names or '(?!)'})(?!\w)")

    def replace_with_roles(self, text: str) -> str:
        return self._pattern.sub(lambda name: self._roles[name[0]], text)


def _normalise(sentence: str, names: Names) -> str:
    """Replace names with roles, expand contractions, and drop quoted examples."""
    text = _QUOTED.sub("…", sentence.replace("’", "'").replace("*", ""))
    text = expand_contractions(names.replace_with_roles(text))
    return " ".join(text.split())


def _is_asserted(name: str, plain: str) -> bool:
    """Return whether the pattern matches a statement of fact, not a supposition, question or example."""
    found = get_pattern(name).search(plain)
    if not found or sentences.is_question(plain):
        return False
    supposing = get_pattern("supposing").search(plain)
    return not supposing or supposing.start() > found.start()


def is_personal_fact(sentence: str, names: Names, *, in_character: bool, you_is_owner: bool) -> bool:
    """Return whether a sentence states a fact about a person's life.

    With `in_character` only the owner counts, because "she" or another name may be the agent or its story.
    """
    plain = _normalise(sentence, names)
    if you_is_owner:
        plain = _YOU.sub(lambda you: "the owner's" if you[1] else "the owner", plain)
    return _is_asserted("owner_fact" if in_character else "personal_fact", plain)


def is_temporary_status(sentence: str, names: Names) -> bool:
    plain = _normalise(sentence, names)
    return _is_asserted("status", plain) and not _matches("habitual", plain)


def may_be_self_knowledge(text: str, names: Names) -> bool:
    """Rule out most memories cheaply, before `is_self_knowledge` reads their sentences."""
    text = names.replace_with_roles(text)
    return _matches("first_person", text) and _matches("clue", text)


def is_self_knowledge(sentence: str, names: Names, *, by_owner: bool = False) -> bool:
    """Return whether a sentence describes the agent.

    "I" in a memory is often the owner, so a first-person trait also needs words about an agent's work.
    """
    plain = _normalise(sentence, names)
    if _matches("reported", plain) or sentences.is_question(plain):
        return False
    if _matches("agent_trait", plain):
        return True
    return not by_owner and (
        _matches("machine_self", plain) or (_matches("own_trait", plain) and _matches("craft", plain))
    )


def is_setting(line: str, *, literal: bool = False) -> bool:
    """Return whether a line is a setting. In `literal` frontmatter or code, only personality ones count."""
    plain = " ".join(line.replace("*", "").split())
    return _matches("personality_setting", plain) or (not literal and _matches("any_setting", plain))


def addresses_the_agent(content: str) -> bool:
    """Return whether a file is written to the agent, as "you", and not by it."""
    return not re.search(r"\bI\b", content) or _matches("casting", content)
