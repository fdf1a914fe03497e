"""Explain why a file that looks like a Character Card or a Letta agent file cannot be read."""

import re

from transfer.importers.readers import character_card, json_fields, letta

_AGENT_FIELDS = re.compile(rb"chara_card|first_mes|mes_example|memory_blocks|core_memory|block_ids")


def explain(path: str, data: bytes, *, is_alone: bool = False) -> str:
    """Return the rest of a sentence that starts with the file's name, or "" if nothing is wrong.

    `is_alone` means that it is the import's only file, and so was certainly meant to hold an agent.
    """
    name = path.lower().rpartition("/")[2]
    if data.startswith(character_card.PNG) or name.endswith(".png"):
        return _explain_picture(path, data, is_alone)
    if not name.endswith((".json", ".af")):
        return ""
    if not (is_alone or name == "card.json" or name.endswith(".af") or _AGENT_FIELDS.search(data)):
        return ""
    if problem := json_fields.find_error(data):
        return f"is not valid JSON: {problem}. Correct it, or export it again."
    if character_card.load(path, data) or letta.load(path, data):
        return ""
    if name.endswith(".af"):
        return "is not a Letta agent file: it has no agent with a system prompt or memory blocks."
    if json_fields.get_text(json_fields.parse(data).get("spec")).startswith("chara_card"):
        return "is a Character Card whose “data” is missing or empty. Export it again."
    return "is JSON, but neither a Character Card nor a Letta agent file." if is_alone else ""


def _explain_picture(path: str, data: bytes, is_alone: bool) -> str:
    if character_card.load(path, data):
        return ""
    if re.search(rb"(?:tEXt|zTXt|iTXt)(?i:chara|ccv3)\0", data):
        content = character_card.find_json(path, data)
        problem = json_fields.find_error(content) if content else "it is cut short or wrongly encoded"
        return f"holds a damaged Character Card: {problem or 'it has no character'}. Export it again."
    if not is_alone:
        return ""
    return (
        "is a picture with no Character Card in it. Editors and chat apps remove the card from a picture, "
        "so use the file as it was exported."
    )
