"""The `init` command."""

from typing import Any

import click

from soulkeep.cli import database


@click.command()
@click.argument("name")
@click.option("--owner", required=True, metavar="USER", help="The owner's username. Created if unknown.")
@click.option(
    "--preset",
    required=True,
    metavar="PRESET",
    help="personal-assistant, research, experimental, or an added one.",
)
@click.option("--job", default="", metavar="TEXT", help="Its job, in one line.")
@click.option("--goal", "goals", multiple=True, metavar="TEXT", help="Something to start on. Repeatable.")
@click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="TEXT",
    help="What it must never do, or must ask about first. Repeatable.",
)
@click.option("--describe", "description", default="", metavar="TEXT", help="Anything else, at any length.")
@click.option("--about", default="", metavar="TEXT", help="Who you are, for its portrait of you.")
@click.option(
    "--language", default="", metavar="TEXT", help="Its language. By default, the one you write in."
)
@click.option(
    "--domain", default="", metavar="DOMAIN", help="The kind of work, in place of the suggested one."
)
@click.option("--self-space/--no-self-space", default=None, help="For a preset that leaves it to you.")
@database.json_option
def init(owner: str, domain: str, as_json: bool, **answers: Any) -> None:
    """Create a soul without a browser, and print its token.

    Moderators, repositories and group chats may see the name, job, rules and language. The rest is private.

    \b
    soulkeep init Juno --owner sam --preset personal-assistant \\
        --job "Keep my week in order" --goal "Plan the move" \\
        --rule "Never book anything without asking" \\
        --describe "Be warm, and tell me when I am wrong."
    """
    with database.opened(as_json):
        from identity.accounts import tokens
        from presets.wizard import seeds

        answers["corrections"] = {"domain": domain} if domain else {}
        derivation = seeds.derive(answers, wait_for_embedder=True)
        with database.as_user(owner) as actor:
            soul = seeds.create_soul(actor, derivation)
            token = tokens.issue(actor, soul, tokens.FIRST_TOKEN_NAME)

    site = database.get_site_url()
    database.print_result(
        as_json,
        {"soul": soul.slug, "token": token, "derivation": derivation.summary()},
        f"Created {soul.name}: {site}{soul.get_absolute_url()}\n"
        f"Its kind of work is {derivation.domain}; Settings › Answer again changes that, and its voice.\n"
        f"Its token is shown only now: {token}\n\n"
        f"With `soulkeep serve` running, this fetches its bootstrap:\n"
        f"  {tokens.build_curl_command(site, token)}",
    )
