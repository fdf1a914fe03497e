"""Owners that a command creates: their time zone, and the trace that it leaves."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from click.testing import CliRunner

from identity.accounts import accounts
from identity.models import User
from memory.memories import memories
from memory.memories.memories import Fact
from soulkeep.cli import database, main
from tests.conftest import PASSWORD
from tests.identity.accounts.test_account_history import history
from tests.identity.accounts.test_accounts import redeem, sign_in


def today(zone):
    return datetime.now(ZoneInfo(zone)).date().isoformat()


def zone_with_another_date():
    return "Pacific/Kiritimati" if datetime.now(UTC).hour >= 11 else "Etc/GMT+12"


@pytest.mark.parametrize("known_to", ["init", "serve"])
def test_the_prompt_has_the_date_of_the_machines_zone(installation, known_to):
    zone = zone_with_another_date()
    installation.env["TZ"] = zone if known_to == "init" else "UTC"
    token = installation.init()["token"]
    installation.serve("--no-worker", TZ=zone if known_to == "serve" else "UTC")
    before = today(zone)
    prompt = installation.api(token, "GET", "bootstrap").json()["prompt"]
    assert zone in prompt
    assert before in prompt or today(zone) in prompt


def test_a_wrong_time_zone_setting_is_named(installation):
    installation.env["SOULKEEP_TIME_ZONE"] = "Mars/Olympus"
    assert "SOULKEEP_TIME_ZONE must be a time zone" in installation.run("token", "list", "juno").stderr


def test_an_owner_without_a_zone_gets_the_machines_and_keeps_their_dates(owner, soul, outsider, settings):
    accounts.set_time_zone(outsider, "UTC")
    memories.remember(owner, soul, [Fact("Moved house.", occurred_at=datetime(2024, 3, 1, tzinfo=UTC))])
    settings.SOULKEEP_TIME_ZONE = "America/Los_Angeles"
    database.fill_time_zones()
    zones = dict(User.objects.values_list("username", "time_zone"))
    assert zones == {"olive": "America/Los_Angeles", "otto": "UTC"}
    assert soul.memories.get().occurred_at == datetime(2024, 3, 1, tzinfo=ZoneInfo("America/Los_Angeles"))
    sign_in("olive", time_zone="Asia/Seoul")
    assert User.objects.get(username="olive").time_zone == "Asia/Seoul"


def test_the_browsers_zone_replaces_the_machines_once(db, settings):
    settings.SOULKEEP_TIME_ZONE = "Europe/Lisbon"
    user, _ = accounts.find_or_create("sam")
    assert user.time_zone == "Europe/Lisbon"
    redeem(accounts.create_password_link(user), time_zone="Asia/Seoul")
    sign_in("sam", PASSWORD, time_zone="Europe/Oslo")
    assert User.objects.get().time_zone == "Asia/Seoul"


def test_commands_log_the_accounts_and_links_that_they_make(db, monkeypatch):
    monkeypatch.setattr(database, "set_up", lambda: None)
    with database.as_user("sam"):
        pass
    link = CliRunner().invoke(main, ["reset-password", "sam"]).stdout.strip()
    redeem(link[link.index("/welcome/") :])
    assert history("sam") == [
        "the command line created the account sam",
        *["the command line made a password link for sam"] * 2,
        "someone with a password link from the command line set the password of sam",
    ]
