"""Describe a JSON syntax error in words that help the user to correct it."""

import json


def describe(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not error.doc.strip():
        return "it is empty"
    if not after or error.msg.startswith("Unterminated"):
        return f"it is cut short at line {error.lineno}"
    # From 3.13, Python points at the comma, and before that at the bracket.
    if "trailing comma" in error.msg or (before.endswith(",") and after[0] in "]}"):
        line = before.count("\n") + 1
        return f"there is a trailing comma in line {line}"
    return f"{error.msg.removesuffix(' at')} in line {error.lineno}, column {error.colno}"
