import os

import click

from soulkeep.cli import database


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)
def serve(host: str, port: int) -> None:
    """Run the site, the API and the background jobs, until Ctrl-C."""
    database.load_django()
    from soulkeep import gate, server

    results = gate.run()
    database.require(results)
    listener = server.listen(host, port)
    url = server.address_of(listener, host)
    database.remember_address(url)

    from identity import accounts

    lines = [f"Soulkeep is running at {database.site_url()}"]
    lines += [f"Note: {result.message} {result.remedy}" for result in results if result.remedy]
    if link := accounts.first_admin_link():
        lines.append(f"Create the first admin with this one-time link:\n\n  {database.site_url()}{link}\n")
    server.run(listener, host, greeting="\n".join([*lines, "Press Ctrl-C to stop."]))


@click.command()
@click.option("--beat/--no-beat", default=True, show_default=True, help="Also schedule the periodic jobs.")
@click.option("--supervised", is_flag=True, hidden=True)
def worker(beat: bool, supervised: bool) -> None:
    """Run background jobs. `serve` starts one of these itself."""
    from soulkeep import worker

    if supervised:
        worker.exit_with_parent()
        # It shares the machine with the server, whose callers are waiting.
        os.nice(10)
    database.set_up()
    worker.run(beat=beat)
