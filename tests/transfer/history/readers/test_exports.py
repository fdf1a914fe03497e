"""The exports of ChatGPT, Claude.ai and mem0."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.transfer.history.readers import logs
from tests.transfer.history.readers.logs import (
    SECONDS,
    chatgpt,
    chatgpt_node,
    claude_ai,
    claude_message,
    list_conversations,
    list_reasons,
    list_texts,
)
from transfer.history import sources
from transfer.history.conversations import Conversation, Message, Record, Skipped
from transfer.history.readers import json_items
from transfer.history.readers.fields import read_time

MOMENT = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
LATER = MOMENT + timedelta(minutes=1)


@pytest.fixture
def export(tmp_path):
    return lambda content: logs.write(tmp_path / "conversations.json", content)


def test_a_chatgpt_conversation_has_its_id_title_dates_and_messages(export):
    messages = (
        Message("u", "user", "I keep bees.", MOMENT),
        Message("a", "assistant", "How many hives?", LATER),
    )
    expected = Conversation("chatgpt", "c1", "Bees", "", MOMENT, LATER, messages)
    assert list(sources.read(export([chatgpt()]))) == [expected]


@pytest.mark.parametrize(
    ("current", "last"), [("a", "How many hives?"), (None, "Newer."), ("gone", "Newer.")]
)
def test_chatgpt_keeps_the_current_branch_or_else_the_newest(export, current, last):
    item = chatgpt(current_node=current)
    item["mapping"]["b"] = chatgpt_node("u", "assistant", "Newer.", seconds=SECONDS + 99)
    item["mapping"]["c"] = chatgpt_node("u", "assistant", "Older.", seconds=SECONDS + 1)
    assert list_texts(export([item])) == ["I keep bees.", last]


def test_chatgpt_keeps_speech_and_leaves_out_tools_thoughts_images_and_citations(export):
    cited = (
        'Ask \ue200entity\ue202["people","Olive",0]\ue201. \ue200cite\ue202turn0search1\ue201 Or me.【4:0†a】'
    )
    spoken = {"content_type": "audio_transcription", "text": "Spoken."}
    steps = [
        ("system", ["Be kind."], {}),
        ("user", ["My profile"], {"metadata": {"is_visually_hidden_from_conversation": True}}),
        (
            "user",
            [{"asset_pointer": "file-1"}, spoken, "Typed."],
            {"kind": "multimodal_text", "seconds": None},
        ),
        ("assistant", ["Keeps bees"], {"recipient": "bio"}),
        ("tool", ["A web page"], {}),
        ("assistant", ["Hmm"], {"kind": "thoughts"}),
        ("assistant", [cited], {"metadata": None}),
    ]
    nodes = {
        f"n{n}": chatgpt_node(f"n{n - 1}", role, *parts, **more)
        for n, (role, parts, more) in enumerate(steps)
    }
    path = export([chatgpt(mapping=nodes, current_node="n6", title=None)])
    [conversation] = sources.read(path)
    assert list_texts(path) == ["Spoken.\nTyped.", "Ask Olive. Or me."]
    assert (conversation.title, conversation.messages[0].time) == ("Spoken. Typed.", MOMENT)


def test_a_chatgpt_branch_with_a_lost_message_is_reported(export):
    item = chatgpt(current_node="z")
    item["mapping"]["z"] = chatgpt_node("lost", "user", "Three.", seconds=SECONDS + 99)
    assert list_texts(export([item])) == ["Three."]
    assert list_reasons(export([item])) == ["A message is missing, so those before it were left out."]


def test_a_loop_of_parents_ends(export):
    item = chatgpt()
    item["mapping"]["u"]["parent"] = "a"
    assert list_texts(export([item])) == ["I keep bees.", "How many hives?"]


def test_damaged_and_unknown_items_are_listed_and_the_rest_is_read(export):
    undated = chatgpt(create_time=0, mapping={"a": chatgpt_node(None, "user", "Hi", seconds="soon")})
    path = export([chatgpt(mapping=None), 7, {"title": "Odd"}, undated, chatgpt(mapping={}), chatgpt("c2")])
    *skipped, conversation = sources.read(path)
    assert [(each.name, each.damaged) for each in skipped] == [
        *(
            ("Bees", True),
            ("Item 2 of conversations.json", True),
            ("Odd", True),
            ("Bees", True),
            ("Bees", False),
        )
    ]
    assert (skipped[3].reason, conversation.id) == ("It has no date that can be read.", "c2")


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ('{"title": "Be', "it is cut off"),
        ("{title}]", "it is not valid JSON"),
        ("9" * 5000 + "]", "integer overflow"),
    ],
    ids=["cut", "syntax", "number"],
)
def test_a_file_that_breaks_gives_what_came_before(export, ending, cause):
    conversation, skipped = sources.read(export(f"[{json.dumps(chatgpt())}, {ending}"))
    assert conversation.id == "c1"
    assert skipped.reason.startswith("It was read only up to item 1") and cause in skipped.reason


def test_a_file_that_breaks_at_its_start_is_listed_with_the_cause(tmp_path):
    path = logs.write(tmp_path / "saved.json", f"// Saved in March\n{json.dumps([chatgpt()])}")
    assert list_reasons(path)[0].startswith("It was not read, because it is not valid JSON")


@pytest.mark.parametrize("chunk", [1, 7, 4096])
def test_half_an_emoji_or_a_nul_costs_only_that_character(export, monkeypatch, chunk):
    monkeypatch.setattr(json_items, "_CHUNK_CHARS", chunk)
    text = 'a\ud83d b \ude00 "🐝" \ud83dé \\ud83d \0'
    assert list_texts(export([chatgpt(text=text)]))[0] == 'a� b � "🐝" �é \\ud83d �'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_in_another_unicode_encoding_reads_the_same(export, encoding):
    path = export(json.dumps([chatgpt(text="Café 🐝")], ensure_ascii=False).encode(encoding))
    assert (list_texts(path)[0], list_reasons(path)) == ("Café 🐝", [])


def test_bytes_that_are_not_utf8_are_reported(export):
    path = export(json.dumps([chatgpt(text="Café")], ensure_ascii=False).encode("cp1252"))
    assert list_texts(path)[0] == "Caf�"
    assert "not UTF-8" in list_reasons(path)[0]


def test_an_item_that_is_too_large_is_passed_over(export, monkeypatch):
    monkeypatch.setattr(json_items, "MAX_ITEM_SIZE", 10_000)
    skipped, conversation = sources.read(export([chatgpt(text="x" * 10_000), chatgpt("c2")]))
    assert (skipped.name, conversation.id) == ("Item 1 of conversations.json", "c2")


def test_a_text_without_an_end_is_not_held_in_memory(export, monkeypatch):
    monkeypatch.setattr(json_items, "MAX_STRING_CHARS", 10**6)
    assert "a text of more than 1,000,000" in list_reasons(export('["' + 'x\\"' * 10**6))[0]


def test_claude_ai_prefers_the_text_blocks_and_reads_older_messages_without_them(export):
    blocks = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "text", "text": "Where?"},
        {"type": "tool_use"},
    ]
    old = claude_message("u", "human", "", content=[], attachments=[{"extracted_content": "A file"}])
    reply = claude_message("a", "assistant", "", content=blocks)
    path = export([claude_ai(old | {"text": "I row."}, reply | {"text": "Hmm Where?"})])
    [conversation] = list_conversations(path)
    assert (conversation.source, conversation.id, conversation.title) == ("claude-ai", "k1", "Rowing")
    assert list_texts(path) == ["I row.", "Where?"]


@pytest.mark.parametrize(
    ("parents", "kept"),
    [
        (["root", "0", "1", "2", "1", "4"], "0145"),
        (["root", "0", "root", "2", "3", "4"], "2345"),
        ([None, None, None, "2", "3", "4"], "012345"),
        (["root"] * 6, "012345"),
    ],
)
def test_claude_ai_keeps_the_last_edit(export, parents, kept):
    messages = [
        claude_message(str(n), "assistant" if n % 2 else "human", str(n), parent_message_uuid=parent)
        for n, parent in enumerate(parents)
    ]
    assert "".join(list_texts(export([claude_ai(*messages)]))) == kept


def test_claudes_memory_becomes_one_record_for_each_paragraph(tmp_path):
    memory = {
        "conversations_memory": "**Work context**\n\nSam mends boats.\n\nSam lives in Cork.",
        "project_memories": {"p1": "The keel is oak."},
        "memory_files": [{"content": "---\nname: tea\n---\n- Likes tea\n- No milk", "updated_at": logs.TIME}],
    }
    records = list(sources.read(logs.write(tmp_path / "memories.json", [memory])))
    texts = ["Sam mends boats.", "Sam lives in Cork.", "The keel is oak.", "Likes tea", "No milk"]
    assert ([record.text for record in records], records[-1].created_at) == (texts, MOMENT)


RECORD = {"id": "r1", "memory": "Likes tea", "created_at": "2026-03-01T01:30:00-08:00", "user_id": "sam"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", [RECORD]),
        ("a.json", {"count": 1, "results": [RECORD]}),
        ("a.jsonl", [RECORD]),
        ("a", RECORD),
    ],
)
def test_mem0s_records_are_read_as_a_list_a_page_or_lines(tmp_path, name, content):
    path = logs.write(tmp_path / name, content)
    assert list(sources.read(path)) == [Record("mem0", "r1", "Likes tea", MOMENT, None, "sam")]


def test_a_mem0_record_without_text_or_with_an_unclear_date_is_listed(tmp_path):
    path = logs.write(
        tmp_path / "a.json", [RECORD | {"memory": " "}, RECORD | {"created_at": "01/03/2026"}, RECORD]
    )
    assert [type(item) for item in sources.read(path)] == [Skipped, Skipped, Record]


@pytest.mark.parametrize("value", [SECONDS, SECONDS * 1000, f"{SECONDS}.0", logs.TIME, "2026-03-01 09:30"])
def test_a_time_is_read_in_each_usual_form(value):
    assert read_time(value) == MOMENT


@pytest.mark.parametrize(
    "value", [None, 0, True, -5, 1e300, float("nan"), "", "9999-12-31T23:59:59-05:00", []]
)
def test_an_impossible_time_is_unknown(value):
    assert read_time(value) is None
