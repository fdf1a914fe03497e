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
@click.option("--describe", default="", metavar="TEXT", help="What the agent is for, in your own words.")
@click.option("--self-space/--no-self-space", default=None, help="For a preset that leaves it to you.")
@database.json_option
def init(name: str, owner: str, preset: str, describe: str, self_space: bool | None, as_json: bool) -> None:
    """Create a soul without a browser, and print its token.

    \b
    soulkeep init Juno --owner sam --preset personal-assistant \\
        --describe "Keep my week in order. Be warm, and tell me when I am wrong."
    """
    with database.opened(as_json):
        from identity import tokens
        from presets import seeds

        answers = {"name": name, "preset": preset, "description": describe, "self_space": self_space}
        derivation = seeds.derive(answers, wait_for_embedder=True)
        with database.as_user(owner) as actor:
            soul = seeds.plant(actor, derivation)
            token = tokens.issue(actor, soul, tokens.FIRST_NAME)

    site = database.site_url()
    for note in derivation.notes:
        click.echo(note, err=True)
    database.report(
        as_json,
        {"soul": soul.slug, "token": token, "derivation": derivation.summary()},
        f"Created {soul.name}: {site}{soul.get_absolute_url()}\n"
        f"Its token is shown only now: {token}\n\n"
        f"With `soulkeep serve` running, this fetches its bootstrap:\n  {tokens.curl_line(site, token)}",
    )
