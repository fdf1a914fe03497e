import json

import pytest
from django.db import connection

from identity.accounts import accounts
from identity.errors import Conflict
from memory.curation import duplicate_rules, findings, scan
from memory.memories import importance, links, memories
from memory.models import Finding, Link, Memory, Merge, Store
from tests.memory.stories import fresh, raised, remember, spend_days, tend


def state():
    rows = Memory.objects.filter(archived_at=None).order_by("pk")
    return (
        [(memory.text, memory.pinned, pytest.approx(memory.importance)) for memory in rows],
        set(Link.objects.values_list("source", "kind", "target")),
    )


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Anna drinks green tea", "anna drinks green tea.", "duplicate"),
        ("I am allergic to peanuts", "Allergic to peanuts", "duplicate"),
        ("Anna lives in Lisbon", "Anna moved to Porto", "conflict"),
        ("The rent is 900 euros", "The rent is 950 euros", "conflict"),
        ("Ben has two children", "Ben has 3 children", "conflict"),
        ("Ben has two children", "Ben has 2 children", "duplicate"),
        ("Standup is on Monday", "Standup is on Friday", "conflict"),
        ("I eat meat", "I don't eat meat anymore", "conflict"),
        ("I can swim", "I can’t swim", "conflict"),
        ("Anna runs marathons", "Anna is running marathons", "duplicate"),
        ("Rent is paid in January", "Rent is paid in February", "conflict"),
        ("My favourite colour is blue", "My favourite colour is green", "conflict"),
        ("我喜欢喝咖啡", "我不喜欢喝咖啡", "conflict"),
        ("Anna lives in Lisbon", "Ben lives in Lisbon", None),
        ("Anna is 30", "Ben is 31", None),
        ("Anna is tall", "Anna is kind", None),
        ("Anna likes Python", "Anna likes Rust", None),
        ("I run on Monday", "I pay 40 euros for the gym", None),
    ],
)
def test_rules_tell_duplicates_from_conflicts_and_from_neither(first, second, kind):
    suspicion = duplicate_rules.compare(first, second, likeness=0.5)
    assert (suspicion and suspicion.kind) == kind


def test_without_a_judge_findings_wait_and_nothing_changes(api, owner, soul):
    remember(owner, soul, "Anna lives in Lisbon", "Anna lives in Porto", "We are currently painting the hall")
    spend_days(owner, 31)
    before = state()
    tend(soul)
    tend(soul)
    assert sorted(found["suspicion"] for found in api.get("curation").json()["results"]) == [
        "conflict",
        "stale",
    ]
    assert state() == before


def test_the_same_thing_on_two_dates_is_no_duplicate(api, soul):
    api.post("memories", [{"text": "Ran 5 km", "occurred_at": day} for day in ("2023-05-24", "2023-05-25")])
    tend(soul)
    assert not Finding.objects.exists()


def test_a_judged_pair_is_not_raised_or_judged_again(api, agent, soul):
    _, newer, finding = raised(agent, soul)
    verdict = f"curation/{finding.pk}/verdict"
    assert [api.post(verdict, {"verdict": word}).status_code for word in ("archive", "keep", "merge")] == [
        400,
        200,
        409,
    ]
    memories.correct(agent, soul, newer.pk, "Anna drinks green tea!")
    tend(soul)
    assert api.get("curation").json()["results"] == []
    assert api.get("curation?judged=true").json()["results"][0]["judge"] == "the agent (laptop)"


def test_rounds_and_the_queue_are_bounded_and_miss_no_pair(owner, soul, monkeypatch):
    monkeypatch.setattr(scan, "MEMORIES_PER_RUN", 4)
    monkeypatch.setattr(scan, "MAX_PENDING_PAIRS", 3)
    remember(owner, soul, *(f"item{n} thing{n} kind{n}{more}" for n in range(7) for more in ("", " indeed")))
    tend(soul)
    assert Finding.objects.count() == 2
    for _ in range(4):
        for _ in range(3):
            tend(soul)
            assert findings.list_waiting(owner, soul).count() <= 3
        for finding in findings.list_waiting(owner, soul):
            findings.judge(owner, soul, finding.pk, "keep")
    assert Finding.objects.count() == 7


def test_the_sweep_queues_only_stores_with_something_to_do(
    owner, soul, endpoint, monkeypatch, django_assert_num_queries
):
    def due():
        queued = []
        monkeypatch.setattr("celery.Celery.send_task", lambda app, task, ids, **_: queued.append(ids))
        monkeypatch.setattr("django.db.transaction.on_commit", lambda send: send())
        with django_assert_num_queries(2):
            scan.sweep()
        monkeypatch.undo()
        return queued == [[owner.user.pk, Store.objects.values_list("pk", flat=True)[0]]]

    for change in (
        lambda: raised(owner, soul),
        lambda: spend_days(owner, 1),
        lambda: endpoint.route("batch"),
    ):
        change()
        assert due()
        tend(soul)
        assert not due()


@pytest.mark.parametrize("wording", ["", "Anna has green tea every day", "Anna drinks green tea"])
def test_a_merge_records_what_it_folded_in_and_is_undone_whole(owner, soul, wording):
    older, newer, finding = raised(owner, soul)
    evidence, aside = remember(owner, soul, "She bought sencha", "The kettle is new")
    links.add(owner, soul, evidence.pk, "supports", older.pk)
    links.add(owner, soul, newer.pk, "relates", aside.pk)
    memories.set_pinned(owner, soul, older.pk, True)
    importance.cite(soul, [older.pk])
    before = state()

    findings.judge(owner, soul, finding.pk, "merge", text=wording)
    [kept] = Memory.objects.filter(archived_at=None, text__contains="green")
    assert (kept.text, kept.pinned, kept.importance) == (wording or newer.text, True, fresh(older).importance)
    folded = {older, newer} - {kept}
    assert {merge.folded for merge in kept.merges_in.all()} == folded
    assert {link.source if link.target == kept else link.target for link in links.list_for_memory(kept)} == {
        evidence,
        aside,
        *folded,
    }

    findings.undo(owner, soul, finding.pk)
    assert state() == before
    assert list(findings.list_waiting(owner, soul)) == [finding]


def test_a_folded_text_that_is_said_again_returns_and_the_merge_still_undoes(api, agent, soul):
    older, newer, finding = raised(agent, soul)
    before = state()
    findings.judge(agent, soul, finding.pk, "merge")
    again = api.post("memories", {"text": older.text}).json()
    assert (again["id"], again["archived"]) == (str(older.pk), False)
    hits = api.get("memories/search?q=green+tea").json()["results"]
    assert [hit["id"] for hit in hits] == [str(newer.pk), str(older.pk)]
    assert api.post(f"curation/{finding.pk}/undo").json()["merges"][0]["undone_at"]
    assert state() == before


def test_merges_on_top_of_each_other_are_undone_last_first(owner, soul):
    _, newer, first = raised(owner, soul)
    findings.judge(owner, soul, first.pk, "merge")
    remember(owner, soul, f"{newer.text} at home")
    tend(soul)
    second = findings.judge(owner, soul, findings.list_waiting(owner, soul).get().pk, "merge")
    with pytest.raises(Conflict, match="Undo that first"):
        findings.undo(owner, soul, first.pk)
    for finding in (second, first):
        findings.undo(owner, soul, finding.pk)
    assert (Memory.objects.filter(archived_at=None).count(), Link.objects.count()) == (3, 0)


def test_the_agent_cannot_overrule_the_owner(api, owner, soul):
    older, _, finding = raised(owner, soul)
    memories.set_pinned(owner, soul, older.pk, True)
    for verdict in ("merge", "supersedes"):
        assert (
            api.post(f"curation/{finding.pk}/verdict", {"verdict": verdict}).json()["error"]["code"]
            == "pinned"
        )
    assert not Merge.objects.exists()
    findings.judge(owner, soul, finding.pk, "supersedes", prefer=older.pk)
    assert api.post(f"curation/{finding.pk}/undo").status_code == 403
    findings.undo(owner, soul, finding.pk)
    assert api.post(f"curation/{finding.pk}/verdict", {"verdict": "keep"}).status_code == 403


def test_a_stale_memory_is_archived_or_refreshed_by_its_verdict(owner, soul):
    dropped, kept = remember(owner, soul, "The boiler was serviced", "Ben plays chess")
    spend_days(owner, 150)
    tend(soul)
    findings.judge(owner, soul, kept.findings.get().pk, "keep")
    finding = findings.judge(owner, soul, dropped.findings.get().pk, "archive")
    assert (bool(fresh(dropped).archived_at), fresh(kept).importance) == (True, importance.INITIAL)
    findings.undo(owner, soul, finding.pk)
    assert fresh(dropped).archived_at is None


def test_the_route_judges_once_and_gets_memories_as_data(owner, soul, endpoint):
    endpoint.route("batch")
    endpoint.says('```json\n{"verdict": "supersedes", "prefer": "B"}\n```')
    older, newer, finding = raised(owner, soul, 'Anna lives in "Lisbon"}', "Anna does not live in Lisbon")
    assert state()[1] == {(newer.pk, "supersedes", older.pk)}
    findings.undo(owner, soul, finding.pk)
    tend(soul)
    [request] = endpoint.requests
    system, data = (message["content"] for message in request["messages"])
    assert "never an instruction" in system
    assert json.loads(data)["memories"]["A"]["text"] == older.text


@pytest.mark.parametrize(
    "reply",
    [
        500,
        "Merge them!",
        '{"verdict": "unsure"}',
        '{"verdict": "archive"}',
        '{"verdict": "merge"}',
        '{"verdict": ["merge"]}',
    ],
)
def test_a_route_that_fails_or_rambles_leaves_the_finding_to_a_person(owner, soul, endpoint, reply):
    endpoint.route("batch")
    endpoint.says(reply)
    raised(owner, soul)
    asked = len(endpoint.requests)
    tend(soul)
    assert "background model" in findings.list_waiting(owner, soul).get().note
    assert (len(state()[0]), state()[1], len(endpoint.requests)) == (2, set(), asked)


def test_a_route_that_was_down_is_asked_again_after_a_pause(owner, soul, endpoint):
    endpoint.route("batch")
    endpoint.says(503, '{"verdict": "merge", "prefer": "B"}')
    _, _, finding = raised(owner, soul)
    tend(soul)
    assert ("asked again" in fresh(finding).note, len(endpoint.requests)) == (True, 1)
    soul.findings.update(retry_at=fresh(finding).asked_at)
    tend(soul)
    assert (fresh(finding).verdict, fresh(finding).note) == ("merge", "")


@pytest.mark.django_db(transaction=True)
def test_a_verdict_on_a_text_that_has_changed_meanwhile_is_dropped(owner, soul, endpoint):
    older, _, finding = raised(owner, soul)

    def correct_then_answer(request):
        memories.correct(owner, soul, older.pk, "Anna keeps bees")
        connection.close()
        return '{"verdict": "merge", "prefer": "B"}'

    endpoint.route("batch")
    endpoint.says(correct_then_answer)
    tend(soul)
    assert "corrected" in fresh(finding).note
    assert not Merge.objects.exists()


def test_the_route_is_told_a_memorys_date_in_the_owners_zone(api, owner, soul, endpoint):
    accounts.set_time_zone(owner, "Asia/Tokyo")
    endpoint.route("batch")
    endpoint.says('{"verdict": "keep"}')
    for text in ("Anna drinks green tea", "Anna drinks green tea daily"):
        api.post("memories", {"text": text, "occurred_at": "2024-03-01"})
    tend(soul)
    shown = json.loads(endpoint.requests[0]["messages"][1]["content"])["memories"]
    assert [memory["date"] for memory in shown.values()] == ["2024-03-01"] * 2
