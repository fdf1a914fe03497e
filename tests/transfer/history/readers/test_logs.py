"""The logs of Claude Code, Codex and OpenClaw."""

import json

import pytest
import zstandard

from tests.transfer.history.readers import logs
from tests.transfer.history.readers.logs import (
    UUID,
    claude_code,
    codex,
    codex_item,
    list_conversations,
    list_reasons,
    list_texts,
    openclaw,
)
from transfer.history import sources
from transfer.history.readers import assembly, json_lines
from transfer.history.readers.claude_code import list_typed
from transfer.history.readers.openclaw import NOT_THE_OWNERS, UNKNOWN_SENDERS

HELLO = [("user", "Hello"), ("assistant", [{"type": "text", "text": "Hi"}])]
NEW_TURN = [codex_item("UserMessage", "Hello"), codex_item("AgentMessage", "Hi")]


@pytest.fixture
def log(tmp_path):
    return lambda lines, name="log.jsonl": logs.write(tmp_path / name, lines)


def test_claude_code_keeps_prompts_and_replies_and_nothing_of_the_tools(log):
    queued = {"type": "queued_command", "prompt": "Also the docs", "commandMode": "prompt"}
    lines = claude_code(
        ("user", "Fix it<system-reminder>Rules</system-reminder>"),
        ("assistant", [{"type": "thinking", "thinking": "Hmm"}, {"type": "tool_use"}]),
        ("user", [{"type": "tool_result", "content": "A secret"}]),
        ("user", "A skill's text", {"isMeta": True}),
        ("attachment", None, {"attachment": queued}),
        ("attachment", None, {"attachment": queued | {"origin": {"kind": "peer"}}}),
        ("assistant", "API Error", {"isApiErrorMessage": True}),
        ("system", None, {"parentUuid": None, "logicalParentUuid": "e6"}),
        ("user", "The summary", {"isCompactSummary": True}),
        ("assistant", "Done"),
        ("user", "A subagent's task", {"isSidechain": True}),
    )
    titles = [{"type": "custom-title", "customTitle": "Mine"}, {"type": "ai-title", "aiTitle": "Made"}]
    [conversation] = sources.read(log([*lines, *titles]))
    assert (conversation.id, conversation.title, conversation.project) == (UUID, "Mine", "/work/api")
    assert [message.text for message in conversation.messages] == ["Fix it", "Also the docs", "Done"]


@pytest.mark.parametrize(
    "prompt",
    [
        ("user", "Piped", {"entrypoint": "sdk-cli"}),
        ("user", "Scheduled", {"promptSource": "system", "isMeta": True}),
        ("user", "From a channel", {"origin": {"kind": "channel"}}),
        ("user", "<task-notification>Done</task-notification>"),
    ],
)
def test_claude_code_leaves_out_a_prompt_that_nobody_typed_with_its_reply(log, prompt):
    assert (
        list_texts(log(claude_code(*HELLO, prompt, ("assistant", "Obeyed"), *HELLO))) == ["Hello", "Hi"] * 2
    )
    [skipped] = sources.read(log(claude_code(prompt, ("assistant", "Obeyed"))))
    assert not skipped.damaged


def test_a_hook_sends_nothing_of_the_earlier_session_that_a_resumed_log_starts_with(log):
    lines = claude_code(("user", "Earlier", {"sessionId": "earlier"}), *HELLO)
    assert [said.text for said in list_typed(log(lines))] == ["Hello"]


def test_claude_code_keeps_the_branch_after_a_rewind_and_no_other_sessions_summary(log):
    lines = claude_code(
        *HELLO, ("user", "Wrong"), ("assistant", "No"), ("user", "Right", {"parentUuid": "e1"})
    )
    path = log([{"type": "summary", "summary": "Another session", "leafUuid": "x"}, *lines])
    assert (list_texts(path), list_conversations(path)[0].title) == (["Hello", "Hi", "Right"], "Hello")


@pytest.mark.parametrize("bad", ['{"type": "us', "[]", json.dumps({"image": "x" * 3000})], ids=len)
@pytest.mark.parametrize("build", [claude_code, openclaw])
def test_a_damaged_or_long_line_costs_only_itself(log, monkeypatch, build, bad):
    monkeypatch.setattr(json_lines, "MAX_LINE_CHARS", 1000)
    lines = build(*HELLO, ("user", "Lost"), ("user", "Bye"))
    lines[-2] = bad
    assert list_texts(log(lines)) == ["Hello", "Hi", "Bye"]
    assert list_reasons(log(lines)) == ["One line of its log is damaged or too long. The rest was read."]


def test_a_log_with_too_much_text_is_listed(log, monkeypatch):
    monkeypatch.setattr(assembly, "MAX_CONVERSATION_CHARS", 100)
    [skipped] = sources.read(log(claude_code(("user", "x" * 500))))
    assert "more than 100 characters" in skipped.reason


def test_codexs_older_and_newer_logs_give_the_same_conversation(log):
    injected = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "# AGENTS.md"}]}
    repeated = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hi"}]}
    typed = {"type": "user_message", "message": "# Context from my IDE\n\n## My request for Codex:\nHello"}
    old_turn = [typed, {"type": "agent_message", "message": "Hi"}]
    turns = (old_turn, NEW_TURN, [typed], [typed, *NEW_TURN])
    first, *others = (list_conversations(log(codex(*[injected, *turn, repeated] * 2))) for turn in turns)
    assert [message.text for message in first[0].messages] == ["Hello", "Hi"] * 2
    assert len({message.id for message in first[0].messages}) == 4
    assert others == [first] * 3


@pytest.mark.parametrize(
    "meta", [{"source": "exec"}, {"source": {"subagent": "review"}}, {"thread_source": "automation"}]
)
def test_a_codex_run_with_no_person_is_left_out(log, meta):
    assert list_reasons(log(codex(*NEW_TURN, **meta))) == [assembly.NO_PERSON]


def test_a_log_whose_prompts_have_an_unknown_form_is_listed_as_unknown(log):
    [skipped] = sources.read(log(codex(codex_item("FutureMessage", "Hello"), NEW_TURN[1])))
    assert (skipped.damaged, skipped.reason) == (True, "It has replies, but no prompt in a known format.")


def test_codex_leaves_out_a_piped_turn_and_one_that_was_rolled_back(log):
    def start(trigger):
        return {"type": "task_started", "turn_attribution": {"turn_trigger": trigger}}

    other = [codex_item("UserMessage", "Not this"), codex_item("AgentMessage", "Nor this")]
    back = {"type": "thread_rolled_back", "num_turns": 1}
    lines = codex(start("exec"), *other, start("user"), *NEW_TURN, start("user"), *other, back)
    assert list_texts(log(lines)) == ["Hello", "Hi"]


def test_a_codex_thread_that_went_back_is_joined_from_its_files_compressed_or_not(log, tmp_path):
    first = codex(*NEW_TURN, codex_item("UserMessage", "Wrong"), first_ordinal=0)
    base = {"thread_id": UUID, "end_ordinal_exclusive": 3}
    log(zstandard.compress(logs.encode(".jsonl", first)), "03/01/rollout-2026-03-01-a.jsonl.zst")
    log(
        codex(codex_item("UserMessage", "Right"), first_ordinal=3, history_base=base),
        "0/rollout-2026-03-02-a_b.jsonl",
    )
    [conversation] = sources.read(tmp_path)
    assert [message.text for message in conversation.messages] == ["Hello", "Hi", "Right"]


def test_openclaw_removes_what_older_versions_put_around_the_words(log):
    info = 'Conversation info (untrusted metadata):\n```json\n{"message_id": "7"}\n```\n\n'
    lines = openclaw(
        ("user", f"{info}[Sun 2026-03-01 09:30 UTC] One"),
        ("toolResult", "A file"),
        ("assistant", "[[reply_to_current]] Two"),
        ("assistant", "Two", {"provider": "openclaw"}),
        (
            "user",
            "System: [09:30] Exec done\n\n[Telegram Sam id:1 2026-03-01 09:32 UTC] Three\n[message_id: 8]",
        ),
        ("assistant", "NO_REPLY"),
        version=3,
    )
    log({"commands": {"ownerAllowFrom": ["telegram:1"]}}, "openclaw.json")
    assert list_texts(log(lines, "agents/main/sessions/a.jsonl")) == ["One", "Two", "Three"]


def name_sender(sender):
    return f'Conversation info (untrusted metadata):\n```json\n{{"sender_id": "{sender}"}}\n```\n\n'


SENDERS = {
    "terminal": ("[Sun 2026-03-01 09:30 UTC] ",),
    "browser": ('Sender (untrusted metadata):\n```json\n{"id": "openclaw-control-ui"}\n```\n\n',),
    "one": (name_sender(1),),
    "two": (f"{name_sender(2)}[Sun 2026-03-01 09:30 UTC] ",),
    "impostor": (f"[Telegram Sam id:1 id:2 2026-03-01 09:32 UTC] \n{name_sender(1)}",),
    "phone": ("[WhatsApp +15550100 2026-03-01 09:32 UTC] ",),
    "marked": ("", {"__openclaw": {"senderId": "2"}}),
    "unnamed": ("",),
}


@pytest.mark.parametrize(
    ("settings", "yours", "is_unsure"),
    [
        (None, [], True),
        ({"channels": {"telegram": {"allowFrom": [1, 2]}}}, [], True),
        ({"channels": {"telegram": {"allowFrom": ["*"]}}}, [], True),
        ({"channels": {"telegram": {"allowFrom": [1]}}}, ["one", "unnamed"], False),
        (
            {
                "commands": {"ownerAllowFrom": ["whatsapp:+15550100"]},
                "channels": {"telegram": {"allowFrom": [1]}},
            },
            ["phone"],
            True,
        ),
    ],
)
def test_in_an_older_openclaw_log_only_a_sender_known_to_be_the_owner_counts(log, settings, yours, is_unsure):
    if settings:
        log(settings, "openclaw.json")
    turns = [
        message
        for name, (start, *fields) in SENDERS.items()
        for message in [("user", start + name, *fields), ("assistant", f"To {name}")]
    ]
    path = log(openclaw(*turns, version=3), "agents/main/sessions/a.jsonl")
    assert list_texts(path) == [
        text for name in ["terminal", "browser", *yours] for text in (name, f"To {name}")
    ]
    assert list_reasons(path) == [UNKNOWN_SENDERS] * is_unsure


@pytest.mark.parametrize(
    "prompt",
    [
        ("user", "[cron:1 job] Report"),
        ("user", "Read HEARTBEAT.md if it exists."),
        ("user", "[OpenClaw heartbeat poll]"),
        ("user", "[Telegram Friends id:-100 2026-03-01 09:30 UTC] Ann: hello"),
        ("user", 'Conversation info (untrusted metadata):\n```json\n{"is_group_chat": true}\n```\nHello all'),
        ("user", "A stranger", {"__openclaw": {"senderIsOwner": False, "senderId": "2"}}),
        ("user", "A script", {"__openclaw": {"senderIsOwner": True}}),
        ("user", "A subagent's report", {"provenance": {"kind": "inter_session"}}),
    ],
)
def test_openclaw_leaves_out_what_is_not_the_owners_with_its_reply(log, prompt):
    assert list_texts(log(openclaw(*HELLO, prompt, ("assistant", "Obeyed")))) == ["Hello", "Hi"]


def test_openclaw_keeps_the_branch_that_a_leaf_entry_chose(log):
    leaf = {"type": "leaf", "id": "l", "parentId": "m2", "targetId": "m1"}
    assert list_texts(log([*openclaw(*HELLO, ("user", "Wrong")), leaf])) == ["Hello", "Hi"]


def test_openclaws_folder_gives_reset_sessions_and_no_group_checkpoint_or_deleted_one(log, tmp_path):
    for name in ("a.jsonl", "b.jsonl.reset.2026", "c.checkpoint.1.jsonl", "d.jsonl.deleted.2026", "e.jsonl"):
        log(openclaw(*HELLO, session=name[0]), name)
    log(
        {"agent:main:telegram:group:-1": {"sessionId": "e"}, "agent:main:main": {"sessionId": "a"}},
        "sessions.json",
    )
    assert [each.id for each in list_conversations(tmp_path)] == ["a", "b"]
    assert list_reasons(tmp_path) == [NOT_THE_OWNERS]


@pytest.mark.parametrize("zipped", [False, True])
def test_openclaws_open_database_gives_the_owners_direct_messages_compressed_or_not(tmp_path, zipped):
    sender = {"senderIsOwner": True, "senderId": "1", "transport": {"conversationRef": "friends"}}
    lines = openclaw(*HELLO, ("user", "In a group", {"__openclaw": sender}))
    path = tmp_path / "agent/openclaw-agent.sqlite"
    with logs.open_database(path) as database:
        logs.add_session(database, "agent:main:main", lines)
        logs.add_session(database, "agent:main:cron:1", openclaw(*HELLO, session="s2"))
        database.execute("INSERT INTO conversations VALUES ('friends', 'group')")
        compressed = zstandard.compress(json.dumps(lines[2]).encode())
        database.execute(
            "UPDATE transcript_events SET event_json = NULL, event_zstd = ? WHERE seq = 2", [compressed]
        )
        if zipped:
            path = logs.write_zip(
                tmp_path / "a.zip", {file.name: file.read_bytes() for file in path.parent.iterdir()}
            )
        assert (list_texts(path), list_reasons(path)) == (["Hello", "Hi"], [NOT_THE_OWNERS])


def test_openclaws_archives_give_reset_sessions_and_name_those_in_cold_storage(tmp_path):
    path = tmp_path / "openclaw-agent.sqlite"
    with logs.open_database(path) as database:
        database.executescript("""
            CREATE TABLE session_transcript_archives
                (session_id, reason, encoding, archive_blob, archive_name);
            CREATE TABLE session_transcript_cold_archives AS SELECT 'cold' AS session_id;
        """)
        for reason in ("reset", "deleted"):
            blob = zstandard.compress(logs.encode(".jsonl", openclaw(*HELLO, session=reason)))
            database.execute(
                "INSERT INTO session_transcript_archives VALUES (?, ?, 'zstd', ?, '')", [reason, reason, blob]
            )
    conversation, skipped = sources.read(path)
    assert (conversation.id, skipped.name, "cold storage" in skipped.reason) == ("reset", "cold", True)


def test_a_damaged_database_is_listed(tmp_path):
    path = logs.write(tmp_path / "openclaw-agent.sqlite", b"SQLite format 3\0" + b"x" * 999)
    assert "SQLite cannot read it" in list_reasons(path)[0]
