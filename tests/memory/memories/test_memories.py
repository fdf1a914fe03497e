from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import permutations
from unittest.mock import Mock

import pytest

from identity.accounts import accounts
from memory.memories import memories, time_zone_change
from memory.models import Memory


def remember(api, text, **more):
    return api.post("memories", {"text": text, **more}).json()["id"]


def test_equal_text_is_one_memory_unless_the_stated_dates_differ(api):
    undated = remember(api, "Ran in Café Park")
    assert remember(api, " Ran in  Cafe\u0301 Park\n") == undated
    assert remember(api, "Ran in Café Park", occurred_at="2023-05-24") == undated
    assert remember(api, "Ran in Café Park", occurred_at="2023-05-24T02:00:00+02:00") == undated
    assert remember(api, "Ran in Café Park", occurred_at="2023-06-01") != undated
    assert remember(api, "Ran in Café Park") == undated
    assert Memory.objects.count() == 2


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
def test_an_old_fact_keeps_its_own_date_in_any_time_zone(api, owner, zone):
    accounts.set_time_zone(owner, zone)
    memory = remember(api, "In Lisbon last week", occurred_at="2023-05-24")
    assert api.get(f"memories/{memory}").json()["occurred_at"].startswith("2023-05-24")


def test_a_date_stays_the_same_day_when_the_owners_zone_changes(api, owner):
    dated = remember(api, "In Lisbon", occurred_at="2023-05-24")
    timed = remember(api, "Landed", occurred_at="2023-05-24T03:00:00Z")
    api.post("reminders", {"text": "Call", "due_at": "2030-01-02"})
    time_zone_change.set_time_zone(owner, "America/Los_Angeles")
    assert remember(api, "In Lisbon", occurred_at="2023-05-24") == dated
    assert api.get(f"memories/{timed}").json()["occurred_at"] == "2023-05-23T20:00:00-07:00"
    assert api.get("reminders").json()["results"][0]["due_at"].startswith("2030-01-02")


@pytest.mark.parametrize("zones", list(permutations(["Pacific/Honolulu", "Pacific/Kiritimati"])))
def test_dates_stay_between_zones_that_are_a_whole_day_apart(api, owner, zones):
    days = [f"2030-01-{day}" for day in range(10, 20)]
    time_zone_change.set_time_zone(owner, zones[0])
    for day in days:
        remember(api, "Swam", occurred_at=day)
        api.post("reminders", {"text": "Swim", "due_at": day})
    time_zone_change.set_time_zone(owner, zones[1])
    assert sorted(each["occurred_at"][:10] for each in api.get("memories").json()["results"]) == days
    assert sorted(each["due_at"][:10] for each in api.get("reminders").json()["results"]) == days


def test_a_line_that_is_said_every_day_is_read_under_its_own_dates_alone(owner, soul, monkeypatch):
    days = [datetime(2020, 1, 1, tzinfo=UTC) + timedelta(number) for number in range(50)]
    stored = memories.remember(owner, soul, [memories.Fact("Nothing new.", day) for day in days[:-1]])
    read = Mock(wraps=Memory.from_db)
    monkeypatch.setattr(Memory, "from_db", read)
    again, new = memories.remember(owner, soul, [memories.Fact("Nothing new.", days[n]) for n in (7, -1)])
    assert again == stored[7] and new not in stored and read.call_count == 1


def test_an_undated_memory_takes_only_the_first_date_of_a_list(owner, soul):
    first, second = (datetime(2020, 1, day, tzinfo=UTC) for day in (1, 2))
    said = [memories.Fact("Tea.", day) for day in (None, first, second, None, second)]
    rows = memories.remember(owner, soul, said)
    assert [row.occurred_at for row in rows] == [first, first, second, first, second]
    assert soul.memories.count() == 2


def test_a_wrong_date_can_be_taken_away(api):
    memory = remember(api, "In Lisbon", occurred_at="2023-05-24")
    assert api.patch(f"memories/{memory}", {"occurred_at": None}).json()["occurred_at"] is None


def test_a_list_is_answered_in_order_with_repeats_as_one(api):
    known = remember(api, "B")
    results = api.post("memories", [{"text": text} for text in "ABAC"]).json()["results"]
    assert [result["text"] for result in results] == list("ABAC")
    assert (results[1]["id"], results[2]["id"]) == (known, results[0]["id"])


@pytest.mark.parametrize(
    ("body", "status", "names"),
    [
        ([{"text": "Fine"}, {"text": "é" * 8193}], 413, "Memory 2: A memory may be at most 16 KiB"),
        ([{"text": "Fine"}, {"text": "Odd", "occurred_at": "last week"}], 400, "item 2, occurred_at"),
        ([{"text": f"{number}"} for number in range(1001)], 400, "1,000"),
        ([{"text": "Fine"}, None], 400, "null"),
        ({"text": "Far", "occurred_at": "9999-12-31T23:59:59-12:00"}, 400, "occurred_at"),
        ({"text": " "}, 400, "empty"),
        ("text", 400, "dictionary"),
    ],
    ids=range(7),
)
def test_one_bad_memory_stores_none_and_is_named(api, body, status, names):
    answer = api.post("memories", body)
    assert (answer.status_code, Memory.objects.count()) == (status, 0)
    assert names in answer.json()["error"]["message"]


def test_a_correction_keeps_the_earlier_text_and_may_not_make_a_twin(api):
    memory, other = remember(api, "Lives in Porto"), remember(api, "Has a cat")
    corrected = api.patch(f"memories/{memory}", {"text": "Lives in Braga"}).json()
    assert (corrected["text"], [old["text"] for old in corrected["history"]]) == (
        "Lives in Braga",
        ["Lives in Porto"],
    )
    assert (
        f"Memory {other}" in api.patch(f"memories/{memory}", {"text": "Has a cat"}).json()["error"]["message"]
    )


def test_an_archived_memory_returns_when_it_is_said_again_and_an_agent_cannot_erase(api):
    memory = remember(api, "Has a cat")
    assert api.patch(f"memories/{memory}", {"archived": True}).json()["archived"]
    assert api.get("memories?archived=false").json()["results"] == []
    assert api.request("DELETE", f"memories/{memory}").status_code == 405
    assert api.post("memories", {"text": "Has a cat"}).json()["archived"] is False


def test_the_agent_cannot_archive_what_the_owner_pinned(api, owner, soul):
    memory = remember(api, "Allergic to peanuts")
    memories.set_pinned(owner, soul, int(memory), True)
    assert api.patch(f"memories/{memory}", {"text": "Changed too", "archived": True}).status_code == 409
    assert Memory.objects.get().text == "Allergic to peanuts"


def test_a_password_is_never_stored_on_any_path(api):
    memory = api.post("memories", {"text": "My password is hunter2"}, Idempotency_Key="k").json()
    assert memory["text"].startswith("My password is [redacted password #")
    assert "hunter3" not in api.patch(f"memories/{memory['id']}", {"text": "Now password: hunter3"}).text


def test_ten_identical_memories_at_once_are_one(installation):
    installation.env["SOULKEEP_EMBEDDER"] = "off"
    token = installation.init()["token"]
    installation.serve()
    with ThreadPoolExecutor(10) as pool:
        answers = pool.map(
            lambda _: installation.api(token, "POST", "memories", json={"text": "Once"}), range(10)
        )
    assert len({answer.json()["id"] for answer in answers}) == 1
