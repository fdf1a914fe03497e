"""Random secrets that are shown once and stored as hashes."""

import secrets

from textlib import digests


def generate(prefix: str = "") -> str:
    return prefix + secrets.token_hex(24)


def hash_secret(secret: str) -> str:
    # A fast hash is enough: 192 random bits cannot be guessed, however cheap a guess is.
    return digests.hash_text(secret)
