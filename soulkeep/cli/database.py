"""Setup, error handling and output for the commands that open the database."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from soulkeep import data_dir

if TYPE_CHECKING:
    from identity.actors import Actor
    from identity.models import Soul
    from soulkeep.checks import Result

DEFAULT_URL = "http://127.0.0.1:8000"
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


class Failure(click.ClickException):
    """A command's error, with the code that `--json` prints."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def load_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    # Keep the database, its journal and the queue private, even in a folder that others can read.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "soulkeep.settings"
    try:
        django.setup()
    except OSError as error:
        message = (
            f"Cannot use the data folder {data_dir.locate()}: {error.strerror}. Set SOULKEEP_HOME to another."
        )
        raise Failure("settings", message) from error
    except (ImproperlyConfigured, ValueError) as error:
        raise Failure("settings", f"A setting is wrong: {error}") from error


def set_up() -> None:
    """Load Django, and bring the database up to date."""
    load_django()
    from soulkeep import checks

    require_passed(checks.open_database())
    fill_time_zones()


def fill_time_zones() -> None:
    """Give the machine's time zone to every owner who has none, until their browser reports one."""
    from django.db import OperationalError, transaction

    from identity.accounts import accounts
    from identity.actors import Actor
    from identity.models import User
    from memory.memories import time_zone_change

    zone = accounts.get_machine_time_zone()
    if not zone:
        return
    # A full disk must not stop a command that only reads. The next command tries again.
    with suppress(OperationalError):
        for pk in list(User.objects.filter(time_zone="").values_list("pk", flat=True)):
            with transaction.atomic():
                user = User.objects.select_for_update(no_key=True).filter(pk=pk, time_zone="").first()
                if user:
                    time_zone_change.set_time_zone(Actor(user), zone)
                    User.objects.filter(pk=pk).update(time_zone_guessed=True)


def open_without_migrating() -> None:
    """Load Django and open the database, without migrating one from an earlier release."""
    load_django()
    from django.db import DatabaseError

    from identity.errors import describe_cause
    from soulkeep.checks import database, problems

    try:
        database.open_without_upgrade()
    except problems.Problem as problem:
        raise Failure("database", str(problem)) from problem
    except DatabaseError as error:
        raise Failure("database", f"The database cannot be used: {describe_cause(error)}.") from error


def require_passed(results: list["Result"]) -> None:
    """Stop the command if any check failed."""
    if failures := [f"{result.message} {result.remedy}" for result in results if result.failed]:
        raise Failure("database", "\n".join(failures))


@contextmanager
def opened(as_json: bool = False) -> Iterator[None]:
    """Set up the database for a command, and report the command's errors."""
    with command_errors(as_json):
        set_up()
        yield


@contextmanager
def command_errors(as_json: bool) -> Iterator[None]:
    """Turn a refusal or a database outage into the command's error. With `--json`, also print it as JSON."""
    try:
        yield
    except Exception as error:
        failure = _convert_error(error)
        if not failure:
            raise
        if as_json:
            click.echo(json.dumps({"error": {"code": failure.code, "message": failure.message}}))
        raise failure from error


def _convert_error(error: Exception) -> Failure | None:
    if isinstance(error, click.ClickException):
        return Failure(getattr(error, "code", "failed"), error.message)
    from identity import db_errors
    from identity.errors import Refusal

    refusal = error if isinstance(error, Refusal) else db_errors.find_outage(error)
    return Failure(refusal.code, refusal.message) if refusal else None


@contextmanager
def as_owner_of(slug: str, as_json: bool = False) -> Iterator[tuple["Actor", "Soul"]]:
    """Act as the soul's owner, as anyone who can open the database may."""
    with opened(as_json):
        from identity import scope
        from identity.actors import Actor
        from identity.souls import souls

        soul = souls.get_by_slug(slug)
        with scope.owner(soul.owner_id):
            yield Actor(soul.owner), soul


@contextmanager
def as_user(username: str, *, dry_run: bool = False) -> Iterator["Actor"]:
    """Act as a user, in one transaction. An unknown user is created, and gets a link to set a password."""
    from django.db import transaction

    from identity import scope
    from identity.accounts import accounts
    from identity.actors import Actor

    with transaction.atomic():
        user, is_new = accounts.find_or_create(username)
        link = accounts.create_password_link(user) if is_new and not dry_run else ""
        with scope.owner(user.pk):
            yield Actor(user)
        if dry_run:
            transaction.set_rollback(True)
    if link:
        message = (
            f"{user.username} is new here. Set a password with this one-time link: {get_site_url()}{link}"
        )
        click.echo(message, err=True)


def print_result(as_json: bool, data: Mapping[str, object], text: str) -> None:
    """Print `data` as JSON, or else `text`."""
    click.echo(json.dumps(data) if as_json else text)


def get_site_url() -> str:
    """Return the installation's public address, or else the address at which it was last served."""
    from django.conf import settings

    last = data_dir.locate() / "address"
    return settings.SOULKEEP_PUBLIC_URL or (last.exists() and last.read_text()) or DEFAULT_URL


def save_address(url: str) -> None:
    try:
        (data_dir.locate() / "address").write_text(url)
    except OSError as error:
        # A server on a full disk can still be read from.
        click.echo(f"Note: {url} cannot be noted in {data_dir.locate()}: {error.strerror}.", err=True)
