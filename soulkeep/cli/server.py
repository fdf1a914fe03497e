"""The `serve` and `worker` commands."""

import os
from collections.abc import Iterator

import click

from soulkeep import data_dir
from soulkeep.cli import database


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free one."
)
@click.option(
    "--worker/--no-worker",
    "with_worker",
    default=True,
    show_default=True,
    help="Without one, run `soulkeep worker` separately.",
)
def serve(host: str, port: int, with_worker: bool) -> None:
    """Run the site, the API and the background jobs, until Ctrl-C."""
    database.load_django()
    from django.conf import settings

    from soulkeep import checks
    from soulkeep.web import server

    results = checks.run()
    database.require_passed(results)
    database.fill_time_zones()
    # The worker inherits the TZ that Django has overwritten, and could not find the machine's zone itself.
    os.environ["SOULKEEP_TIME_ZONE"] = settings.SOULKEEP_TIME_ZONE
    listener = server.listen(host, port)
    url = server.format_address(listener, host)
    database.save_address(url)

    lines = [f"Soulkeep is running at {database.get_site_url()}"]
    lines += [f"Note: {result.message} {result.remedy}" for result in results if result.remedy]
    if not with_worker:
        lines += _list_worker_notes()
    lines += [*_offer_first_admin_link(), "Press Ctrl-C to stop."]
    server.run(listener, host, greeting="\n".join(lines), with_worker=with_worker)


def _list_worker_notes() -> Iterator[str]:
    """Say what a separately run worker must share with the server."""
    from django.conf import settings

    if not settings.SOULKEEP_ON_REDIS:
        yield "Note: Every process must use this data folder, unless CELERY_BROKER_URL names Redis."
    elif not os.getenv("SOULKEEP_SECRET_KEY"):
        yield "Note: Every process must use this data folder, unless all have the same SOULKEEP_SECRET_KEY."


def _offer_first_admin_link() -> Iterator[str]:
    """If there is no admin yet, create the one-time link for the first, and say where the link is."""
    from django.conf import settings

    from identity.accounts import accounts

    file = data_dir.locate() / "first-admin-link"
    file.unlink(missing_ok=True)
    link = accounts.create_first_admin_link()
    if not link:
        return
    if settings.SOULKEEP_LOG_FORMAT == "json":
        # JSON logs are usually collected elsewhere, and anyone who read the link could become the admin.
        file.write_text(f"{database.get_site_url()}{link}\n")
        yield f"Create the first admin with the one-time link in {file}"
    else:
        yield f"Create the first admin with this one-time link:\n\n  {database.get_site_url()}{link}\n"


@click.command()
@click.option("--beat/--no-beat", default=True, show_default=True, help="Also schedule the periodic jobs.")
@click.option("--supervised", is_flag=True, hidden=True)
def worker(beat: bool, supervised: bool) -> None:
    """Run background jobs. `serve` starts one of these itself."""
    from soulkeep.jobs import worker

    if supervised:
        worker.exit_with_parent()
        # The worker shares the machine with the server, whose requests come first.
        os.nice(10)
    database.set_up()
    worker.run(beat=beat)
