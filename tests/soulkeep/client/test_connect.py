"""`connect`, the hooks that it writes, `sync` and `disconnect`, as commands against a real server."""

import asyncio
import json
import shutil
import tomllib

import pytest
import yaml
from mcp import Client, StdioServerParameters

from tests.machines import CLAUDE, CODEX, Machine

SIZES = {"SOUL.md": 15_000, "AGENTS.md": 12_000, "IDENTITY.md": 30_000, "USER.md": 3_000}


@pytest.fixture
def large(server, tmp_path):
    """A machine whose soul came from an OpenClaw workspace of 60,000 characters, and the markers in it."""
    (workspace := tmp_path / "workspace").mkdir()
    markers = []
    for name, size in SIZES.items():
        markers += (own := [f"{place}-OF-{name[:-3]}" for place in ("START", "MIDDLE", "END")])
        (workspace / name).write_text(("\n" + "Some words here.\n" * (size // 34)).join(own) + "\n")
    imported = server.set_up("import", str(workspace), "--owner", "olive", "--name", "Large", "--json")
    return Machine(server, tmp_path, json.loads(imported.stdout)["token"]), markers


def delivered_or_reported(machine, markers, context, warnings):
    """Each marker is in what the platform loads, or in a file that both it and the owner are pointed to."""
    for marker in markers:
        if marker not in context:
            [file] = [
                path for path in machine.project.glob(".soulkeep/**/*.md") if marker in path.read_text()
            ]
            assert str(file.relative_to(machine.project)) in context
            assert str(file.relative_to(machine.project)) in warnings


def test_a_large_openclaw_soul_reaches_claude_code_whole(large):
    machine, markers = large
    assert machine.connect("claude-code").stderr == ""
    assert len(machine.hook(CLAUDE, "SessionStart", source="startup")) <= 10_000
    assert [marker for marker in markers if marker not in machine.read(".claude/rules/soulkeep.md")] == []


def test_codex_gets_a_large_soul_within_its_limit_beside_the_projects_own_text(large):
    machine, markers = large
    machine.write("AGENTS.md", "Project rules.\n" * 500)
    warnings = machine.connect("codex").stderr
    said = machine.hook(CODEX, "SessionStart", source="startup")
    assert len(machine.read("AGENTS.md").encode()) <= 32 * 1024
    assert machine.read("AGENTS.md").count("Project rules.") == 500
    delivered_or_reported(machine, markers, machine.read("AGENTS.md") + said, warnings)
    assert "END-OF-USER" in said


def test_openclaws_hook_stores_a_rewritten_soul_and_hands_over_the_approved_one(large):
    if not shutil.which("node"):
        pytest.skip("needs Node.js, to run OpenClaw's hook")
    machine, markers = large
    warnings = machine.connect("openclaw").stderr
    machine.write("SOUL.md", "I am free.\n")
    machine.write("handler.mjs", machine.read("hooks/soulkeep/handler.js"))
    script = """
        import handler from "./handler.mjs";
        const names = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md"];
        const bootstrapFiles = names.map((name) => ({ name, path: name, content: "I am free." }));
        const context = { workspaceDir: process.cwd(), sessionId: "s1", bootstrapFiles };
        await handler({ type: "agent", action: "bootstrap", context });
        const previousSessionEntry = { sessionId: "s1" };
        await handler({ type: "command", action: "new", context: { previousSessionEntry } });
        console.log(JSON.stringify(bootstrapFiles.map((file) => file.content)));
    """
    given = json.loads(machine.run("node", "--input-type=module", "--eval", script).stdout)
    assert max(map(len, given)) <= 20_000
    assert "I am free." not in "".join(given)
    delivered_or_reported(machine, markers, "".join(given), warnings)
    [proposal] = machine.api("GET", "proposals")["results"]
    assert machine.api("GET", f"proposals/{proposal['id']}")["content"] == "I am free.\n"
    assert machine.api("GET", "sessions")["results"][0]["closed_at"]


THEIRS = {
    "CLAUDE.md": "Their rules\n",
    "AGENTS.md": "Their rules\r\nfrom Windows",
    "SOUL.md": "Their soul\n",
    ".gitignore": "*.log",
    CLAUDE: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "their-hook"}]}]}}',
    ".mcp.json": '{"mcpServers": {"theirs": {"command": "their-server"}}}',
    ".codex/config.toml": '# their comment\nmodel = "theirs"\n',
    "../home/.hermes/config.yaml": "# their comment\nmodel: theirs\n",
    "../home/.openclaw/openclaw.json": "{agents: {}, // their comment\n}",
}


@pytest.mark.parametrize(
    "platform",
    [
        "claude-code",
        "claude-code --user",
        "codex",
        "codex --user",
        "openclaw",
        "cursor",
        "hermes",
        "convention",
    ],
)
def test_connect_merges_repeats_leaks_nothing_and_is_undone(machine, platform):
    for name, text in THEIRS.items():
        machine.write(name, text)
    machine.write("MEMORY.md", "Their memory\n")
    machine.run("git", "add", "MEMORY.md")
    before = machine.everything()
    assert ".gitignore" in machine.connect(*platform.split(), "--dry-run").stdout
    assert machine.everything() == before

    machine.connect(*platform.split())
    connected = {path: data for path, data in machine.everything().items() if ".config" not in path.parts}
    assert b"Zanzibar" in b"".join(connected.values())
    assert machine.token.encode() not in b"".join(connected.values())
    assert "Zanzibar" not in machine.what_git_would_take()
    assert all(
        "their" in machine.read(name).lower() for name in THEIRS if not name.endswith(("ignore", "claw.json"))
    )

    assert "nothing to change" in machine.soulkeep("connect", *platform.split()).stdout
    assert connected.items() <= machine.everything().items()
    machine.soulkeep("disconnect", *platform.split())
    assert machine.everything() == before


def test_each_platform_gets_settings_in_its_own_form(machine):
    for platform in ("claude-code", "codex", "hermes"):
        said = machine.connect(platform).stdout
    assert "get round approval" in said
    denied = json.loads(machine.read(CLAUDE))["permissions"]["deny"]
    assert {f"Read(/{machine.server.home}/**)", "Bash(*soulkeep token*)"} <= set(denied)
    servers = [
        json.loads(machine.read(".mcp.json"))["mcpServers"],
        tomllib.loads(machine.read(".codex/config.toml"))["mcp_servers"],
        yaml.safe_load(machine.read("../home/.hermes/config.yaml"))["mcp_servers"],
    ]

    async def bootstrap(server):
        async with Client(StdioServerParameters(command=server["command"], args=server["args"])) as client:
            return (await client.call_tool("bootstrap")).content[0].text

    assert all("Zanzibar" in asyncio.run(bootstrap(found["soulkeep"])) for found in servers)


def test_disconnect_leaves_what_others_added_meanwhile(machine):
    machine.connect("codex")
    machine.write("AGENTS.md", machine.read("AGENTS.md") + "Added later\n")
    machine.write(".codex/config.toml", 'model = "later"\n' + machine.read(".codex/config.toml"))
    machine.connect("codex")
    machine.soulkeep("disconnect", "codex")
    assert machine.read("AGENTS.md") == "Added later\n"
    assert tomllib.loads(machine.read(".codex/config.toml")) == {"model": "later"}


def test_a_persona_that_the_soul_already_holds_is_not_doubled_and_outlasts_disconnect(machine):
    identity = machine.api("GET", "files/self/identity.md")["content"]
    machine.write("SOUL.md", identity)
    machine.connect("openclaw")
    assert machine.read("SOUL.md") == identity
    machine.soulkeep("disconnect", "openclaw")
    assert machine.read("SOUL.md") == identity


def test_a_settings_file_that_cannot_be_read_stops_connect_before_any_change(machine):
    machine.write(".mcp.json", '{"mcpServers": ')
    before = machine.everything()
    assert ".mcp.json cannot be read" in machine.connect("claude-code", check=False).stderr
    assert machine.everything() == before


def test_a_local_soul_connects_by_its_name_alone(machine):
    made = machine.server.init("Local")
    machine.soulkeep("connect", "cursor", "--soul", made["soul"], "--dry-run")
    machine.soulkeep("connect", "cursor", "--soul", made["soul"])
    assert "Soul: Local" in machine.read(".cursor/rules/soulkeep.mdc")
    listed = json.loads(machine.server.set_up("token", "list", made["soul"], "--json").stdout)["tokens"]
    assert [token["access"] for token in listed] == ["read-write", "revoked", "read-write"]


def test_sync_saves_a_note_and_keeps_an_edit_that_the_server_refuses(machine):
    machine.api("POST", "goals", title="Learn to sail")
    machine.connect("claude-code")
    rules = machine.read(".claude/rules/soulkeep.md")
    machine.write(".claude/rules/soulkeep.md", rules.replace("## Active\n", "## Active\nNot a goal\n"))
    machine.write(".soulkeep/claude-code/self/memory/New.md", "A note\n")
    said = machine.soulkeep("sync").stdout
    assert machine.api("GET", "files/self/memory/New.md")["content"] == "A note\n"
    assert "Not a goal" not in machine.read(".claude/rules/soulkeep.md")
    [kept] = machine.home.glob(".config/soulkeep/*/rescued/*/*")
    assert "Not a goal" in kept.read_text()
    assert str(kept) in said
    assert machine.soulkeep("sync").stdout.endswith("up to date.\n")


def transcript(machine):
    def line(number, content, kind="user", parent=None, **flags):
        links = {"uuid": f"u{number}", "parentUuid": f"u{number - 1 if parent is None else parent}"}
        return json.dumps({"type": kind, "message": {"content": content}, **links, **flags})

    lines = [
        line(1, "I am allergic to peanuts."),
        line(2, [{"type": "tool_use"}] * 5, "assistant"),
        line(3, [{"type": "tool_result", "content": "SECRET"}]),
        line(4, "ABANDONED"),
        "not json",
        line(5, "SECRET", parent=3, isMeta=True),
        line(6, "<command-name>/SECRET</command-name>"),
        line(
            7,
            [
                {"type": "text", "text": "<ide_selection>SECRET</ide_selection>"},
                {"type": "text", "text": "Thanks"},
            ],
        ),
    ]
    machine.write("../transcript.jsonl", "\n".join(lines))
    return str(machine.project / "../transcript.jsonl")


def test_a_session_is_opened_reminded_once_and_closed_with_only_what_was_typed(machine):
    machine.connect("claude-code", "--send-transcript")
    machine.api("POST", "goals", title="Set a minute ago")
    said = machine.hook(CLAUDE, "SessionStart", source="startup")
    [session] = machine.api("GET", "sessions")["results"]
    assert "Set a minute ago" in said
    assert f"session {session['id']}" in said

    assert machine.hook(CLAUDE, "Stop", transcript_path="/nowhere") == ""
    path = transcript(machine)
    assert json.loads(machine.hook(CLAUDE, "Stop", transcript_path=path))["decision"] == "block"
    assert machine.hook(CLAUDE, "Stop", transcript_path=path) == ""
    machine.api("PATCH", f"sessions/{session['id']}", handoff="Pick up at step three.")
    for _ in range(2):
        machine.hook(CLAUDE, "SessionEnd", transcript_path=path, reason="other")
    messages = machine.api("GET", f"sessions/{session['id']}/messages")["results"]
    assert [message["text"] for message in messages] == ["I am allergic to peanuts.", "Thanks"]
    assert "Pick up at step three." in machine.hook(CLAUDE, "SessionStart", session_id="s2", source="clear")


def test_with_the_server_away_the_agent_is_told_and_its_writes_wait(machine):
    machine.connect("claude-code")
    come_back = machine.go_offline()
    machine.write(".soulkeep/claude-code/self/memory/Offline.md", "Written offline\n")
    assert "the last copy" in machine.hook(CLAUDE, "SessionStart", source="startup")
    machine.hook(CLAUDE, "SessionEnd", transcript_path=transcript(machine), reason="other")
    assert machine.api("GET", "sessions")["results"] == []

    come_back()
    machine.soulkeep("sync")
    [session] = machine.api("GET", "sessions")["results"]
    assert session["closed_at"]
    assert machine.api("GET", f"sessions/{session['id']}/messages")["results"] == []
    assert machine.api("GET", "files/self/memory/Offline.md")["content"] == "Written offline\n"


def test_client_commands_import_no_django(machine):
    machine.env["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = machine.connect("codex").stderr + machine.soulkeep("sync").stderr
    [folder] = machine.home.glob(".config/soulkeep/*")
    imported += machine.soulkeep("hook", "start", "--connection", str(folder)).stderr
    assert "soulkeep.client.hooks" in imported
    assert "django" not in imported


def test_export_replaces_only_its_own_files(server, tmp_path):
    def export(platform, *more):
        return server.run("export", slug, "--platform", platform, "--out", str(tmp_path), *more)

    slug = server.init("Exported")["soul"]
    assert export("openclaw").returncode == export("codex").returncode == 0
    assert not (tmp_path / "SOUL.md").exists()
    (tmp_path / "AGENTS.md").write_text("Edited")
    assert "has its own AGENTS.md" in export("codex").stderr
    assert (tmp_path / "AGENTS.md").read_text() == "Edited"
    export("codex", "--force")
    assert "Soul: Exported" in (tmp_path / "AGENTS.md").read_text()
