"""The hook and plugins that `connect` writes, called as OpenClaw and Hermes call them."""

import json
import shutil
import sys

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


HERMES = """
import json, runpy, sys, types
key, platform, sender = sys.argv[2:]
sys.modules["gateway.session_context"] = types.SimpleNamespace(get_session_env=lambda name, default: key)
hooks = {}
runpy.run_path(sys.argv[1])["register"](types.SimpleNamespace(register_hook=hooks.__setitem__))
event = {"session_id": "s", "platform": platform, "sender_id": sender}
text = (hooks["pre_llm_call"](**event) or {}).get("context", "")
again = hooks["pre_llm_call"](**event, conversation_history=[{"api_content": f"Hello {text}"}])
tools = ["mcp__soulkeep__recall", "terminal", "read_file", "web_search"]
args = {"path": sys.argv[1].replace("plugins/soulkeep/__init__.py", ".soulkeep/hermes/private-context.md")}
allowed = [name for name in tools if not hooks["pre_tool_call"](tool_name=name, args=args, session_id="s")]
print(json.dumps([text, again, allowed]))
"""


def test_hermes_gives_private_text_to_the_owners_sessions_alone(told):
    told.connect("hermes")
    assert "Zanzibar" not in told.read("../home/.hermes/SOUL.md")

    def session(*where):
        plugin = told.home / ".hermes/plugins/soulkeep/__init__.py"
        return json.loads(told.run(sys.executable, "-c", HERMES, str(plugin), *where).stdout)

    for where in (["", "cli", ""], ["agent:main:telegram:dm:5", "telegram", "5"]):
        text, again, allowed = session(*where)
        assert all(f"{word} Zanzibar" in text for word in ("Leave", "Call", "live in"))
        assert (again, len(allowed)) == (None, 4)
    for key in ("agent:main:telegram:group:-100:5", "agent:main:slack:thread:1", ""):
        assert session(key, "telegram", "5") == ["", None, ["web_search"]]


def test_a_connection_without_the_plugin_is_told_to_connect_again(machine):
    machine.connect("hermes")
    assert "Group chats" not in machine.soulkeep("sync").stderr
    [file] = machine.home.glob(".config/soulkeep/*/connection.json")
    file.write_text(file.read_text().replace('"guards_groups": true, ', ""))
    assert "Run `soulkeep connect hermes` again" in machine.soulkeep("sync").stderr
