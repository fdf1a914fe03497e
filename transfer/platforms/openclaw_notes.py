"""Recognise the text that OpenClaw itself writes among its agent's notes."""

import re

USER_FILE = "What you know of your owner is in MEMORY.md, and not in this file, which group chats load too.\n"
# OpenClaw's session-memory hook saves the end of each conversation, whoever took part, under this header.
SESSION_HEADER = re.compile(
    r"\A# Session: .*\s+- \*\*Session Key\*\*: (?P<key>.*)\n?(?:- \*\*[\w ]+\*\*: .*\n?)*"
    r"(?:\s*## Conversation Summary\s*)?"
)
NON_OWNER_SESSION_KEY = re.compile(
    r":(?:group|channel|cron|subagent|hook|acp):|@g\.us|:channel-", re.IGNORECASE
)
_DREAMS = re.compile(r"<!-- (openclaw:dreaming:\w+):start -->.*?<!-- \1:end -->", re.DOTALL)
_DREAM_HEADING = re.compile(r"^## (?:Light|REM|Deep) Sleep\s*(?=<!-- openclaw:dreaming:)", re.MULTILINE)
_SUPERSEDED = re.compile(r"<!-- observed:[^>\n]*status: superseded[^>\n]*-->\s*(?!<!--|#).*(?:\n[ \t]+\S.*)*")
_MARKER = re.compile(r"[ \t]*<!-- (?:observed:|openclaw[-:])[^>\n]*-->")


def remove_bookkeeping(text: str) -> str:
    """Remove OpenClaw's markers, its "dreaming" reports, and the entries that are marked as superseded."""
    for pattern in (_DREAM_HEADING, _DREAMS, _SUPERSEDED, _MARKER):
        text = pattern.sub("", text)
    return text.replace(USER_FILE, "")
