"""Twelve owners, and what a capable model wrote for each when it saw only what Soulkeep sends."""

import json
from pathlib import Path

import pytest
import yaml

from identity.accounts import tokens
from identity.drift import default_core_values
from identity.files import paths
from identity.proposals import reviews
from presets import library, prose
from presets.wizard import drafts, seeds, tailoring
from tests.conftest import Api
from tests.identity.deciding import approve

HERE = Path(__file__).parent / "owners"
OWNERS = yaml.safe_load((HERE / "owners.yaml").read_text(encoding="utf-8"))


def check(soul, case):
    answers, files = case["answers"], {file.path: file.content for file in soul.files.all()}
    written = "\n".join(files.get(path, "") for path in (paths.IDENTITY, paths.METHODOLOGY))
    own = written.replace(answers["job"], "").casefold()
    assert [word for word in case["work"] if word.casefold() not in own] == []
    public = "\n".join(text for path, text in files.items() if not paths.is_private(path)).casefold()
    assert [word for word in case["secrets"] if word.casefold() in public] == []
    assert default_core_values.list_default_values(files[paths.INSTRUCTIONS]) == answers["rules"]
    boundaries = prose.list_boundaries(seeds.derive(answers), library.load_catalog())
    assert set(boundaries) <= set(default_core_values.list_default_values(files[paths.METHODOLOGY]))
    assert not soul.self_space or f"> {answers['job']}" in files[paths.IDENTITY][:200]


@pytest.mark.parametrize("name", OWNERS)
def test_a_pasted_answer_gives_a_soul_that_names_the_work_and_keeps_every_rule(owner, name):
    draft = drafts.resume(owner)
    drafts.save_answers(owner, draft, **OWNERS[name]["answers"])
    tailoring.paste(owner, draft, (HERE / f"{name}-pasted.txt").read_text(encoding="utf-8"))
    assert tailoring.find_faults(owner, draft, drafts.build_contents(owner, draft)) == []
    check(drafts.create_soul(owner, draft)[0], OWNERS[name])


@pytest.mark.parametrize("name", OWNERS)
def test_a_first_meeting_gives_a_soul_that_names_the_work_and_keeps_every_rule(owner, name):
    soul = seeds.create_soul(owner, seeds.derive(OWNERS[name]["answers"]))
    api = Api(tokens.issue(owner, soul, "t"))
    sent = api.post("proposals", json.loads((HERE / f"{name}-meeting.json").read_text(encoding="utf-8")))
    assert [warning for result in sent.json()["results"] for warning in result["warnings"]] == []
    for proposal in reviews.list_pending(owner):
        approve(owner, proposal)
    check(soul, OWNERS[name])
    assert "First meeting" not in api.prompt()
