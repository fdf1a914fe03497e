"""An agent's machine, with the real commands and a real server."""

import json
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def server(module_installation):
    return module_installation.serve()


class Machine:
    """An agent's machine: a home folder, and a project that is a git repository."""

    def __init__(self, server, folder, token):
        self.server, self.token = server, token
        self.home, self.project = folder / "home", folder / "a project's $(name)"
        self.home.mkdir()
        self.project.mkdir()
        redirecting = ("XDG_", "CLAUDE_", "CODEX_", "GEMINI_", "HERMES_", "OPENCLAW_", "OPENCODE_")
        self.env = {name: value for name, value in server.env.items() if not name.startswith(redirecting)}
        self.env["HOME"] = str(self.home)
        self.codex_log = folder / "rollout.jsonl"
        self.set_person(True)
        self.run("git", "init", "--quiet")

    def set_person(self, present):
        """What Claude Code and Codex show their hooks, at a terminal or in a piped run."""
        self.env["CLAUDE_CODE_ENTRYPOINT"] = "cli" if present else "sdk-cli"
        session = {"type": "session_meta", "payload": {"source": "cli" if present else "exec"}}
        self.codex_log.write_text(json.dumps(session) + "\n")

    def run(self, *command, check=True, **options):
        result = subprocess.run(
            command, env=self.env, cwd=self.project, capture_output=True, text=True, **options
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def soulkeep(self, *arguments, **options):
        return self.run(sys.executable, "-P", "-m", "soulkeep", *arguments, input="", **options)

    def export(self, *arguments, check=True):
        """`soulkeep export` in the project, without the start of a new process."""
        result = self.server.commands.run(("export", *arguments), self.env, self.project)
        assert not check or result.returncode == 0, result.stderr
        return result

    def connect(self, platform, *more, **options):
        return self.soulkeep(
            "connect", platform, "--url", self.server.url, "--token", self.token, *more, **options
        )

    def write(self, name, text):
        (path := self.project / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def read(self, name):
        return (self.project / name).read_text()

    def everything(self):
        found = (path for root in (self.project, self.home) for path in root.rglob("*"))
        return {path: path.read_bytes() for path in found if path.is_file() and ".git" not in path.parts}

    def what_git_would_take(self):
        names = self.run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
        return "".join(self.read(name) for name in names.split("\0") if name)

    def hook(self, settings, event, **payload):
        """Run a hook as Claude Code and Codex do: its string in a shell, with JSON on standard input."""
        hooks = [hook for entry in json.loads(self.read(settings))["hooks"][event] for hook in entry["hooks"]]
        [command] = [hook["command"] for hook in hooks if "soulkeep" in hook["command"]]
        if settings == CODEX:
            payload.setdefault("transcript_path", str(self.codex_log))
        event = {"session_id": "s1", "cwd": str(self.project), "hook_event_name": event, **payload}
        return self.run("sh", "-c", command, input=json.dumps(event)).stdout

    def api(self, method, route, **body):
        return self.server.api(self.token, method, route, json=body or None).json()

    def go_offline(self):
        [file] = self.home.glob(".config/soulkeep/*/connection.json")
        file.write_text(file.read_text().replace(self.server.url, f"{self.server.url}/gone"))
        return lambda: file.write_text(file.read_text().replace("/gone", ""))


CLAUDE, CODEX = ".claude/settings.local.json", ".codex/hooks.json"


@pytest.fixture
def machine(server, tmp_path):
    return Machine(
        server, tmp_path, server.init("Juno", "--describe", "I live in Zanzibar with two kids.")["token"]
    )
