"""Which paths are histories, and how their files are found and read."""

import os
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.transfer.history.readers import logs
from tests.transfer.history.readers.logs import UUID, chatgpt, list_conversations, list_reasons
from tests.transfer.importers import samples
from textlib.control_characters import UNSTORABLE
from transfer.history import sources
from transfer.history.conversations import Conversation, Skipped
from transfer.history.readers import bundle, claude_ai, claude_code, codex, files, mem0, openclaw
from transfer.history.readers import chatgpt as chatgpt_reader

LOG = logs.claude_code(("user", "Hello"), ("assistant", "Hi"))
EXPORT = {
    "conversations-001.json": [chatgpt("c2")],
    "conversations-000.json": [chatgpt("c1")],
    "user.json": {"id": "user-1"},
    "file-Ab3dEf6hIj9kLm2nOp5qRs-SOUL.md": "An attachment",
    "file-Ab3dEf6hIj9kLm2nOp5qRt-data.json": [chatgpt("attached")],
    "personal/files/notes.md": "An attachment",
    "photo.png": b"PIXELS" * 100,
}


@pytest.fixture(params=["folder", "zip", "zip in a folder"])
def pack(request, tmp_path):
    def pack_files(members):
        if request.param == "folder":
            for name, content in members.items():
                logs.write(tmp_path / name, content)
            return tmp_path
        path = logs.write_zip(tmp_path / "export.zip", members)
        return path if request.param == "zip" else tmp_path

    return pack_files


def test_an_export_is_read_in_order_without_its_attachments(pack):
    path = pack(EXPORT)
    assert sources.is_history(path)
    assert [item.id for item in sources.read(path)] == ["c1", "c2"]


@pytest.mark.parametrize(
    "members",
    [
        {f"-work-api/{UUID}.jsonl": LOG, "-work-api/memory/MEMORY.md": "Notes", "-old/memory/a.md": "Notes"},
        {f"{UUID}.jsonl": LOG, "memory/MEMORY.md": "Notes", f"{UUID}/subagents/agent-1.jsonl": LOG},
    ],
)
def test_claude_codes_projects_are_a_history_despite_their_notes(pack, members):
    path = pack(members)
    assert (sources.is_history(path), len(list(sources.read(path)))) == (True, 1)


@pytest.mark.parametrize(
    "members",
    [
        {"workspace/SOUL.md": "# Wren", "agents/main/sessions/a.jsonl": logs.openclaw(("user", "Hello"))},
        {"CLAUDE.md": "Be brief.", f"projects/-work-api/{UUID}.jsonl": LOG},
        {"SOUL.md": "# Wren", **EXPORT},
        {"Notes/Bees.md": "Three hives", "inbox/conversations.json": [chatgpt()]},
        {".soulkeep/vault.json": {}, "conversations.json": [chatgpt()]},
        {"agent.json": samples.LETTA},
        {"card.json": samples.card(3)},
        {"index.json": {"mapping": {"a": 1}, "memory": "2G"}, "events.jsonl": [{"type": "message"}]},
    ],
)
def test_an_agent_or_a_vault_is_no_history_even_if_it_holds_one(pack, members):
    assert not sources.is_history(pack(members))


def test_an_image_in_a_zip_is_never_read(tmp_path):
    path = logs.write_zip(tmp_path / "export.zip", EXPORT)
    path.write_bytes(path.read_bytes().replace(b"PIXELS", b"BROKEN"))
    assert zipfile.ZipFile(path).testzip() == "photo.png"
    assert (len(list_conversations(path)), list_reasons(path)) == (2, [])


def test_several_zips_and_a_zip_in_a_zip_are_read_and_a_damaged_one_is_listed(tmp_path):
    inner = logs.write_zip(tmp_path / "inner", {"conversations.json": [chatgpt()]}).read_bytes()
    logs.write_zip(tmp_path / "a.zip", {"Activity/Conversations__1.zip": inner})
    logs.write_zip(tmp_path / "b.zip", {"conversations.json": [logs.claude_ai()]})
    logs.write(tmp_path / "c.zip", inner[:-30])
    skipped, *conversations = sources.read(tmp_path)
    assert skipped == Skipped("", "c.zip", "It was not read, because it is damaged or cut off.")
    assert conversations == list_conversations(tmp_path / "a.zip", tmp_path / "b.zip")
    assert [each.source for each in conversations] == ["chatgpt", "claude-ai"]


def test_a_damaged_member_costs_only_itself(tmp_path):
    path = logs.write_zip(tmp_path / "export.zip", EXPORT)
    path.write_bytes(path.read_bytes().replace(b'"c1"', b'"cX"'))
    assert ([each.id for each in list_conversations(path)], len(list_reasons(path))) == (["c2"], 1)


def test_a_folder_that_cannot_be_read_costs_only_itself(tmp_path, monkeypatch):
    for name in ("locked", "open"):
        logs.write(tmp_path / name / "conversations.json", [chatgpt(name)])
    scandir = os.scandir

    # Root may read a folder whatever its mode.
    def refuse(path):
        if path == tmp_path / "locked":
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    skipped, conversation = sources.read(tmp_path)
    assert (skipped.name, "Permission denied" in skipped.reason, conversation.id) == ("locked", True, "open")
    assert sources.is_history(tmp_path)


def test_a_zip_in_a_zip_is_listed_if_the_disk_has_no_room_for_it(tmp_path, monkeypatch):
    inner = logs.write_zip(tmp_path / "inner", EXPORT).read_bytes()
    monkeypatch.setattr(files, "RESERVED_BYTES", 2**60)
    [reason] = list_reasons(logs.write_zip(tmp_path / "a.zip", {"b.zip": inner}))
    assert "no room" in reason


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "given").mkdir()
    (tmp_path / "given/conversations.json").symlink_to(logs.write(tmp_path / "a.json", [chatgpt()]))
    assert list_reasons(tmp_path / "given") == [sources.NO_HISTORY]


def test_a_missing_path_and_claudes_list_of_links_each_get_their_reason(tmp_path):
    manifest = logs.write(tmp_path / f"manifest-{UUID}-2026-09-10.json", {})
    assert "No such file" in list_reasons(tmp_path / "gone")[0]
    assert list_reasons(manifest) == [sources.ONLY_LINKS]
    logs.write(tmp_path / "conversations.json", [chatgpt()])
    assert list_reasons(tmp_path) == []


def test_the_limits_on_files_and_their_size_are_named(pack, monkeypatch):
    path = pack(EXPORT)
    monkeypatch.setattr(files, "MAX_FILES", 3)
    assert "more than 3 files" in list_reasons(path)[0]
    monkeypatch.undo()
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    assert "it is larger than" in list_reasons(path)[0]


def test_a_large_export_is_streamed_with_progress(tmp_path):
    path = logs.write_zip(tmp_path / "a.zip", {"conversations.json": [chatgpt(text="bees " * 20_000)] * 200})
    reports = []
    tracemalloc.start()
    try:
        count = sum(1 for _ in sources.read(path, on_progress=lambda *report: reports.append(report)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    done, total = reports[-1]
    assert (count, done, reports) == (200, total, sorted(reports))
    assert len(reports) > 20 and peak < total / 4


def test_the_file_that_connect_writes_gives_the_same_conversations(tmp_path):
    conversations = list_conversations(
        logs.write(tmp_path / "a.jsonl", LOG), logs.write(tmp_path / "b", chatgpt())
    )
    path = logs.write(tmp_path / "past.jsonl", "".join(map(bundle.format_line, conversations)))
    assert sources.is_history(path) and list(sources.read(path)) == conversations


def list_places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for key in keys for place in [(value, key), *list_places(value[key])]]


@given(st.data())
def test_a_field_of_the_wrong_type_stops_no_reader(data):
    turn = [("user", "Hello"), ("assistant", [{"type": "text", "text": "Hi"}])]
    reader, sample = data.draw(
        st.sampled_from(
            [
                (chatgpt_reader, chatgpt()),
                (claude_ai, logs.claude_ai()),
                (mem0, {"id": "1", "memory": "Tea", "created_at": logs.TIME, "categories": ["a"]}),
                (claude_code, logs.claude_code(*turn)),
                (codex, logs.codex(logs.codex_item("UserMessage", "Hello"), first_ordinal=0)),
                (openclaw, logs.openclaw(*turn)),
            ]
        )
    )
    holder, key = data.draw(st.sampled_from(list_places(sample)))
    holder[key] = data.draw(st.sampled_from([None, True, -1, 1e300, "", "\ud800\0", [], [[]], {}, {"a": {}}]))
    if isinstance(sample, list):
        items = reader.read([line for line in sample if isinstance(line, dict)], "log")
    else:
        items = reader.read(sample) if reader.recognises(sample) else []
    for item in items:
        texts = [value for name in item.__slots__ if isinstance(value := getattr(item, name), str)]
        if isinstance(item, Conversation):
            texts += [message.id + message.text for message in item.messages]
        assert not UNSTORABLE.search("".join(texts))
