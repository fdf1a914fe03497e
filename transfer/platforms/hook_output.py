"""Helpers for the platforms whose hook format differs from Claude Code's."""

import json

# Covers a start hook that failed, ran late, or is missing from an older connection.
NO_BRIEFING = (
    '<section name="read-first">\n'
    "If this session has no message from Soulkeep with today's date, call the soulkeep bootstrap tool.\n"
    "</section>\n\n"
)


def read_reminder(stop_output: str) -> str:
    """Return what the stop hook's output asks of the agent, or ""."""
    return str(json.loads(stop_output).get("reason", "")) if stop_output else ""


def is_reminder(prompt: str) -> bool:
    """Recognize the stop hook's reminder, which some platforms submit as if the person had typed it."""
    return prompt.startswith("Soulkeep has no summary or handoff")
