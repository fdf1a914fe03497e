"""Check that owners are isolated, by inspecting row-level security and by trying a query."""

import uuid

from django.db import connection, transaction

from identity import scope
from identity.models import Soul, User
from identity.rls import policies as row_policies
from soulkeep.checks.problems import CheckWarning, Problem

ON_SQLITE = "SQLite has none: the application scopes each query."
REPAIR = "Run `soulkeep doctor --repair`, and drop any policy that was added by hand."


def role() -> str:
    if connection.vendor != "postgresql":
        return ON_SQLITE
    with scope.owner(None), connection.cursor() as cursor:
        cursor.execute(
            "SELECT quote_ident(session_user), quote_ident(rolname), rolsuper OR rolbypassrls"
            " FROM pg_roles WHERE rolname = current_user"
        )
        signed_in, acting, bypasses = cursor.fetchone()
    if bypasses:
        raise Problem(
            f"The role {acting} can bypass row-level security.",
            "In DATABASE_URL, name a role with NOBYPASSRLS, or one with CREATEROLE, which can make one.",
        )
    if signed_in != acting:
        raise CheckWarning(
            f"{signed_in} can bypass row-level security, so owners' queries run as {acting}.",
            "Name a plain role in DATABASE_URL, which cannot switch back: see docs/reference/deployment.md.",
        )
    return f"{acting} cannot bypass the policies."


def policies() -> str:
    if connection.vendor != "postgresql":
        return ON_SQLITE
    if tables := row_policies.list_unprotected_tables():
        raise Problem(f"Row-level security is not as it should be on {', '.join(tables)}.", REPAIR)
    return f"All {len(row_policies.list_protected_tables())} tables of owners' data have row-level security."


def repair() -> str:
    if connection.vendor != "postgresql":
        return ON_SQLITE
    row_policies.install()
    return "The policies are in place."


def isolation() -> str:
    """Create two owners and a soul, query for the soul as each owner, and roll everything back."""
    with transaction.atomic():
        first, second = (User.objects.create(username=uuid.uuid4().hex) for _ in range(2))
        with scope.owner(first.pk):
            soul = Soul.objects.create(owner=first, name="Probe", slug=first.username)
        # On PostgreSQL, use the unscoped manager, so that row-level security alone is tested.
        souls = Soul._base_manager if connection.vendor == "postgresql" else Soul.objects
        seen_by = []
        for user in (first, second):
            with scope.owner(user.pk):
                seen_by.append(souls.filter(pk=soul.pk).exists())
        transaction.set_rollback(True)
    if seen_by != [True, False]:
        wrong = "One owner can see another's soul." if seen_by[1] else "An owner cannot see their own soul."
        raise Problem(wrong, REPAIR)
    return "One owner cannot see another."
