"""The row-level security policies: which rows of each table a scope may read and write.

The policies are built from the models, and are installed after every `migrate`. An installation runs that
only when a migration is pending, so a change to this module needs one, if only an empty one.

PostgreSQL will not change the type of a column that a policy names, and a new database has no policies while
it migrates, so only an upgrade would fail. Such a migration must first run, on each table whose policies name
the column, `DROP POLICY IF EXISTS listed` and an `ALTER POLICY scope` that leaves only the `all` scope, in
`USING` and in `WITH CHECK`. With `scope` dropped too, later migrations would silently see no rows.
"""

from collections.abc import Iterator
from typing import Any

from django.apps import AppConfig, apps
from django.db import connection, models, transaction

from identity import scope
from identity.files import paths
from identity.models import Owned
from identity.rls.statements import SETTING


def _build_scope_field(number: int) -> str:
    return f"split_part(current_setting('{SETTING}', true), ',', {number})"


def _build_role_check(*roles: str) -> str:
    # As a subquery, the test is evaluated once for a statement, not once for each row.
    return f"(SELECT {_build_scope_field(1)} IN ({', '.join(map(repr, roles))}))"


def _build_parent_check(column: str, table: str) -> str:
    """Build the SQL condition that a row's parent is visible."""
    return f"EXISTS (SELECT FROM {table} AS reached WHERE reached.id = {column})"


_OWN = f"owner_id = (SELECT nullif({_build_scope_field(2)}, '')::bigint)"
_OWN_OAUTH_ROW = _OWN.replace("owner_id", "user_id")
_REVIEWED_OWNER = f"owner_id = (SELECT nullif({_build_scope_field(3)}, '')::bigint)"
_ALL, _STAFF, _ADMIN = (
    _build_role_check("all"),
    _build_role_check("moderator", "admin"),
    _build_role_check("admin"),
)
_PUBLIC_PATH = " AND ".join(f"lower(path) NOT LIKE '{start}%'" for start in paths.PRIVATE)
_PUBLIC_PROPOSAL = f"{_PUBLIC_PATH} AND NOT quotes_private AND NOT owner_only"
_WITH_PROPOSAL = _build_parent_check("proposal_id", "identity_proposal")
_PUBLIC_WITH_PROPOSAL = f"NOT private AND {_WITH_PROPOSAL}"
_WITH_ANY_PROPOSAL = f"(proposal_id IS NULL OR {_WITH_PROPOSAL})"

# Of other owners' rows, staff may read what the queue and the admin list.
STAFF_LIST_CONDITIONS = {
    "identity.Proposal": f"{_STAFF} AND {_PUBLIC_PROPOSAL}",
    "identity.Comment": f"{_STAFF} AND {_PUBLIC_WITH_PROPOSAL}",
    "identity.Soul": f"{_ADMIN} OR {_STAFF} AND soulkeep_has_proposals(id)",
    "identity.Token": _ADMIN,
    **dict.fromkeys(["identity.AuditEntry", "identity.Delivery"], f"{_ADMIN} AND {_WITH_ANY_PROPOSAL}"),
}
# While staff review one owner's proposal, they can also access its shared evidence and the measured files.
# They can access no other table.
STAFF_REVIEW_CONDITIONS = {
    "identity.Proposal": _PUBLIC_PROPOSAL,
    **dict.fromkeys(["identity.SelfFile", "identity.Revision"], _PUBLIC_PATH),
    "identity.Soul": "true",
    "identity.AuditEntry": _WITH_ANY_PROPOSAL,
    **dict.fromkeys(["identity.Baseline", "identity.BaselineFile"], "true"),
    "identity.Marking": _build_parent_check("revision_id", "identity_revision"),
    **dict.fromkeys(["identity.Comment", "identity.EarlierText"], _PUBLIC_WITH_PROPOSAL),
    "identity.Evidence": _WITH_PROPOSAL,
    "identity.Observation": "shared AND soulkeep_is_cited(id)",
    "identity.Token": _ADMIN,
    "memory.Draft": _WITH_PROPOSAL,
    "memory.Claim": f"fault = '' AND {_build_parent_check('draft_id', 'memory_draft')}",
    "memory.Citation": _build_parent_check("claim_id", "memory_claim"),
}
# As subqueries, these would make a policy lead back to its own table, which PostgreSQL refuses.
_FUNCTIONS = {
    "soulkeep_memory_memory_is_reached": "SELECT FROM memory_memory WHERE id = $1",
    "soulkeep_has_proposals": "SELECT FROM identity_proposal WHERE soul_id = $1",
    "soulkeep_is_cited": "SELECT FROM identity_evidence WHERE observation_id = $1",
}


def list_owned_models() -> list[type[Owned]]:
    return [model for model in apps.get_models() if issubclass(model, Owned)]


def list_oauth_models() -> list[type[models.Model]]:
    """List the OAuth library's tables of codes and tokens, which name their owner in `user_id`."""
    every = apps.get_app_config("oauth2_provider").get_models()
    return [model for model in every if model._meta.model_name != "application"]


def list_protected_tables() -> list[str]:
    return [model._meta.db_table for model in (*list_owned_models(), *list_oauth_models())]


def list_unprotected_tables() -> list[str]:
    """List owners' tables that lack the policy, have an unknown one, or exempt the table's owner."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname FROM pg_class JOIN pg_policy ON polrelid = pg_class.oid"
            " WHERE relrowsecurity AND relforcerowsecurity AND pg_table_is_visible(polrelid) GROUP BY relname"
            " HAVING bool_or(polname = 'scope') AND bool_and(polname IN ('scope', 'listed'))"
        )
        protected = {name for (name,) in cursor.fetchall()}
    return sorted(set(list_protected_tables()) - protected)


def install_after_migrate(app_config: AppConfig, **signal: Any) -> None:
    if app_config.label == "identity" and connection.vendor == "postgresql":
        install()


def install() -> None:
    with scope.all_owners(), transaction.atomic(), connection.cursor() as cursor:
        present = connection.introspection.table_names(cursor)
        for name, query in _FUNCTIONS.items():
            cursor.execute(
                f"CREATE OR REPLACE FUNCTION {name}(bigint) RETURNS boolean LANGUAGE plpgsql STABLE"
                f" AS 'BEGIN RETURN EXISTS ({query}); END'"
            )
        for model in list_owned_models():
            if model._meta.db_table in present:
                cursor.execute(";".join(_build_policy_statements(model)))
        for table in (model._meta.db_table for model in list_oauth_models()):
            if table in present:
                cursor.execute(";".join(_build_scope_policy(table, _OWN_OAUTH_ROW, _OWN_OAUTH_ROW)))


def _build_policy_statements(model: type[Owned]) -> Iterator[str]:
    table, label = model._meta.db_table, model._meta.label
    reached = (
        f"({_OWN} OR {_REVIEWED_OWNER} AND {STAFF_REVIEW_CONDITIONS[label]})"
        if label in STAFF_REVIEW_CONDITIONS
        else _OWN
    )
    written = " AND ".join([reached, *_build_parent_owner_checks(model)])
    yield from _build_scope_policy(table, reached, written)
    if label in STAFF_LIST_CONDITIONS:
        yield f"CREATE POLICY listed ON {table} FOR SELECT USING ({STAFF_LIST_CONDITIONS[label]})"


def _build_scope_policy(table: str, reached: str, written: str) -> Iterator[str]:
    yield f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"
    yield f"DROP POLICY IF EXISTS scope ON {table}; DROP POLICY IF EXISTS listed ON {table}"
    yield f"CREATE POLICY scope ON {table} USING ({_ALL} OR {reached}) WITH CHECK ({_ALL} OR {written})"


def _build_parent_owner_checks(model: type[Owned]) -> Iterator[str]:
    """Yield conditions that a row's parents have the same owner, since foreign keys ignore policies."""
    table = model._meta.db_table
    for field in model._meta.concrete_fields:
        if field.related_model is model:
            yield f"({field.column} IS NULL OR soulkeep_{table}_is_reached({field.column}))"
        elif isinstance(parent := field.related_model, type) and issubclass(parent, Owned):
            yield (
                f"({field.column} IS NULL OR EXISTS (SELECT FROM {parent._meta.db_table} AS parent"
                f" WHERE parent.id = {table}.{field.column} AND parent.owner_id = {table}.owner_id))"
            )
