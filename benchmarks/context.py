"""What Soulkeep takes of an agent's context, and how soon the bridge lists its tools.

python -m benchmarks.context
"""

import json
import subprocess
import sys
import time
from statistics import median
from typing import Any

from benchmarks.harness import milliseconds, server
from soulkeep.client.bridge import HELLO
from soulkeep.client.http import Server
from tests.servers import Installation

ROUNDS = 30
SESSIONS = 8
SUMMARY = (
    "We went through the release checklist, fixed the failing migration and agreed on what is left. " * 4
)
OPENING = (
    {"id": 1, "method": "initialize", "params": HELLO},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
)


def ask(client: Server, method: str, **params: object) -> Any:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    _, content = client.send("POST", "/mcp", request, {"Accept": "application/json, text/event-stream"})
    return json.loads(content)["result"]


def call_tool(client: Server, name: str, **arguments: object) -> str:
    return ask(client, "tools/call", name=name, arguments=arguments)["content"][0]["text"]


def show(label: str, chars: int) -> None:
    print(f"{label:<50}{chars:7,} characters")


def measure_start(client: Server, kind: str) -> None:
    listed = ask(client, "tools/list")
    show(f"{kind}: {len(listed['tools'])} tools", len(json.dumps(listed, separators=(",", ":"))))
    show(f"{kind}: the server's instructions", len(ask(client, "initialize", **HELLO)["instructions"]))
    show(f"{kind}: bootstrap over REST", len(client.call("GET", "bootstrap")["prompt"]))
    show(f"{kind}: bootstrap over MCP", len(call_tool(client, "bootstrap")))


def measure_turns(client: Server) -> None:
    for number in range(SESSIONS):
        call_tool(client, "close_session", summary=f"{number}. {SUMMARY}", handoff="Tag the release.")
    turns = f"sessions/{client.call('POST', 'sessions', {})['id']}/turns"
    digest = ""
    for label in ("whole", "changes only"):
        turn = client.call("POST", turns, {"message": "thanks", "known_digest": digest})
        client.call("POST", f"{turns}/{turn['id']}/finish", {"reply": "Any time."})
        show(f'the context of "thanks", {label}', len(turn["context"]))
        digest = turn["digest"]


def time_tool_list(command: list[str], installation: Installation) -> float:
    """Milliseconds from the bridge's start to its answer, for a client that waits for each answer."""
    started = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=installation.folder) as bridge:
        assert bridge.stdin and bridge.stdout
        for message in OPENING:
            bridge.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            bridge.stdin.flush()
            if "id" in message:
                answer = json.loads(bridge.stdout.readline())
        if not answer["result"]["tools"]:
            raise RuntimeError("The bridge listed no tools.")
        return (time.perf_counter() - started) * 1000


def measure_bridge(installation: Installation, soul: str) -> None:
    config = installation.folder / "config"
    installation.env["XDG_CONFIG_HOME"] = str(config)
    subprocess.run(["git", "init", "--quiet"], cwd=installation.folder, check=True)
    installation.run("connect", "claude-code", "--soul", soul).check_returncode()
    [connection] = config.glob("soulkeep/*/connection.json")
    command = [sys.executable, "-P", "-m", "soulkeep", "mcp", "--connection", str(connection.parent)]
    bare = [sys.executable, "-c", "import urllib.request"]
    rounds = [
        (milliseconds(subprocess.run, bare), time_tool_list(command, installation)) for _ in range(ROUNDS)
    ]
    start, listing = map(median, zip(*rounds, strict=True))
    print(
        f"a bare start {start:.0f} ms, the bridge's tools/list {listing:.0f} ms: {listing / start:.1f} times"
    )


def main() -> None:
    with server() as installation:
        made = installation.init("Juno", "--describe", "Review my code, and be blunt.")
        reader = installation.run("token", "create", made["soul"], "--read-only", "--json")
        writer = Server(installation.url, made["token"])
        measure_start(writer, "read-write")
        measure_start(Server(installation.url, json.loads(reader.stdout)["token"]), "read-only")
        measure_turns(writer)
        measure_bridge(installation, made["soul"])


if __name__ == "__main__":
    main()
