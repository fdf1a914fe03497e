from datetime import UTC, datetime

import pytest

from identity.accounts import accounts
from identity.errors import Archived, Forbidden, NotFound
from identity.souls import souls
from memory import reminders
from memory.models import Reminder
from tests.pages import read_fields, submit

PAGE = "/souls/juno/reminders/"
EVENING = datetime(2020, 1, 1, 18, 30, tzinfo=UTC)


def test_a_reminder_shows_from_the_owners_midnight_until_it_is_completed(api, owner, monkeypatch):
    def at(hour, minute):
        monkeypatch.setattr(
            "django.utils.timezone.now", lambda: datetime(2027, 3, 1, hour, minute, tzinfo=UTC)
        )

    accounts.set_time_zone(owner, "Asia/Tokyo")
    at(14, 59)
    reminder = api.post("reminders", {"text": "Water the fern", "due_at": "2027-03-02T18:30"}).json()
    assert "fern" not in api.prompt()
    assert api.get("reminders?status=due").json()["results"] == []
    at(15, 0)
    assert "your own, due 2027-03-02:\n> Water the fern" in api.prompt()

    done = api.post(f"reminders/{reminder['id']}/complete").json()
    assert "fern" not in api.prompt()
    at(16, 0)
    assert api.post(f"reminders/{reminder['id']}/complete").json() == done
    assert api.get("reminders?status=completed").json()["results"] == [done]


def test_the_owner_sets_and_completes_one_on_its_page(api, site, soul):
    address = f"/souls/{soul.slug}/reminders/"
    api.prompt()
    site.post(address, {"text": "Call <Ana>", "due": "2020-01-01"})
    assert "the owner's, due 2020-01-01:\n> Call <Ana>" in api.prompt()
    assert "Call &lt;Ana&gt;" in site.get(address).text
    site.post(f"{address}{Reminder.objects.get().pk}/complete/")
    assert "Call <Ana>" not in api.prompt()


def test_a_refused_reminder_keeps_what_was_typed(site, soul):
    for text, due in [("x" * 501, "2027-01-01"), ("Early", "0001-01-01")]:
        answer = site.post(f"/souls/{soul.slug}/reminders/", {"text": text, "due": due})
        assert (answer.status_code, text in answer.text) == (400, True)


@pytest.fixture
def fern(agent, soul):
    return reminders.add(agent, soul, "Water the fern", EVENING)


def list_log(soul):
    return [str(entry) for entry in soul.audit_entries.filter(verb__startswith="reminder.").order_by("pk")]


def test_a_reworded_reminder_is_the_owners_and_keeps_its_time_of_day(site, api, fern):
    assert "your own, due 2020-01-01" in api.prompt()
    address = f"{PAGE}{fern.pk}/"
    submit(site, address, read_fields(site.get(address)), text="Water the palm")
    assert "the owner's, due 2020-01-01:\n> Water the palm" in api.prompt()
    assert Reminder.objects.get().due_at == EVENING


def test_a_reminder_that_is_put_off_leaves_the_prompt_and_stays_the_agents(site, api, fern):
    assert "fern" in api.prompt()
    address = f"{PAGE}{fern.pk}/"
    submit(site, address, read_fields(site.get(address)), due="2999-01-01")
    assert ("fern" in api.prompt(), Reminder.objects.get().by_owner) == (False, False)


def test_an_edit_keeps_what_was_done_meanwhile_or_shows_the_conflict(site, owner, agent, soul, fern):
    address = f"{PAGE}{fern.pk}/"
    opened = read_fields(site.get(address))
    reminders.edit(owner, soul, fern.pk, "Water the palm", EVENING)
    reminders.complete(agent, soul, fern.pk)
    conflict = submit(site, address, opened, text="Water the ivy")
    assert (conflict.status_code, read_fields(conflict)["text"]) == (400, "Water the ivy")
    assert "changed to “Water the palm”" in conflict.text
    submit(site, address, opened, due="2021-01-01")
    saved = Reminder.objects.get()
    assert (saved.text, saved.due_at.year, bool(saved.completed_at)) == ("Water the palm", 2021, True)
    assert "This reminder is completed" in site.get(PAGE).text


def test_a_key_typed_into_a_reminder_is_masked(owner, soul, fern):
    key = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    assert key not in reminders.edit(owner, soul, fern.pk, f"Renew {key}", EVENING).text


def test_reopening_and_removing_reach_the_agent_and_the_log_holds_no_text(site, api, owner, soul, fern):
    reminders.edit(owner, soul, fern.pk, fern.text, fern.due_at)
    reminders.edit(owner, soul, fern.pk, "Water the big fern", fern.due_at)
    api.post(f"reminders/{fern.pk}/complete")
    assert "fern" not in api.prompt()
    for _ in range(2):
        site.post(f"{PAGE}{fern.pk}/reopen/")
    assert "fern" in api.prompt()
    assert "Removed “Water the big fern”" in site.post(f"{PAGE}{fern.pk}/remove/", follow=True).text
    assert "fern" not in api.prompt()
    assert api.post(f"reminders/{fern.pk}/complete").status_code == 404
    for act in ("complete", "reopen", "remove"):
        assert "has been removed" in site.post(f"{PAGE}{fern.pk}/{act}/", follow=True).text
    assert list_log(soul) == [f"olive {did} reminder {fern.pk}" for did in ("edited", "reopened", "removed")]


@pytest.mark.parametrize(
    ("change", "more"), [(reminders.edit, ("New", EVENING)), (reminders.reopen, ()), (reminders.remove, ())]
)
def test_only_the_owner_of_a_soul_in_use_changes_a_reminder(owner, outsider, agent, soul, fern, change, more):
    other = souls.create(owner, "Other", {})
    for actor, place, error in [
        (agent, soul, Forbidden),
        (outsider, soul, NotFound),
        (owner, other, NotFound),
    ]:
        with pytest.raises(error):
            change(actor, place, fern.pk, *more)
    souls.set_archived(owner, soul, True)
    with pytest.raises(Archived):
        change(owner, soul, fern.pk, *more)


def test_a_reminder_that_was_completed_long_ago_can_still_be_reopened(site, owner, soul):
    for number in range(11):
        reminders.complete(owner, soul, reminders.add(owner, soul, f"Chore {number}.").pk)
    page = site.get(PAGE).text
    assert ("Chore 0." in page, f"{PAGE}completed/" in page) == (False, True)
    assert f"{PAGE}{soul.reminders.earliest('pk').pk}/reopen/" in site.get(f"{PAGE}completed/").text
