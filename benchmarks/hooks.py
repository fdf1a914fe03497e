"""How long each hook takes, as a multiple of a bare Python start that imports `urllib.request`.

python -m benchmarks.hooks
"""

import json
import subprocess
import sys
from statistics import median

from benchmarks.harness import milliseconds, server

ROUNDS = 30
EVENTS = ("SessionStart", "Stop", "SessionEnd")


def main() -> None:
    with server() as installation:
        project = installation.folder
        installation.env["XDG_CONFIG_HOME"] = str(project / "config")
        subprocess.run(["git", "init", "--quiet"], cwd=project, check=True)
        soul = installation.init("Juno", "--describe", "Review my code, and be blunt.")["soul"]
        installation.run("connect", "claude-code", "--soul", soul).check_returncode()
        hooks = json.loads((project / ".claude/settings.local.json").read_text())["hooks"]
        commands = {"bare": f"'{sys.executable}' -c 'import urllib.request'"}
        commands |= {event: hooks[event][0]["hooks"][0]["command"] for event in EVENTS}

        def run(command: str, session: int) -> None:
            event = json.dumps({"session_id": str(session), "cwd": str(project)})
            subprocess.run(["sh", "-c", command], input=event, text=True, capture_output=True, check=True)

        rounds = [
            {name: milliseconds(run, line, n) for name, line in commands.items()} for n in range(ROUNDS)
        ]
    medians = {name: median(times[name] for times in rounds) for name in commands}
    for name, time in medians.items():
        print(f"{name:<13}{time:6.0f} ms{time / medians['bare']:6.1f} times")


if __name__ == "__main__":
    main()
