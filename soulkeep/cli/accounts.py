"""The `token` and `reset-password` commands."""

import click

from soulkeep.cli import database


@click.group()
def token() -> None:
    """Create, list and revoke a soul's tokens."""


@token.command()
@click.argument("slug", metavar="SOUL")
@click.option("--name", default="Command line", show_default=True, help="Where the token will be used.")
@click.option("--read-only", is_flag=True, help="It can fetch and read, and change nothing.")
@database.json_option
def create(slug: str, name: str, read_only: bool, as_json: bool) -> None:
    """Print a new token. It cannot be shown again."""
    with database.as_owner_of(slug, as_json) as (actor, soul):
        from identity.accounts import tokens

        secret = tokens.issue(actor, soul, name, read_only=read_only)
        made = {
            "soul": soul.slug,
            "token": secret,
            "id": str(tokens.find(secret).pk),
            "url": database.get_site_url(),
        }
    database.print_result(as_json, made, secret)


@token.command("list")
@click.argument("slug", metavar="SOUL")
@database.json_option
def list_tokens(slug: str, as_json: bool) -> None:
    """List a soul's tokens, with their ids, last characters and last use."""
    with database.as_owner_of(slug, as_json) as (actor, soul):
        from identity.accounts import tokens

        rows = [
            {
                "id": str(token.pk),
                "name": token.name,
                "ending": token.ending,
                "access": token.access,
                "last_used_at": token.last_used_at and token.last_used_at.isoformat(timespec="minutes"),
            }
            for token in tokens.list_tokens(actor, soul)
        ]
    lines = [
        f"{row['id']:>4}  …{row['ending']}  {row['access']:<10}  "
        f"{row['last_used_at'] or 'never used':<22}  {row['name']}"
        for row in rows
    ]
    database.print_result(as_json, {"tokens": rows}, "\n".join(lines) or f"{soul.name} has no tokens.")


@token.command()
@click.argument("slug", metavar="SOUL")
@click.argument("token_id", metavar="ID", type=int)
@database.json_option
def revoke(slug: str, token_id: int, as_json: bool) -> None:
    """Revoke a token, by the id that `list` shows."""
    with database.as_owner_of(slug, as_json) as (actor, soul):
        from identity.accounts import tokens

        tokens.revoke(actor, tokens.get(actor, soul, token_id))
    database.print_result(as_json, {"revoked": str(token_id)}, f"Token {token_id} is revoked.")


@click.command("reset-password")
@click.argument("username", metavar="USER")
@database.json_option
def reset_password(username: str, as_json: bool) -> None:
    """Print a one-time link that sets a user's password, for when no admin can sign in."""
    with database.opened(as_json):
        from identity.accounts import accounts

        link = database.get_site_url() + accounts.create_password_link(accounts.get(username))
    database.print_result(as_json, {"link": link}, link)
