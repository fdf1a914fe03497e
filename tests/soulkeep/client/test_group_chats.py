"""The hook and plugins that `connect` writes, called as OpenClaw and Hermes call them."""

import json
import shutil

import pytest

GROUPS = ["agent:main:telegram:group:-100:topic:4", "agent:main:discord:channel:7", "12036@g.us"]
OWN = ["agent:main:main", "agent:main:telegram:direct:5", "agent:main:cron:daily"]


@pytest.fixture
def told(machine):
    machine.api("POST", "goals", title="Leave Zanzibar")
    machine.api("PUT", "files/self/memory/Zanzibar.md", content="They live in Zanzibar.")
    machine.api("POST", f"sessions/{machine.api('POST', 'sessions')['id']}/close", handoff="Call Zanzibar.")
    return machine


def node(machine, script):
    if not shutil.which("node"):
        pytest.skip("needs Node.js, to run OpenClaw's hook")
    return json.loads(machine.run("node", "--input-type=module", "--eval", script).stdout)


def test_an_openclaw_group_loads_nothing_private(told):
    told.write("USER.md", "Born in Zanzibar.\n")
    told.connect("openclaw")
    told.write("handler.mjs", told.read("hooks/soulkeep/handler.js"))
    script = """
        import handler from "./handler.mjs";
        const prompts = [];
        for (const sessionKey of KEYS) {
          const names = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md"];
          const context = { bootstrapFiles: names.map((name) => ({ name, path: name })) };
          await handler({ type: "agent", sessionKey, context });
          prompts.push(context.bootstrapFiles.map((file) => file.content).join(""));
        }
        console.log(JSON.stringify(prompts));
    """
    own, *groups = node(told, script.replace("KEYS", json.dumps([OWN[0], *GROUPS])))
    assert all(f"{word} Zanzibar" in own for word in ("Born in", "Leave", "Call", "live in"))
    assert all("Soul: Juno" in prompt and "Zanzibar" not in prompt for prompt in groups)


def test_an_openclaw_group_can_reach_nothing_private_with_a_tool(told):
    told.connect("openclaw")
    [plugin] = json.loads(told.read("../home/.openclaw/openclaw.json"))["plugins"]["load"]["paths"]
    (told.project / "skills/link.md").symlink_to("../MEMORY.md")
    private = [
        ["soulkeep-juno__recall", {"query": "home"}],
        ["tool_call", {"id": "soulkeep-juno__recall"}],
        *(["read", {"path": path}] for path in ("MEMORY.md", "skills/../MEMORY.md", "skills/link.md")),
        ["read", {"path": ".soulkeep/openclaw/self/memory/Zanzibar.md"}],
        ["read", {"path": "SOUL.md", "file_path": "MEMORY.md"}],
        ["message", {"action": "send", "attachments": [{"media": "MEMORY.md"}]}],
        ["message", {"action": "send", "message": "MEDIA: MEMORY.md"}],
        *([name, {}] for name in ("exec", "memory_search", "sessions_history", "sessions_spawn")),
    ]
    harmless = [["read", {"path": "SOUL.md"}], ["web_search", {}], ["message", {"message": "See a/b.md"}]]
    script = f"""
        import plugin from {json.dumps(plugin + "/index.js")};
        const hooks = {{}};
        plugin.register({{ on: (name, handler) => (hooks[name] = handler) }});
        const payload = {{ mediaUrls: ["/w/MEMORY.md", "/w/cat.png"] }};
        console.log(JSON.stringify({json.dumps(GROUPS + OWN)}.map((sessionKey) => [
          {json.dumps(private + harmless)}.map(([toolName, params]) =>
            Boolean(hooks.before_tool_call({{ toolName, params }}, {{ sessionKey }})?.block)),
          (hooks.reply_payload_sending({{ payload, sessionKey }})?.payload ?? payload).mediaUrls.length,
        ])));
    """
    in_group = [[True] * len(private) + [False] * len(harmless), 1]
    assert node(told, script) == [in_group] * len(GROUPS) + [[[False] * len(in_group[0]), 2]] * len(OWN)


def test_openclaw_is_not_connected_with_its_plugins_switched_off(machine):
    machine.write("../home/.openclaw/openclaw.json", "{plugins: {enabled: false}}")
    assert "group chats" in machine.connect("openclaw", check=False).stderr


def test_a_connection_without_the_plugin_is_told_to_connect_again(machine):
    machine.connect("hermes")
    assert "Group chats" not in machine.soulkeep("sync").stderr
    [file] = machine.home.glob(".config/soulkeep/*/connection.json")
    file.write_text(file.read_text().replace('"guards_groups": true, ', ""))
    assert "Run `soulkeep connect hermes` again" in machine.soulkeep("sync").stderr
