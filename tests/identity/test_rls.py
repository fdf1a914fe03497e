"""What PostgreSQL itself lets through, asked in raw SQL under the application's own role."""

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction

from identity import scope
from identity.files import files
from identity.proposals import proposals
from identity.rls import policies
from identity.souls import observations
from tests.identity.deciding import page_of
from tests.lived_in import live

pytestmark = pytest.mark.postgres

TABLES = {model._meta.db_table: model for model in policies.list_owned_models()}
# Each table that is under no policy, and so must hold nothing of a soul.
OF_THE_INSTALLATION = {"identity.User", "identity.AccountLink", "identity.Webhook"}
OF_THE_INSTALLATION |= {"inference.Route", "presets.DataFile", "identity.Revocation"}
OF_THE_INSTALLATION |= {"oauth2_provider.Application"}


def sql(statement, *values):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else cursor.rowcount


def owners_in(table):
    return {owner for (owner,) in sql(f"SELECT owner_id FROM {table}")}


def tables_with(actor):
    return {table for table in TABLES if actor.user.pk in owners_in(table)}


def test_every_table_has_a_policy_or_is_known_to_need_none(db):
    ours = [model for model in apps.get_models() if not model.__module__.startswith(("django.", "axes."))]
    protected = policies.list_protected_tables()
    assert {each._meta.label for each in ours if each._meta.db_table not in protected} == OF_THE_INSTALLATION
    assert policies.list_unprotected_tables() == []
    assert sql("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user") == [(False,)]

    sql("DROP POLICY scope ON memory_memory")
    sql("CREATE POLICY open ON identity_goal USING (true)")
    assert policies.list_unprotected_tables() == ["identity_goal", "memory_memory"]


def test_no_migration_changes_the_type_of_a_column_that_a_policy_names(db):
    """If one must, it would stop an upgrade: see `identity.rls.policies`, and then update this."""
    named = sql(
        "SELECT attrelid::regclass::text, attname, format_type(atttypid, atttypmod) FROM pg_depend"
        " JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)"
        " WHERE classid = 'pg_policy'::regclass"
    )
    assert {column for column in named if column[2] != "bigint"} == {
        ("identity_proposal", "path", "character varying(400)"),
        ("identity_proposal", "quotes_private", "boolean"),
        ("identity_proposal", "owner_only", "boolean"),
        ("identity_comment", "private", "boolean"),
        ("identity_earliertext", "private", "boolean"),
        ("identity_observation", "shared", "boolean"),
        ("identity_revision", "path", "character varying(400)"),
        ("identity_selffile", "path", "character varying(400)"),
        ("memory_claim", "fault", "text"),
    }


# These commit, since a setting that a transaction left behind would hide a missing scope.
@pytest.mark.django_db(transaction=True)
def test_a_query_with_no_filter_reaches_one_owner_in_every_table(owner, outsider):
    live(owner), live(outsider)
    assert tables_with(outsider) == set(TABLES)
    with scope.owner(owner.user.pk):
        assert {table: owners_in(table) for table in TABLES} == {table: {owner.user.pk} for table in TABLES}
        for table in TABLES:
            assert sql(f"UPDATE {table} SET created_at = now() WHERE owner_id = %s", outsider.user.pk) == 0
            assert sql(f"DELETE FROM {table} WHERE owner_id = %s", outsider.user.pk) == 0
            with pytest.raises(DatabaseError, match="row-level security"):
                sql(f"UPDATE {table} SET owner_id = %s", outsider.user.pk)
    with scope.owner(None):
        assert tables_with(owner) == set()
    # Past Django, on the connection that has just served an owner.
    assert connection.connection.execute("SELECT count(*) FROM identity_soul").fetchone() == (0,)


def test_a_row_cannot_point_at_another_owners(owner, outsider):
    live(owner)
    theirs = live(outsider)
    with scope.owner(owner.user.pk), pytest.raises(DatabaseError, match="row-level security"):
        sql("UPDATE memory_reminder SET soul_id = %s", theirs.pk)


def test_entering_anothers_scope_gives_each_role_only_what_it_needs(owner, outsider, moderator, admin):
    soul = live(owner)
    files.write(owner, soul, "owner/portrait.md", "Private.", None)
    proposals.propose(owner, soul, "owner/portrait.md", "More private.", 1, "Why")
    with page_of(moderator), scope.owner(owner.user.pk):
        assert sql("SELECT text FROM identity_observation") == []
    for observation in soul.observations.all():
        observations.set_shared(owner, soul, observation.pk, True)
    noticed = observations.add(owner, soul, "I fell silent when she told me about her divorce.")
    proposals.propose(owner, soul, "core/tact.md", noticed.text, None, "Why")
    listed = {"identity_proposal", "identity_comment", "identity_soul"}
    with page_of(outsider), scope.owner(owner.user.pk):
        assert tables_with(owner) == set()
    with page_of(admin):
        assert tables_with(owner) == listed | {"identity_token", "identity_auditentry", "identity_delivery"}
    with page_of(moderator):
        assert tables_with(owner) == listed
        assert sql("UPDATE identity_proposal SET status = 'rejected' WHERE status = 'pending'") == 0
        with scope.owner(owner.user.pk):
            reached = tables_with(owner)
            for table in ("identity_proposal", "identity_selffile", "identity_revision"):
                assert sql(f"SELECT path FROM {table} WHERE path = 'owner/portrait.md'") == []
                assert sql(f"SELECT path FROM {table} WHERE path IN ('self/goals.md', 'core/tact.md')") == []
            assert sql("SELECT text FROM identity_observation") == [("I ramble when olive is in a hurry.",)]
    assert {table.removeprefix("identity_") for table in reached - listed} == {
        *("selffile", "revision", "baseline", "baselinefile", "marking"),
        *("earliertext", "evidence", "observation", "auditentry"),
    }


def test_a_scope_holds_for_bulk_writes_and_server_side_cursors(owner, outsider):
    live(owner), live(outsider)
    with scope.owner(owner.user.pk):
        revisions = TABLES["identity_revision"]._base_manager
        assert {revision.owner_id for revision in revisions.iterator(chunk_size=2)} == {owner.user.pk}
        with connection.cursor() as cursor:
            cursor.executemany("UPDATE identity_goal SET title = %s", [["Mine"]])
    assert sql("SELECT owner_id FROM identity_goal WHERE title = 'Mine'") == [(owner.user.pk,)]
