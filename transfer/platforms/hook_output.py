"""What the platforms share whose hooks have another form than Claude Code's."""

import json

# For a start hook that failed, came late, or is missing from a connection made before there was one.
NO_BRIEFING = (
    '<section name="read-first">\n'
    "If this session has no message from Soulkeep with today's date, call the soulkeep bootstrap tool.\n"
    "</section>\n\n"
)


def read_reminder(stop_output: str) -> str:
    """What the stop hook asks of the agent, if anything."""
    return str(json.loads(stop_output).get("reason", "")) if stop_output else ""


def is_reminder(prompt: str) -> bool:
    """Some platforms submit the stop hook's request as if the person had typed it."""
    return prompt.startswith("Soulkeep has no summary or handoff")
