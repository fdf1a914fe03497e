import json
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from identity.errors import Forbidden, Invalid
from identity.models import Secret
from inference.models import Route
from memory.curation import llm_judge
from memory.forgetting import erasure, hiding
from memory.memories import memories
from memory.models import Finding, HiddenText, HistoryImport, Memory, Message, Session
from memory.sessions import sessions, summaries
from serving import soul_copies
from tests.api.test_mcp_tools import Caller
from tests.transfer.history.exports import BEES, BREAD, MARCH, conversation, record, zip_export
from tests.transfer.history.readers import logs
from transfer.history import history_imports, staging

PRIVATE = "My brother Anselm was arrested in Tromsø last winter."
KEY = "sk-ant-api03-" + "aB3dE6gH9j" * 9


def import_items(actor, soul, folder, *items, report=lambda row: None, **options):
    """Import conversations or records in this process, and return the import's row."""
    path = folder / ("memories.json" if "memory" in items[0] else "conversations.json")
    path.write_text(json.dumps(items))
    return import_path(actor, soul, path, report=report, **options)


def import_path(actor, soul, path, *, report=lambda row: None, **options):
    with history_imports.previewing(actor, soul, path, staging.get_project_as_written, report) as row:
        history_imports.start(actor, row, report=report, **options)
    return row


@pytest.fixture
def run(owner, soul, tmp_path, settings):
    settings.SOULKEEP_HOME = tmp_path
    return partial(import_items, owner, soul, tmp_path)


@pytest.fixture
def remove(owner):
    return lambda row: history_imports.remove(owner, row, lambda row: None)


def list_texts():
    return list(Message.objects.values_list("text", flat=True))


def read_visible():
    """All the text that a token can reach."""
    rows = (Message.objects.values_list("text"), Session.objects.values_list("title"))
    return str([*map(list, rows), list(Memory.objects.values_list("text", "context", "quote"))])


def test_a_conversation_becomes_a_closed_session_that_is_recalled_with_its_date(run, api, tmp_path):
    row = run(conversation("bees", *BEES), conversation("bread", *BREAD, start=MARCH - timedelta(days=40)))
    assert (row.state, row.conversation_count, row.message_count) == ("done", 2, 4)
    found = api.get("memories/search?q=which hive has the old queen").json()["results"][0]
    assert (found["kind"], found["occurred_at"][:10]) == ("passage", "2023-03-14")
    session = api.get(f"sessions/{Memory.objects.get(pk=found['id']).session_id}").json()
    assert [session[name] for name in ("title", "tool", "status", "imported", "pending")] == [
        "Bees",
        "chatgpt",
        "closed",
        True,
        False,
    ]
    assert (session["created_at"][:16], session["closed_at"][:16]) == ("2023-03-14T09:30", "2023-03-14T09:31")
    assert not list(tmp_path.glob("uploads/*"))


TURN = [("user", BEES[0]), ("assistant", BEES[1])]
CLAUDE_TURN = logs.claude_message("u", "human", BEES[0]), logs.claude_message("a", "assistant", BEES[1])
CODEX_TURN = logs.codex_item("UserMessage", BEES[0]), logs.codex_item("AgentMessage", BEES[1])


@pytest.mark.parametrize(
    ("tool", "name", "content", "project"),
    [
        ("chatgpt", "conversations.json", [conversation("bees", *BEES, start=logs.MOMENT)], ""),
        ("claude-ai", "conversations.json", [logs.claude_ai(*CLAUDE_TURN)], ""),
        ("claude-code", "log.jsonl", logs.claude_code(*TURN), "/work/api"),
        ("codex", "log.jsonl", logs.codex(*CODEX_TURN), "/work/api"),
        ("openclaw", "log.jsonl", logs.openclaw(*TURN), "/work/claw"),
        ("mem0", "memories.json", {"results": [record("a", BEES[1], "2026-03-01")]}, None),
    ],
)
def test_each_format_is_stored_once_and_recalled_with_its_date(
    owner, soul, secret, settings, tmp_path, tool, name, content, project
):
    settings.SOULKEEP_HOME = tmp_path
    path = logs.write_zip(tmp_path / "export.zip", {name: content})
    assert [import_path(owner, soul, path).total for _ in range(2)] == [1, 0]
    best = Caller(secret)("recall", query="how old is the queen of the eastern hive")["results"][0]
    assert best["text"].endswith(BEES[1]) and best["occurred_at"].startswith("2026-03-01")
    stored = [(each.tool, each.project, each.status, list_texts()) for each in soul.sessions.all()]
    assert stored == ([] if project is None else [(tool, project, "closed", list(BEES))])


def test_imported_sessions_stay_out_of_working_memory_until_one_is_resumed(run, agent, soul, api):
    before = api.prompt()
    run(conversation("bees", *BEES, start=timezone.now() - timedelta(hours=1)))
    session = soul.sessions.get()
    summaries.set_summary(
        session, summaries.Summary("We chose a hive.", Session.Author.MODEL), timezone.now()
    )
    session.save()
    assert "Recent sessions" not in before + api.prompt()
    sessions.add_message(agent, soul, session.pk, "user", "And the western hive, what of that one?")
    sessions.close(agent, soul, session.pk, summary="We spoke of the western hive.")
    assert "western hive" in api.prompt()


def test_a_model_reads_an_import_only_if_the_owner_asks(run, soul):
    with pytest.raises(Invalid, match="No language model"):
        run(conversation("bread", *BREAD), uses_model=True)
    Route.objects.create(name="batch", base_url="http://127.0.0.1:9", model="unused")
    run(conversation("bees", *BEES))
    run(conversation("bread", *BREAD), uses_model=True)
    assert {session.title: session.pending for session in soul.sessions.all()} == {
        "Bees": False,
        "Bread": True,
    }

    row = run(record("a", "Drinks green tea"), record("b", "Drinks green tea daily"))
    first, second = row.facts.all()
    Finding.objects.create(owner=soul.owner, soul=soul, kind="duplicate", memory=first, other=second)
    assert not llm_judge.list_due().exists()
    HistoryImport.objects.update(uses_model=True)
    assert llm_judge.list_due().exists()


def test_secrets_are_masked_also_in_a_title_that_ends_inside_one(run):
    opening = f"{'Please look at this. ' * 3}{KEY}"
    row = run(conversation("key", opening, f"Do not share {KEY}.", title=opening[:85]))
    assert "aB3dE6" not in read_visible()
    assert row.masked_count == 2


def test_what_was_off_the_record_is_hidden_with_its_title_until_it_is_restored(run, owner, soul):
    run(
        conversation(
            "family",
            f"Off the record: {PRIVATE}",
            "I am sorry about Anselm.",
            *BEES,
            title="A sibling in jail",
        )
    )
    assert not any(word in read_visible() for word in ("Anselm", "jail"))
    assert "eastern hive" in read_visible()
    hiding.restore(owner, soul, soul.hidings.get().pk)
    assert soul.sessions.get().title == "A sibling in jail"


def test_an_old_request_to_forget_hides_only_what_was_said_before_it(run, owner, soul):
    memories.remember(owner, soul, [memories.Fact("I live in Porto.")])
    request = conversation(
        "request", "Forget that I live in Porto.", "Done.", start=MARCH + timedelta(days=1)
    )
    run(request, conversation("home", "I live in Porto.", "A fine city."))
    assert list(soul.memories.filter(text__contains="Porto").values_list("kind", flat=True)) == ["fact"]


def test_a_second_import_adds_only_new_conversations_and_messages(run, soul):
    run(conversation("bees", *BEES))
    again = run(conversation("bees", *BEES, "And then?", "Feed them."), conversation("bread", *BREAD))
    assert (again.conversation_count, again.message_count) == (2, 4)
    bees = soul.sessions.get(title="Bees")
    assert [message.text for message in bees.messages.all()] == [*BEES, "And then?", "Feed them."]
    assert bees.closed_at == MARCH + timedelta(minutes=3)
    assert run(conversation("bees", *BEES), conversation("bread", *BREAD)).total == 0


def test_a_conversation_that_an_export_holds_twice_is_stored_once(run):
    row = run(conversation("bees", *BEES, "And then?"), conversation("bees", *BEES))
    assert (row.conversation_count, list_texts()) == (1, [*BEES, "And then?"])


def test_a_copy_of_the_soul_knows_what_was_imported(run, owner, soul, tmp_path):
    run(conversation("bees", *BEES))
    twin = soul_copies.copy_soul(owner, soul, "Twin")
    assert import_items(owner, twin, tmp_path, conversation("bees", *BEES, "And then?")).message_count == 1


def capture(agent, soul, *said, closes=True):
    """Store messages in the conversation `bees` as hooks do, without the ids that its log has."""
    session, _ = sessions.start(agent, soul, "chatgpt:bees")
    for role, text in said:
        sessions.add_message(agent, soul, session.pk, role, text)
    if closes:
        sessions.close(agent, soul, session.pk)
    return session


def test_a_conversation_that_hooks_captured_in_part_is_completed_once(run, remove, agent, soul):
    whole = conversation("bees", *BEES, "Yes.", "And feed them?", "Yes.", "Good.", f"Use  {KEY}", "No.")
    capture(agent, soul, ("user", "Yes."), ("assistant", "Good."), ("user", f"Use {KEY}"))
    captured = list_texts()
    row = run(whole)
    assert list_texts() == [*captured, *BEES, "And feed them?", "Yes.", "No."]
    assert run(whole).message_count == 0
    remove(row)
    assert list_texts() == captured


def test_a_conversation_that_hooks_are_still_sending_is_not_completed(run, agent, soul):
    capture(agent, soul, ("user", BEES[0]), closes=False)
    assert run(conversation("bees", *BEES)).message_count == 0


@pytest.mark.parametrize("prompt", [f"Off the record: {PRIVATE}", PRIVATE], ids=["hidden", "erased"])
def test_the_missed_reply_to_a_captured_prompt_does_not_give_it_away(run, owner, agent, soul, prompt):
    capture(agent, soul, ("user", prompt), ("user", BEES[0]))
    if prompt == PRIVATE:
        erasure.erase_memory(owner, soul, soul.memories.get(text=PRIVATE).pk)
    run(conversation("bees", prompt, "I am sorry about Anselm.", *BEES))
    assert "Anselm" not in read_visible()


def test_what_hooks_add_to_an_imported_conversation_is_not_imported_again(run, agent, soul):
    run(conversation("bees", *BEES))
    capture(agent, soul, ("user", "And then?"), ("assistant", "Feed them."))
    run(conversation("bees", *BEES, "And then?", "Feed them.", *BREAD))
    assert list_texts() == [*BEES, "And then?", "Feed them.", *BREAD]


def test_an_agent_lists_conversations_by_their_own_dates_across_pages(run, agent, soul, api, secret):
    sessions.start(agent, soul, "today")
    run(conversation("bread", *BREAD, start=MARCH + timedelta(days=9)))
    run(conversation("bees", *BEES), conversation("wasps", *BEES))
    keys, route = [], "sessions?limit=1"
    while route:
        page = api.get(route).json()
        keys += [session["key"] for session in page["results"]]
        route = (page["next"] or "").partition("/api/v1/")[2]
    assert keys == ["today", "chatgpt:bread", "chatgpt:wasps", "chatgpt:bees"]
    assert [each["key"] for each in Caller(secret)("look_up", kind="sessions")["results"]] == keys
    assert "Start again" in api.get("sessions?after=999999").text


def test_a_conversation_that_hooks_captured_is_not_added_again_even_once_erased(run, owner, agent, soul):
    session = capture(agent, soul, ("user", BEES[0]), ("assistant", BEES[1]))
    assert run(conversation("bees", *BEES)).message_count == 0
    erasure.erase_session(owner, soul, session.pk)
    assert run(conversation("bees", *BEES)).message_count == 0


def test_an_erased_session_does_not_come_back(run, owner, soul):
    run(conversation("family", PRIVATE, "I am sorry."))
    erasure.erase_session(owner, soul, soul.sessions.get().pk)
    run(conversation("family", PRIVATE, "I am sorry."))
    assert not soul.sessions.exists()


def test_erased_words_do_not_come_back_even_after_their_import_was_removed(run, remove, owner, soul):
    family = conversation("family", PRIVATE, "I am sorry.", *BEES, title="A sibling in jail")
    row = run(family)
    erasure.erase_memory(owner, soul, soul.memories.get(text=PRIVATE).pk)
    run(family)
    remove(row)
    run(family, conversation("other", f"Hello. {PRIVATE}", "Oh.", title="Prison visits"))
    assert not any(word in read_visible() for word in ("Anselm", "jail", "Prison"))
    assert "eastern hive" in read_visible()


def test_records_become_dated_facts_once_and_stay_hidden_erased_or_corrected(run, owner, soul):
    texts = [
        "Keeps bees in Lisbon",
        PRIVATE,
        "Is allergic to walnuts and pecans",
        "Works at the harbour office",
    ]
    records = [record(str(number), text) for number, text in enumerate(texts)]
    assert run(*records).fact_count == 4
    bees, private, allergy, work = soul.memories.order_by("pk")
    assert (bees.kind, bees.origin, str(bees.date.date())) == ("fact", "import", "2024-05-06")
    erasure.erase_memory(owner, soul, private.pk)
    hiding.forget(owner, soul, allergy.pk)
    memories.correct(owner, soul, work.pk, "Is retired")
    assert run(*records, record("new", "Cycles to the market")).fact_count == 1
    assert {fact.text for fact in soul.memories.all()} == {bees.text, "Is retired", "Cycles to the market"}


def test_removing_an_import_leaves_nothing_of_it_and_all_else(run, remove, owner, soul, api):
    [own] = memories.remember(owner, soul, [memories.Fact("Keeps bees in Lisbon")])
    said = ["Remember that my PIN is 4821.", "Noted.", f"Off the record: {PRIVATE}", "I see.", *BEES]
    rows = [run(conversation("bees", *said)), run(record("a", own.text), record("b", "Rows on the Tagus"))]
    assert Secret.objects.exists() and api.get("memories/search?q=requeen").json()["results"]
    for row in rows:
        remove(row)
    assert list(Memory.with_hidden.all()) == [own]
    assert not any(model.objects.exists() for model in (Session, Message, HiddenText, HistoryImport, Secret))
    assert not soul.hidings.exists() and not api.get("memories/search?q=requeen").json()["results"]
    assert run(conversation("bees", *said)).message_count == 6


def test_removing_one_of_two_imports_of_a_conversation_keeps_the_others_messages(run, remove):
    first = run(conversation("bees", *BEES))
    run(conversation("bees", *BEES, "Yes, that one.", "Feed them."))
    assert "eastern" in Memory.objects.get(text="Yes, that one.").context
    remove(first)
    assert list_texts() == ["Yes, that one.", "Feed them."]
    assert "eastern" not in read_visible()


class Killed(BaseException):
    pass


def test_an_interrupted_import_goes_on_inside_a_conversation_without_its_source(run, monkeypatch, tmp_path):
    said = [f"Message number {number}." for number in range(7)]
    monkeypatch.setattr("transfer.importers.attempts.BATCH_ROWS", 2)
    with monkeypatch.context() as patch, pytest.raises(Killed):

        def die_after_four(attempt):
            if Message.objects.count() >= 4:
                raise Killed

        patch.setattr("transfer.importers.attempts.Attempt.renew_lease", die_after_four)
        run(conversation("long", *said), conversation("bees", *BEES, start=MARCH + timedelta(days=1)))
    assert list_texts() == said[:4]
    (tmp_path / "conversations.json").unlink()
    history_imports.advance(HistoryImport.objects.get().pk)
    row = HistoryImport.objects.get()
    assert list_texts() == [*said, *BEES]
    assert (row.state, row.conversation_count, row.message_count) == ("done", 2, 9)


def test_an_import_that_is_removed_while_it_runs_stores_no_more(run, owner):
    def remove_after_first(row):
        if row.state == "running":
            history_imports.remove(owner, HistoryImport.objects.get(), lambda row: None)

    with pytest.raises(history_imports.TakenOver):
        run(conversation("bees", *BEES), conversation("bread", *BREAD), report=remove_after_first)
    assert not Session.objects.exists()


def test_a_command_waits_for_an_import_that_another_process_is_at(owner, soul, monkeypatch):
    held_until = timezone.now() + history_imports.LEASE_TIME
    row = HistoryImport.objects.create(owner=owner.user, soul=soul, state="running", held_until=held_until)
    monkeypatch.setattr(history_imports, "PROGRESS_SECONDS", 0)
    [ended] = history_imports.finish_earlier(
        owner, soul, lambda row: HistoryImport.objects.update(state="done")
    )
    assert (ended.pk, ended.state, ended.attempt) == (row.pk, "done", row.attempt)


def test_a_command_that_was_killed_while_reading_leaves_no_import_once_it_is_run_again(owner, soul):
    HistoryImport.objects.create(owner=owner.user, soul=soul)
    assert history_imports.finish_earlier(owner, soul, lambda row: None) == []
    assert not HistoryImport.objects.exists()


def test_a_zip_in_a_zip_is_unpacked_in_the_data_folder(owner, soul, settings, tmp_path, monkeypatch):
    settings.SOULKEEP_HOME = tmp_path
    path = logs.write_zip(
        tmp_path / "a.zip", {"Conversations__1.zip": zip_export(conversation("bees", *BEES))}
    )
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    assert history_imports.is_history(path) and import_path(owner, soul, path).message_count == 2
    assert not list(tmp_path.glob("uploads/*"))


def test_an_import_whose_files_are_gone_says_so(owner, soul):
    row = HistoryImport.objects.create(owner=owner.user, soul=soul, state="running")
    history_imports.advance(row.pk)
    row.refresh_from_db()
    assert (row.state, "are gone" in row.error) == ("stopped", True)


def test_an_agent_cannot_import_a_history(agent, soul, tmp_path):
    with pytest.raises(Forbidden):
        import_items(agent, soul, tmp_path, conversation("bees", *BEES))


def test_a_message_over_the_limit_is_listed_and_the_rest_is_imported(run, monkeypatch):
    monkeypatch.setattr("memory.sessions.appending.MESSAGE_BYTES", 1024)
    listed = []

    def note_skipped(row):
        if row.state == "running":
            listed[:] = staging.load_listing(row).skipped

    run(conversation("log", "word " * 300, "That is long.", *BEES), report=note_skipped)
    assert [(each.name, "1 KiB" in each.reason) for each in listed] == [("Log", True)]
    assert list_texts() == ["That is long.", *BEES]
