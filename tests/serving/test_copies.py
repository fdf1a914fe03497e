from django.apps import apps

from identity.models import Owned
from identity.rls.policies import list_owned_models
from identity.souls import souls
from memory.memories import memories
from memory.sessions import sessions
from serving import soul_copies
from tests.lived_in import live

WITH_THE_FILES = {
    *(
        f"identity.{name}"
        for name in ("Soul", "SelfFile", "Revision", "Goal", "Baseline", "BaselineFile", "Marking")
    ),
    "presets.Seed",
}
NOT_THE_SOULS_OWN = {
    "memory.IndexSegment",
    "identity.Opinion",
    "identity.Reading",
    "identity.Delivery",
    "memory.ActivityDay",
    "memory.HistoryImport",
    "serving.Import",
    "serving.Receipt",
}
# By the words with which the page names them.
LEFT_OUT = {
    "tokens": {"identity.Token"},
    "proposals": {f"identity.{name}" for name in ("Proposal", "EarlierText", "Step", "Evidence", "Comment")},
    "the log": {"identity.AuditEntry"},
    "drafts under": {f"memory.{name}" for name in ("Facet", "Draft", "Claim", "Citation")},
    "background work": {f"serving.{name}" for name in ("Heartbeat", "Run", "Told", "Source")},
    "tool calls": {f"serving.{name}" for name in ("Turn", "Surfacing", "Reply", "Step")},
    "hidden words": {"memory.Hiding", "memory.HiddenText"},
    "the wizard": {"presets.Draft", "presets.Tailoring"},
}


def describe(row):
    """The row's values, with the rows that it points at in place of their ids."""
    values = {}
    for field in row._meta.concrete_fields:
        value = getattr(row, field.name)
        if isinstance(value, Owned):
            value = describe(value) if value._meta.label in soul_copies.TABLES else None
        if field.name != "id" and (row._meta.label, field.name) not in soul_copies.CURSORS:
            values[field.name] = str(value)
    return values


def read_tables(soul):
    return {
        label: list(apps.get_model(label).objects.filter(**{way: soul}).order_by("pk"))
        for label, way in soul_copies.TABLES.items()
    }


def test_every_table_is_copied_or_named_on_the_page(site, soul):
    listed = site.get("/souls/juno/settings/").text.partition('id="left-out"')[2].partition("</ul>")[0]
    named = {label for words, labels in LEFT_OUT.items() if words in listed for label in labels}
    accounted = named | WITH_THE_FILES | NOT_THE_SOULS_OWN | set(soul_copies.TABLES)
    assert {model._meta.label for model in list_owned_models()} == accounted


def test_a_copy_has_every_field_of_all_that_the_soul_remembers(site, owner):
    soul = live(owner)
    memories.set_pinned(owner, soul, soul.memories.earliest("pk").pk, True)
    site.post(f"/souls/{soul.slug}/settings/copy/", {"name": "Twin"})
    twin = souls.get(owner, "twin")
    original, copied = read_tables(soul), read_tables(twin)
    for label, rows in original.items():
        assert rows, label
        assert list(map(describe, copied[label])) == list(map(describe, rows)), label
        for row in copied[label]:
            parents = (getattr(row, field.name) for field in row._meta.concrete_fields if field.is_relation)
            assert not any(parent in original.get(parent._meta.label, [soul]) for parent in parents if parent)
    assert twin.sessions.get().closed_through == copied["memory.Message"][-1].pk
    assert twin.embedding_cursor.after == twin.memories.earliest("pk").pk


def test_a_copy_of_an_archived_soul_recalls_and_goes_its_own_way(site, owner, agent, soul):
    memories.remember(agent, soul, [memories.Fact(f"Hive {number} is calm.") for number in range(600)])
    memories.remember(agent, soul, [memories.Fact("Olive keeps bees in Lisbon.")])
    sessions.start(agent, soul, "open")
    souls.set_archived(owner, soul, True)
    twin = soul_copies.copy_soul(owner, soul, "Twin")
    memories.remember(owner, twin, [memories.Fact("Olive left Lisbon.")])
    found = site.get("/souls/twin/memories/?q=Lisbon").text
    assert "bees" in found
    assert "left" in found
    assert (soul.memories.count(), twin.memories.count()) == (601, 602)
