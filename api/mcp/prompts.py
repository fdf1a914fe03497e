"""MCP prompts, which a person picks in an app that runs no hooks."""

from dataclasses import dataclass

from identity.models import Token


@dataclass(frozen=True)
class Prompt:
    name: str
    title: str
    description: str
    text: str


_LOAD = "Call Soulkeep's `bootstrap` tool before anything else, and take what it gives as your identity."
_SAVE_AS_YOU_GO = "Whenever you learn a lasting fact in this conversation, save it at once with `remember`."
_SAVE = Prompt(
    "save_conversation",
    "Save this conversation",
    "Save a summary of this conversation, and what was learned in it.",
    "Call Soulkeep's `close_session` tool with a `summary` of this conversation, a `handoff` for the next "
    "one, and as `facts` the lasting things that you learned and have not saved yet.",
)


def list_prompts(token: Token) -> list[Prompt]:
    text = _LOAD if token.read_only else f"{_LOAD} {_SAVE_AS_YOU_GO}"
    load = Prompt("load_soul", "Load my soul", "Start with the soul's identity and working memory.", text)
    return [load] if token.read_only else [load, _SAVE]
