from datetime import UTC, datetime

from identity.accounts import accounts
from memory.models import Reminder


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
