"""What the tests of links, entities, importance, curation and erasing start from."""

from datetime import date, timedelta

from memory.curation import scan
from memory.memories import memories
from memory.models import ActivityDay, Finding, Store


def remember(actor, soul, *texts):
    return memories.remember(actor, soul, [memories.Fact(text) for text in texts])


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def spend_days(owner, count):
    """Add days on which the owner was here."""
    first = date(2000, 1, 1) + timedelta(days=ActivityDay.objects.count())
    ActivityDay.objects.bulk_create(
        ActivityDay(owner=owner.user, date=first + timedelta(days=n)) for n in range(count)
    )


def tend(soul):
    scan.run(Store.objects.get(soul=soul).pk)


def raised(actor, soul, first="Anna drinks green tea", second="Anna drinks green tea daily"):
    """Two memories, and the finding that a round makes of them."""
    older, newer = remember(actor, soul, first, second)
    tend(soul)
    return older, newer, Finding.objects.get(memory=older, other=newer)
