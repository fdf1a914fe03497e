"""With `--json`, standard output is one object, wherever the command fails."""

import json

import pytest

from tests.servers import Installation

pytestmark = pytest.mark.slow

INIT = ("init", "Juno", "--owner", "olive", "--preset", "research")


def error_of(installation, *arguments):
    result = installation.run(*arguments, "--json")
    error = json.loads(result.stdout)["error"]
    assert (result.returncode, result.stderr) == (1, f"Error: {error['message']}\n")
    return error["code"]


@pytest.mark.parametrize("command", [INIT, ("backup",), ("doctor", "--repair")])
def test_a_database_that_cannot_be_opened(tmp_path, command):
    installation = Installation(tmp_path)
    installation.home.mkdir()
    (installation.home / "soulkeep.sqlite3").write_text("This is no database. " * 100)
    assert error_of(installation, *command) == "database"


@pytest.mark.parametrize("command", [INIT, ("backup",), ("restore", "a.zip"), ("doctor",)])
def test_a_data_folder_that_cannot_be_used(tmp_path, command):
    installation = Installation(tmp_path)
    installation.home.touch()
    assert error_of(installation, *command) == "settings"


def test_an_export_that_cannot_be_written(installation, tmp_path):
    installation.init()
    (tmp_path / "file").touch()
    assert error_of(installation, "export", "juno", "--platform", "codex", "--out", "file/out") == "failed"
