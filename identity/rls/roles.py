"""Create an unprivileged role for owners' queries, since superusers and BYPASSRLS roles ignore policies."""

from typing import Any

# Each login role gets its own plain role, so that installations on one server cannot read each other's data.
_NAME = "left(session_user, 40) || '_soulkeep_plain'"
_CREATE_ROLE_SQL = f"""
    DO $$ DECLARE plain text := {_NAME}; BEGIN
        IF to_regrole(quote_ident(plain)) IS NOT NULL THEN
            IF pg_has_role(session_user, plain, 'USAGE') AND NOT EXISTS (
                SELECT FROM pg_class WHERE relkind = 'r' AND pg_has_role(relowner, 'USAGE')
                AND relnamespace = to_regnamespace(quote_ident(current_schema))
                AND NOT has_table_privilege(plain, oid, 'DELETE')
            ) AND EXISTS (
                SELECT FROM pg_default_acl, aclexplode(defaclacl)
                WHERE grantee = to_regrole(quote_ident(plain))
            ) THEN RETURN; END IF;
        END IF;
        -- PostgreSQL fails one of two concurrent grants.
        PERFORM pg_advisory_xact_lock(hashtext(plain));
        BEGIN
            IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = plain) THEN
                EXECUTE format('CREATE ROLE %I NOLOGIN', plain);
            END IF;
        -- A role belongs to the whole server, where another database may be making it at this moment.
        EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
        END;
        IF NOT pg_has_role(session_user, plain, 'USAGE') THEN
            EXECUTE format('GRANT %I TO %I', plain, session_user);
        END IF;
        EXECUTE format(
            'GRANT USAGE ON SCHEMA %1$I TO %2$I;'
            ' GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %1$I TO %2$I;'
            ' ALTER DEFAULT PRIVILEGES IN SCHEMA %1$I GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO %2$I',
            current_schema, plain
        );
    END $$
"""


def prepare_plain_role(connection: Any) -> str:
    """Return the plain role's quoted name, or "" if the login role is unprivileged or cannot create roles."""
    found = connection.execute(
        f"SELECT quote_ident({_NAME}) FROM pg_roles"
        " WHERE rolname = session_user AND (rolsuper OR rolbypassrls AND rolcreaterole)"
    ).fetchone()
    if not found:
        return ""
    connection.execute(_CREATE_ROLE_SQL)
    return found[0]
