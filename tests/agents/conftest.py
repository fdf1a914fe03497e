"""The real agent programs. `source .ci/agents; install_agents` installs them and sets TEST_AGENTS."""

import os

import pytest

from tests.agents import programs
from tests.agents.model import ScriptedModel


def pytest_configure(config):
    config.addinivalue_line("markers", "agents: runs a real agent program, and needs TEST_AGENTS")


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.agents)
    item.add_marker(pytest.mark.slow)
    item.add_marker(
        pytest.mark.skipif(not os.getenv("TEST_AGENTS"), reason="needs TEST_AGENTS: see .ci/agents")
    )


@pytest.fixture
def model():
    scripted = ScriptedModel()
    yield scripted
    scripted.stop()
    if scripted.errors:
        raise scripted.errors[0]


def program_fixture(program_class):
    @pytest.fixture
    def fixture(machine, model):
        program = program_class(machine, model)
        with program.cleanup:
            yield program

    return fixture


claude = program_fixture(programs.ClaudeCode)
codex = program_fixture(programs.Codex)
gemini = program_fixture(programs.GeminiCli)
hermes = program_fixture(programs.Hermes)
openclaw = program_fixture(programs.OpenClaw)
opencode = program_fixture(programs.OpenCode)


@pytest.fixture
def program(request, machine, model):
    """For a test of several programs: `parametrize("program", ["claude", "codex"], indirect=True)`."""
    return request.getfixturevalue(request.param)
