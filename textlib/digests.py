"""SHA-256, in hexadecimal. Many digests are stored, so what goes into one must not change."""

import hashlib


def of_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def of_values(*values: object) -> str:
    return of_text(repr(values))
