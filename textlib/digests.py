"""SHA-256, in hexadecimal. Many digests are stored, so what goes into one must not change."""

import hashlib


def hash_text(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def hash_values(*values: object) -> str:
    return hash_text(repr(values))
