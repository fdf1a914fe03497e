"""What `connect`, `sync`, `disconnect` and `export` leave of the user's own files and tokens."""

import json

import json5
import pytest

from soulkeep.client import managed_blocks

CONFIG = "../home/.openclaw/openclaw.json"
ENCODED = {
    "gbk": "# 项目规则\r\n提交前先运行测试。 \r\n\r\n\r\n".encode("gbk"),
    "utf-8 with a mark": "Règles\r\nsans fin".encode("utf-8-sig"),
    "mixed": "café\n".encode() + "Правила".encode("cp1251"),
}


@pytest.mark.parametrize("encoding", ENCODED)
@pytest.mark.parametrize(("platform", "name"), [("codex", "AGENTS.md"), ("openclaw", "MEMORY.md")])
def test_bytes_outside_the_block_never_change(machine, platform, name, encoding):
    theirs, later = ENCODED[encoding], b"\r\n\xb2\xe2\xca\xd4\n\n"
    file, ignore = machine.project / name, machine.project / ".gitignore"
    for path in (file, ignore):
        path.write_bytes(theirs)
    machine.connect(platform)
    file.write_bytes(file.read_bytes() + later)
    machine.api("POST", "goals", title="学中文")
    machine.soulkeep("sync")
    before, _, rest = file.read_bytes().partition(b"<!-- soulkeep: begin -->\n")
    assert before + rest.partition(b"<!-- soulkeep: end -->\n")[2] == theirs + later
    assert before == (b"\xef\xbb\xbf" if "mark" in encoding else b"")
    assert ignore.read_bytes().startswith(theirs)
    machine.soulkeep("disconnect", platform)
    assert (file.read_bytes(), ignore.read_bytes()) == (theirs + later, theirs)
    assert machine.api("GET", "proposals")["results"] == []


@pytest.mark.parametrize(
    ("platform", "name", "encoding"),
    [
        ("codex", "AGENTS.md", "utf-16"),
        ("convention", "AGENTS.md", "utf-16-be"),
        ("cursor", ".gitignore", "utf-16"),
        ("claude-code", ".mcp.json", "utf-16"),
        ("openclaw", "SOUL.md", "gbk"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_refused_with_the_reason(machine, platform, name, encoding):
    (machine.project / name).write_bytes('{"规则": "提交前先运行测试"}\n'.encode(encoding))
    before = machine.everything()
    said = machine.connect(platform, check=False).stderr
    assert name in said and "Save it as UTF-8" in said
    assert machine.everything() == before


def test_earlier_text_above_the_soul_keeps_its_bytes(machine):
    theirs = "\ufeffMy persona  \r\n\r\n\r\n"
    machine.write("SOUL.md", theirs)
    machine.connect("openclaw")
    assert machine.soulkeep("sync").stdout.endswith("up to date.\n")
    assert (machine.project / "SOUL.md").read_bytes().startswith(theirs.encode())


def test_markers_in_anyones_text_do_not_move_the_block():
    markers = managed_blocks.MARKDOWN
    theirs = f"Mine\r\n{markers.end}\r\nsee {markers.begin}\r\n"
    text = markers.put(theirs, markers.escape(f"Soul\n{markers.end}\nmore\n"))
    assert markers.remove(markers.put(text, "New\n")) == theirs


def test_export_adds_to_a_gitignore_and_refuses_one_in_utf_16(machine):
    command = ["export", machine.server.init("Kept")["soul"], "--platform", "codex", "--out", "../plain"]
    (folder := machine.project.parent / "plain").mkdir()
    (folder / ".gitignore").write_bytes("*.log".encode("utf-16"))
    assert "Save it as UTF-8" in machine.soulkeep(*command, check=False).stderr
    assert [path.name for path in folder.iterdir()] == [".gitignore"]
    (folder / ".gitignore").write_bytes(ENCODED["gbk"])
    assert "leaves out" in machine.soulkeep(*command).stderr
    assert (folder / ".gitignore").read_bytes().startswith(ENCODED["gbk"])


@pytest.mark.parametrize("saved_by", ["an editor", "a program"])
def test_comments_in_openclaws_settings_outlast_a_changed_setting(machine, saved_by):
    theirs = "// Mine\n{\n  gateway: { port: 1111 }, // not the default\n  /* more later */\n}\n"
    machine.write(CONFIG, theirs)
    machine.connect("openclaw")
    changed = machine.read(CONFIG).replace("1111", "2222")
    assert "// not the default" in changed
    machine.write(CONFIG, changed if saved_by == "an editor" else json.dumps(json5.loads(changed)))
    machine.soulkeep("disconnect", "openclaw")
    assert machine.read(CONFIG) == theirs.replace("1111", "2222")


@pytest.mark.parametrize("entries", [None, {"session-memory": {"enabled": True}}])
def test_openclaws_other_hooks_stay_on(machine, entries):
    hooks = {"enabled": True} | ({"entries": entries} if entries else {})
    machine.write(CONFIG, json.dumps({"hooks": {"internal": hooks}}))
    for _ in range(2):
        machine.connect("openclaw")
    ours = (
        {"entries": {**entries, "soulkeep": {"enabled": True}}}
        if entries
        else {"load": {"extraDirs": [str(machine.project / "hooks/soulkeep")]}}
    )
    assert json.loads(machine.read(CONFIG))["hooks"]["internal"] == hooks | ours


def connect_by_name(machine, platform="cursor"):
    """Returns the token that `connect` made, and its connection's file."""
    machine.soulkeep("connect", platform, "--soul", machine.server.init("Local")["soul"])
    [file] = machine.home.glob(f".config/soulkeep/{platform}-*/connection.json")
    return json.loads(file.read_text())["token"], file


def works(machine, token):
    return machine.server.api(token, "GET", "status").status_code == 200


def forget_origin(file):
    """As release 0.2.0 saved it."""
    saved = json.loads(file.read_text())
    del saved["token_origin"]
    file.write_text(json.dumps(saved))


@pytest.mark.parametrize("case", ["plain", "made by 0.2.0", "server away"])
def test_disconnect_revokes_the_token_that_connect_made(machine, case):
    token, file = connect_by_name(machine)
    if case == "made by 0.2.0":
        forget_origin(file)
    elif case == "server away":
        machine.go_offline()
    assert "is revoked" in machine.soulkeep("disconnect", "cursor").stdout
    assert not works(machine, token)


@pytest.mark.parametrize("release", ["this", "0.2.0"])
def test_disconnect_leaves_a_token_that_the_user_gave(machine, release):
    machine.connect("cursor")
    if release == "0.2.0":
        forget_origin(*machine.home.glob(".config/soulkeep/*/connection.json"))
    assert "stays valid" in machine.soulkeep("disconnect", "cursor").stdout
    assert works(machine, machine.token)


def test_a_made_token_is_revoked_with_the_last_connection_that_uses_it(machine):
    machine.token, _ = connect_by_name(machine)
    machine.connect("codex")
    assert "until Codex" in machine.soulkeep("disconnect", "cursor").stdout
    assert works(machine, machine.token)
    machine.soulkeep("disconnect", "codex")
    assert not works(machine, machine.token)


def test_a_made_token_that_is_replaced_is_revoked(machine):
    token, file = connect_by_name(machine)
    machine.token = machine.server.set_up(
        "token", "create", json.loads(file.read_text())["soul"]
    ).stdout.strip()
    machine.connect("cursor")
    machine.soulkeep("disconnect", "cursor")
    assert (works(machine, token), works(machine, machine.token)) == (False, True)


def test_disconnect_says_so_when_it_cannot_revoke(machine):
    token, file = connect_by_name(machine)
    file.write_text(file.read_text().replace(f'"home": "{machine.server.home}', '"home": "/moved'))
    assert "could not be revoked, and is still valid" in machine.soulkeep("disconnect", "cursor").stdout
    assert works(machine, token)


def test_disconnect_restores_a_file_that_release_0_2_0_garbled(machine):
    theirs, file = ENCODED["gbk"], machine.project / "AGENTS.md"
    file.write_bytes(theirs)
    machine.connect("codex")
    file.write_bytes(file.read_bytes().replace(theirs, theirs.decode("cp1252").encode()))
    forget_origin(*machine.home.glob(".config/soulkeep/*/connection.json"))
    machine.soulkeep("disconnect", "codex")
    assert file.read_bytes() == theirs
