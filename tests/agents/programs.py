"""The real programs, set up in a machine's home folder to talk to the scripted model."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import requests
import yaml

from tests.agents.protocols import Call
from tests.agents.terminal import DOWN, ENTER, SECONDS, UP, Session, kill_group
from tests.servers import eventually

KEY = "a-key-for-the-scripted-model"
# Nothing else is inherited: a developer's keys, or CI=true, would change what the programs do.
INHERITED = ("HOME", "PYTHONPATH", "SOULKEEP_HOME", "DATABASE_URL")


class Program:
    """Writes its settings when it is made, so make it before `connect` adds to them."""

    command: str
    batch_options: tuple[str, ...]  # What goes before the prompt in a run with no person.
    ready: str  # On screen once a person can type.
    shell_tool: str
    quit_command = "/exit"

    def __init__(self, machine, model):
        self.home, self.folder, self.model = machine.home, machine.project, model
        self.cleanup = ExitStack()
        self.env = {name: machine.env[name] for name in INHERITED if name in machine.env}
        self.env |= {"PATH": f"{os.environ['TEST_AGENTS']}/bin:{machine.env['PATH']}", "SHELL": "/bin/bash"}
        self.env |= {"TERM": "xterm-256color", "LANG": "C.UTF-8", "DO_NOT_TRACK": "1"}
        proxies = {"http_proxy": model.url, "https_proxy": model.url, "no_proxy": "127.0.0.1,localhost"}
        self.env |= proxies | {name.upper(): value for name, value in proxies.items()}
        self.env |= {"NODE_USE_ENV_PROXY": "1", "NODE_NO_WARNINGS": "1"}
        self.configure()

    def write_settings(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))

    def start(self, *arguments, **streams):
        process = subprocess.Popen(
            [self.command, *arguments],
            env=self.env,
            cwd=self.folder,
            text=True,
            start_new_session=True,
            **streams,
        )
        self.cleanup.callback(kill_group, process)
        return process

    def cli(self, *arguments, stdin="", check=True):
        process = self.start(
            *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        stdout, stderr = process.communicate(stdin, timeout=2 * SECONDS)
        assert not check or process.returncode == 0, stdout + stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def run(self, prompt, *options, stdin="", check=True):
        """One run with no person and no terminal."""
        return self.cli(*self.batch_options, prompt, *options, stdin=stdin, check=check)

    def open(self, *options):
        """An interactive session, ready for a first line."""
        session = self.open_terminal(*options)
        session.wait_for(self.ready)
        return session

    def open_terminal(self, *options):
        session = Session([self.command, *options], self.env, self.folder, self.model, self.quit_command)
        self.cleanup.callback(session.close)
        return session

    def shell(self, command):
        """The model's answer that runs a command."""
        return Call(self.shell_tool, {"command": command})

    def mcp(self, tool, **arguments):
        """The model's answer that calls an MCP tool, given by its name on the server."""
        return lambda request: Call(request.tool(tool), arguments)


class ClaudeCode(Program):
    command, batch_options, ready, shell_tool = "claude", ("-p",), "Claude Code v", "Bash"

    def configure(self):
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_AUTH_TOKEN": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        # A trusted folder covers those below it, such as a test's worktrees.
        trusted = {str(path): {"hasTrustDialogAccepted": True} for path in (self.folder, self.folder.parent)}
        self.write_settings(".claude.json", {"hasCompletedOnboarding": True, "projects": trusted})

    def open(self, *options):
        """Approve the project's MCP server as a person does, if Claude Code asks."""
        # In the automatic mode, which a terminal gets by default, a second model would judge each tool call.
        session = self.open_terminal("--permission-mode", "default", *options)
        if session.wait_for("Use this MCP server", self.ready) != self.ready:
            for key in (UP, UP, ENTER):
                session.press(key)
            session.wait_for(self.ready)
        return session

    def write_file(self, path, content):
        return Call("Write", {"file_path": str(self.folder / path), "content": content})


class Codex(Program):
    command, batch_options, ready, quit_command = "codex", ("exec",), "scripted default", "/quit"

    def configure(self):
        # The daemon would outlive the test, and the sandbox needs rights that a container lacks.
        settings = f"""\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
analytics.enabled = false
feedback.enabled = false
tui.animations = false
tui.show_tooltips = false

[features]
apps = false
daemon_auto_start = false
plugins = false

[model_providers.scripted]
name = "Scripted"
base_url = "{self.model.url}/v1"
wire_api = "responses"
"""
        self.write_settings(".codex/config.toml", settings)

    def open(self, *options, trust_hooks=True):
        """Answer as a person does: trust the folder, and then its hooks. Codex asks only once."""
        session = self.open_terminal(*options)
        folder, hooks = "Trust and continue", "Trust all and continue"
        while (shown := session.wait_for(folder, hooks, self.ready)) != self.ready:
            if shown == hooks:
                session.press(DOWN if trust_hooks else DOWN * 2)
            session.press(ENTER)
            # The dialog is drawn again while the answer is saved.
            folder, hooks = (self.ready, hooks) if shown == folder else (self.ready, self.ready)
        return session

    def trust(self):
        """`run` loads a project's settings and hooks only after this."""
        self.open().quit()

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def write_file(self, path, content):
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        return self.shell(
            f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\nEND"
        )


class GeminiCli(Program):
    command, batch_options, ready, shell_tool = "gemini", ("-p",), "Type your message", "run_shell_command"
    quit_command = "/quit"

    def configure(self):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": KEY}
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
        }
        self.write_settings(".gemini/settings.json", settings)
        self.write_settings(".gemini/trustedFolders.json", {str(self.folder): "TRUST_PARENT"})

    def write_file(self, path, content):
        return Call("write_file", {"file_path": str(self.folder / path), "content": content})


class OpenCode(Program):
    command, batch_options, ready, shell_tool = "opencode", ("run",), "Ask anything", "bash"

    def configure(self):
        switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in switches}
        # It would fetch its plugin library into each folder of settings.
        self.env["npm_config_offline"] = "true"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": KEY},
            "models": {"scripted": {}},
        }
        settings = {"model": "scripted/scripted", "provider": {"scripted": provider}, "share": "disabled"}
        self.write_settings(".config/opencode/opencode.json", settings | {"enabled_providers": ["scripted"]})

    def write_file(self, path, content):
        return Call("write", {"filePath": str(self.folder / path), "content": content})


class Hermes(Program):
    command, batch_options, ready, shell_tool = "hermes", ("-z",), "❯", "terminal"

    def configure(self):
        model = {
            "provider": "custom",
            "default": "scripted",
            "base_url": f"{self.model.url}/v1",
            "api_key": KEY,
        }
        settings = {
            "model": model | {"context_length": 200_000},
            "model_catalog": {"enabled": False},
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
        }
        self.write_settings(".hermes/config.yaml", yaml.safe_dump(settings))
        # No setting stops the checks for updates and for a list of models, but a recent answer does.
        self.write_settings(".hermes/.update_check", {"ts": time.time(), "behind": 0, "ver": "0.19.0"})
        self.write_settings(".hermes/models_dev_cache.json", {"scripted": {"models": {}}})

    def write_file(self, path, content):
        return Call("write_file", {"path": str(self.folder / path), "content": content})


class OpenClaw(Program):
    """It has the default workspace, which `connect --user` writes to. `run` has no gateway, so no hooks."""

    command, batch_options, shell_tool = (
        "openclaw",
        ("agent", "--local", "--agent", "main", "--message"),
        "exec",
    )
    ready = "connected"
    unused_plugins = (
        "anthropic",
        "browser",
        "canvas",
        "cua-computer",
        "geolocation",
        "github",
        "ollama",
        "openai",
        "xai",
    )

    def configure(self):
        self.workspace = self.home / ".openclaw/workspace"
        self.workspace.mkdir(parents=True, exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.gateway = None
        self.env["NO_COLOR"] = "1"
        self.env |= {f"OPENCLAW_{name}": "1" for name in ("NO_AUTO_UPDATE", "DISABLE_BONJOUR", "NO_RESPAWN")}
        # Shared by all tests, or each would compile the program anew.
        self.env["NODE_COMPILE_CACHE"] = str(Path(os.environ["TEST_AGENTS"], "compile-cache"))
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "apiKey": KEY,
            "api": "openai-completions",
            "models": [{"id": "scripted", "name": "Scripted", "contextWindow": 200_000}],
        }
        defaults = {
            "model": {"primary": "scripted/scripted"},
            "skipBootstrap": True,
            "heartbeat": {"every": "0m"},
        }
        settings = {
            "agents": {"defaults": defaults},
            "models": {"providers": {"scripted": provider}, "catalogRefresh": {"enabled": False}},
            "plugins": {"entries": {name: {"enabled": False} for name in self.unused_plugins}},
            "update": {"checkOnStart": False},
            "logging": {"file": str(self.home / "openclaw.log")},
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "port": self.port,
                "auth": {"mode": "token", "token": KEY},
                "controlUi": {"enabled": False},
                "http": {"endpoints": {"chatCompletions": {"enabled": True}}},
            },
        }
        self.write_settings(".openclaw/openclaw.json", settings)

    def start_gateway(self):
        """Call this after `connect`: hooks and plugins are loaded at the start."""
        log = self.home / "gateway.log"
        with log.open("w") as file:
            self.gateway = self.start("gateway", "run", stdin=subprocess.DEVNULL, stdout=file, stderr=file)
        self.cleanup.callback(self.stop_gateway)
        eventually(lambda: "[gateway] ready" in log.read_text() or self.gateway.poll() is not None, SECONDS)
        assert self.gateway.poll() is None, log.read_text()

    def stop_gateway(self):
        self.gateway.terminate()
        self.gateway.wait(SECONDS)

    def open(self, *options):
        return super().open("tui", *options)

    def send(self, message, session="agent:main:main", channel="webchat"):
        """Send the gateway a message as its operator, and return the reply."""
        headers = {"x-openclaw-session-key": session, "x-openclaw-message-channel": channel}
        response = requests.post(
            f"http://127.0.0.1:{self.port}/v1/chat/completions",
            headers={"Authorization": f"Bearer {KEY}", **headers},
            json={"model": "openclaw", "messages": [{"role": "user", "content": message}]},
            timeout=SECONDS,
        )
        assert response.ok, response.text
        return response.json()["choices"][0]["message"]["content"]

    def send_to_group(self, message):
        """The session is a group's, but no chat service is behind it, so the message has no sender."""
        return self.send(message, "agent:main:telegram:group:-100", "telegram")

    def run_scheduled(self, message):
        """Add a job with a session of its own, and run it now."""
        job = (
            "--name",
            "job",
            "--every",
            "24h",
            "--session",
            "isolated",
            "--no-deliver",
            "--message",
            message,
        )
        job_id = json.loads(self.cli("automations", "add", *job, "--json").stdout)["id"]
        self.cli("automations", "run", job_id, "--wait", "--poll-interval", "1s")

    def write_file(self, path, content):
        return Call("write", {"path": str(self.workspace / path), "content": content})

    def mcp(self, tool, **arguments):
        """OpenClaw offers no MCP tool by name, but one tool that calls any of them."""

        def call(request):
            [server] = json.loads((self.home / ".openclaw/openclaw.json").read_text())["mcp"]["servers"]
            return Call("tool_call", {"id": f"{server}__{tool}", "args": arguments})

        return call
