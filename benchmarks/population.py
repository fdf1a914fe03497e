"""Fill the installation with copies of its one soul: python -m benchmarks.population SOULS TOKENS

Prints the secrets of that many tokens, for souls spread evenly among the copies.
"""

import sys
from typing import Any

from soulkeep.cli import database

SOULS_PER_OWNER = 10
REVISIONS_PER_FILE = 3
MEMORIES_PER_SOUL = 20
SOULS_PER_BATCH = 200


def copy_row(row: Any, **changes: object) -> Any:
    values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return type(row)(**values | {"id": None} | changes)


def add_souls(original: Any, numbers: range) -> list[str]:
    """Copy the soul in bulk, since the services would take an hour. Return each copy's token secret."""
    from django.db.models import OuterRef, Subquery

    from identity.accounts import credentials
    from identity.models import Baseline, BaselineFile, Revision, SelfFile, Soul, Token, User
    from memory.memories import indexing
    from memory.models import Memory

    owners = User.objects.bulk_create(
        User(username=f"owner{number}") for number in numbers[::SOULS_PER_OWNER]
    )
    souls = Soul.objects.bulk_create(
        copy_row(original, slug=f"soul-{number}", owner_id=owners[place // SOULS_PER_OWNER].pk)
        for place, number in enumerate(numbers)
    )
    soul_keys = [{"owner_id": soul.owner_id, "soul_id": soul.pk} for soul in souls]
    sources = {file.key: file for file in original.files.select_related("head")}
    files = SelfFile.objects.bulk_create(
        copy_row(file, **soul, head_id=None, reviewed_id=None, revision=REVISIONS_PER_FILE)
        for soul in soul_keys
        for file in sources.values()
    )
    Revision.objects.bulk_create(
        (
            copy_row(sources[file.key].head, owner_id=file.owner_id, file_id=file.pk, number=number + 1)
            for file in files
            for number in range(REVISIONS_PER_FILE)
        ),
        batch_size=1000,
    )
    head = Subquery(Revision.objects.filter(file=OuterRef("pk"), number=REVISIONS_PER_FILE).values("pk"))
    SelfFile.objects.filter(soul__in=souls).update(head=head, reviewed=head)
    baselines = Baseline.objects.bulk_create(Baseline(**soul) for soul in soul_keys)
    baseline_ids = {baseline.soul_id: baseline.pk for baseline in baselines}
    baseline_keys = BaselineFile.objects.filter(baseline__soul=original).values_list("revision__file__key")
    heads = Revision.objects.filter(
        file__soul__in=souls, file__key__in=baseline_keys, number=REVISIONS_PER_FILE
    ).values_list("pk", "owner_id", "file__soul_id")
    BaselineFile.objects.bulk_create(
        BaselineFile(owner_id=owner_id, baseline_id=baseline_ids[soul_id], revision_id=pk)
        for pk, owner_id, soul_id in heads
    )
    texts = [f"The tea is on shelf {number}." for number in range(MEMORIES_PER_SOUL)]
    Memory.objects.bulk_create(
        Memory(**soul, text=text, digest=indexing.compute_digest(text), version=1, active_day=0)
        for soul in soul_keys
        for text in texts
    )
    secrets = [credentials.generate("soul_") for _ in souls]
    Token.objects.bulk_create(
        Token(**soul, name="Benchmark", digest=credentials.hash_secret(secret))
        for soul, secret in zip(soul_keys, secrets, strict=True)
    )
    return secrets


def main(souls: int, tokens: int) -> None:
    database.set_up()
    from django.db import connection, transaction

    from identity import scope
    from identity.models import Soul

    secrets = []
    with scope.all_owners():
        original = Soul.objects.get()
        for start in range(0, souls, SOULS_PER_BATCH):
            with transaction.atomic():
                secrets += add_souls(original, range(start, min(start + SOULS_PER_BATCH, souls)))
        if connection.vendor == "postgresql":
            # Autovacuum would do this in the middle of the measurement.
            connection.cursor().execute("VACUUM ANALYZE")
    print(*secrets[:: max(souls // tokens, 1)], sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
