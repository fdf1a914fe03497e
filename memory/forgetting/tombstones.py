"""Keyed hashes of erased text, so that a session's close, an import or a restore cannot bring it back.

They are stored as `Revocation` rows, which identify no user and are kept across every restore.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from django.utils import timezone
from django.utils.crypto import salted_hmac

from identity.accounts import revocations
from identity.models import Soul, User
from identity.models.accounts import Revocation
from memory.forgetting import marks, similar_sentences
from memory.forgetting.similar_sentences import MIN_PHRASE_WORDS, normalise
from memory.models import Message, Session
from memory.sessions.passages import Span
from textlib import sentences
from textlib.spans import replace_spans

_LOOKUP_BATCH = 500

Kind = Revocation.Kind
Record = dict[str, Any]
"""What was erased from one row: `all` of it, or `parts`, each as its length and hash."""


def _hash(*parts: object) -> str:
    return salted_hmac("tombstones", "\n".join(map(str, parts)), algorithm="sha256").hexdigest()


def _save(kind: Revocation.Kind, values: dict[str, Record]) -> None:
    now = timezone.now()
    Revocation.objects.bulk_create(
        (Revocation(kind=kind, digest=digest, at=now, values=each) for digest, each in values.items()),
        update_conflicts=True,
        unique_fields=["kind", "digest"],
        update_fields=["at", "values"],
    )


def hash_row(soul: Soul, label: str, pk: int, created_at: datetime) -> str:
    """Identify a row by its id and creation time, since in another backup the id may be another row's."""
    return _hash(soul.created_at.astimezone(UTC), label, pk, created_at.astimezone(UTC))


def record_row(soul: Soul, row: Any, parts: Iterable[str] | None = None) -> None:
    """Record that `parts` of a row were erased, or the whole row if none are given."""
    digest = hash_row(soul, row._meta.label, row.pk, row.created_at)
    known = (
        Revocation.objects.filter(kind=Kind.ROW, digest=digest).values_list("values", flat=True).first() or {}
    )
    if parts is None:
        known["all"] = True
    else:
        known["parts"] = [*known.get("parts", []), *([len(part), _hash(digest, part)] for part in set(parts))]
    _save(Kind.ROW, {digest: known})


def read_rows() -> dict[str, Record]:
    return dict(Revocation.objects.filter(kind=Kind.ROW).values_list("digest", "values"))


def find_parts(digest: str, record: Record, text: str) -> Iterator[Span]:
    """Yield the spans of `text` whose length and hash are those of an erased part."""
    starts = [at for at in range(len(text)) if at == 0 or not text[at - 1 : at + 1].encode().isalnum()]
    for length, wanted in record.get("parts", ()):
        yield from ((at, at + length) for at in starts if _hash(digest, text[at : at + length]) == wanted)


def record_words(owner: User, texts: Iterable[str], *, corrected: bool = False) -> None:
    """Record each text as a whole, and each of its sentences that is too long to recur by chance."""
    account, said = revocations.hash_account(owner), set()
    for text in texts:
        own = [normalise(sentence) for sentence in similar_sentences.list_sentences(text)]
        # Chinese has no spaces to count.
        said |= {
            words for words in own if len(words.split()) >= MIN_PHRASE_WORDS or len(words.encode()) >= 18
        }
        said.add(" ".join(own))
    _save(Kind.CORRECTED if corrected else Kind.WORDS, {_hash(account, words): {} for words in said - {""}})


def record_messages(session: Session, messages: Sequence[Message]) -> None:
    """Record an erased session's messages, since a connected tool or an import may send them again."""
    if session.key:
        _save(Kind.WORDS, {_hash_message(session, each.key, each.text): {} for each in messages})
        record_message_keys(session, ["", *(each.key for each in messages if each.history_import_id)])


def record_message_keys(session: Session, keys: Iterable[str]) -> None:
    """Record that no import may add the messages with these keys, whatever their text.

    The empty key stands for the whole session.
    """
    _save(Kind.ROW, {_hash_key(session, key): {} for key in keys})


def find_erased_keys(session: Session, times: Mapping[str, datetime]) -> set[str]:
    """Return the keys of the messages that an import must leave out. `times` has each one's time by key.

    Hooks give a message another key than an import does, so all that precedes a session's erasure counts.
    """
    keys = {_hash_key(session, key): key for key in ["", *times]}
    digests = list(keys)
    erased_at: dict[str, datetime] = {}
    for start in range(0, len(digests), _LOOKUP_BATCH):
        rows = Revocation.objects.filter(kind=Kind.ROW, digest__in=digests[start : start + _LOOKUP_BATCH])
        erased_at |= {keys[digest]: at for digest, at in rows.values_list("digest", "at")}
    whole = erased_at.get("")
    return {key for key, time in times.items() if key in erased_at or (whole and time <= whole)}


def _hash_key(session: Session, key: str) -> str:
    """Hash a message's key, or the session itself if `key` is empty."""
    return _hash("key", session.soul.created_at.astimezone(UTC), session.key, key)


def _hash_message(session: Session, key: str, text: str) -> str:
    return _hash(session.soul.created_at.astimezone(UTC), session.key, key, text)


def find_erased_messages(session: Session, messages: Sequence[tuple[str, str]]) -> set[int]:
    """Return the indexes of the `(key, text)` pairs that were erased with this session."""
    digests = {
        index: _hash_message(session, key, text)
        for index, (key, text) in enumerate(messages)
        if session.key and key
    }
    rows = Revocation.objects.filter(kind=Kind.WORDS, digest__in=digests.values())
    erased = set(rows.values_list("digest", flat=True)) if digests else set()
    return {index for index, digest in digests.items() if digest in erased}


class ErasedWords:
    """The sentences that an owner has erased, optionally only `since` a time.

    `as_facts` adds sentences that a correction replaced: they may appear in messages, but not be stored as
    facts.
    """

    def __init__(self, owner: User, since: datetime | None = None, *, as_facts: bool = False) -> None:
        rows = Revocation.objects.filter(kind__in=[Kind.WORDS, Kind.CORRECTED] if as_facts else [Kind.WORDS])
        rows = rows.filter(at__gte=since) if since else rows
        self._account = revocations.hash_account(owner)
        self._erased_at = dict(rows.values_list("digest", "at"))

    def includes(self, other: "ErasedWords") -> bool:
        return other._erased_at.items() <= self._erased_at.items()

    def cut(self, text: str, since: datetime | None = None) -> str:
        """Replace erased sentences with the erased mark. With `since`, ignore earlier erasures."""
        if not self._erased_at or not text.strip():
            return text
        if self._has(" ".join(similar_sentences.list_sentences(text)), since):
            return marks.ERASED
        erased = [span for span in sentences.find_spans(text) if self._has(text[slice(*span)], since)]
        return replace_spans(text, [(start, end, marks.ERASED) for start, end in erased])

    def _has(self, sentence: str, since: datetime | None) -> bool:
        erased_at = self._erased_at.get(_hash(self._account, normalise(sentence)))
        return erased_at is not None and (since is None or erased_at >= since)
