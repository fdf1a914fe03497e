"""Read a conversation of a ChatGPT export. Its messages are a tree, since each edit starts a branch."""

import re
from collections.abc import Iterator

from transfer.history.conversations import Item
from transfer.history.readers.assembly import Header, Said, build_conversation, follow_branch
from transfer.history.readers.fields import Fields, get_id, get_object, get_string, read_time

SOURCE = "chatgpt"
KEYS = ("mapping",)
# The app draws citations and cards from these marks. That of an entity holds a word of the sentence.
_ENTITY = re.compile(r'\ue200(?:product_)?entity\ue202\["[^"]*",\s*"([^"]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile(r" ?(?:\ue200[^\ue200\ue201]*\ue201|【[\d:]+†[^【】]*】)|[\ue203-\ue206]")


def recognises(item: Fields) -> bool:
    return "mapping" in item and any(
        key in item for key in ("current_node", "create_time", "conversation_id")
    )


def read(item: Fields) -> Iterator[Item]:
    key = get_id(item.get("conversation_id")) or get_id(item.get("id"))
    header = Header(SOURCE, key, get_string(item.get("title")), started=item.get("create_time"))
    if not isinstance(item["mapping"], dict):
        yield header.skip("Its messages are missing.")
        return
    nodes = {key: get_object(node) for key, node in item["mapping"].items()}
    parents = {key: get_id(node.get("parent")) for key, node in nodes.items()}
    branch = follow_branch(parents, _find_last(nodes, parents, get_id(item.get("current_node"))))
    messages = ((key, get_object(nodes[key].get("message"))) for key in branch)
    said = [each for key, message in messages for each in _read_message(key, message)]
    # Some exports leave out the empty root, so a missing parent matters only if earlier messages exist.
    if said and parents[branch[0]] and _has_earlier_message(nodes, branch, said[0].time):
        yield header.skip("A message is missing, so those before it were left out.")
    yield build_conversation(header, said)


def _find_last(nodes: dict[str, Fields], parents: dict[str, str], current: str) -> str:
    """Return the end of the branch that was kept, or else of the newest branch."""
    if current in nodes:
        return current
    inner = set(parents.values())
    leaves = [key for key in reversed(nodes) if key not in inner]
    return max(leaves, key=lambda key: _read_seconds(nodes[key]), default="")


def _read_seconds(node: Fields) -> float:
    time = read_time(get_object(node.get("message")).get("create_time"))
    return time.timestamp() if time else 0


def _has_earlier_message(nodes: dict[str, Fields], branch: list[str], first_time: object) -> bool:
    first = read_time(first_time)
    times = [_read_seconds(nodes[key]) for key in nodes.keys() - set(branch)]
    return any(time and (not first or time < first.timestamp()) for time in times)


def _read_message(key: str, message: Fields) -> Iterator[Said]:
    role, content = get_object(message.get("author")).get("role"), get_object(message.get("content"))
    metadata = get_object(message.get("metadata"))
    if (
        role not in ("user", "assistant")
        or message.get("recipient") not in (None, "all")
        or content.get("content_type") not in (None, "text", "multimodal_text")
        or metadata.get("is_visually_hidden_from_conversation")
        or metadata.get("is_user_system_message")
        or metadata.get("is_thinking_preamble_message")
    ):
        return
    parts = content.get("parts")
    text = "\n".join(filter(None, map(_read_part, parts if isinstance(parts, list) else [parts])))
    if role == "assistant":
        text = _CITATION.sub("", _ENTITY.sub(r"\1", text))
    yield Said(key, role, text, message.get("create_time"))


def _read_part(part: object) -> str:
    """Return a part's text. Speech is an object with its transcription, and an image one with no text."""
    return part if isinstance(part, str) else get_string(get_object(part).get("text"))
