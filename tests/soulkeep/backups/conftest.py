import json
import shutil

import pytest
from click.testing import CliRunner
from django.conf import settings

from soulkeep.cli import database, main


@pytest.fixture(autouse=True)
def _no_backups_left_behind():
    yield
    shutil.rmtree(settings.SOULKEEP_HOME / "backups", ignore_errors=True)


@pytest.fixture
def command(transactional_db, monkeypatch, tmp_path, settings):
    """Runs `soulkeep ... --json` in this process, on the tests' database."""
    monkeypatch.setattr(database, "load_django", lambda: None)
    settings.SOULKEEP_TIME_ZONE = "UTC"
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments), "--json"], catch_exceptions=False)
        answer = json.loads(result.stdout)
        assert result.exit_code == ("error" in answer)
        return answer

    return run
