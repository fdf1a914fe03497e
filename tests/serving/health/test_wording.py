"""The checks that read English, on labelled cases and on everything that the wizard writes."""

from pathlib import Path

import pytest
import yaml

from benchmarks.health import is_found
from identity.files import wiki_links
from presets.catalog import VOICES, load_builtin
from presets.derivation import Answers, derive
from presets.prose import compose
from serving.health import content_checks, english, layout_checks, texts

HERE = Path(__file__).parent
TUNING = yaml.safe_load((HERE / "tuning.yaml").read_text(encoding="utf-8"))
EVERYTHING = dict.fromkeys(("memory", "journal", "sessions", "relationships"), "yes")


@pytest.mark.parametrize("code", TUNING)
def test_the_labelled_cases_are_judged_as_labelled(code):
    assert [case for case in TUNING[code]["found"] if not is_found(code, case)] == []
    assert [case for case in TUNING[code]["clean"] if is_found(code, case)] == []


def findings_in(derivation):
    written = compose(derivation, load_builtin())
    resolve = wiki_links.Resolver(written).resolve
    around = content_checks.CheckContext(english.Names("Ada", ("sam",)), resolve)
    read = {path: texts.read(content) for path, content in written.items()}
    return [
        *(
            found
            for path in written
            for found in content_checks.check_file(path, written[path], read[path], around)
        ),
        *layout_checks.find_unindexed_notes(written, {"self/identity.md"}, read, resolve),
        *layout_checks.find_similar_names(written),
    ]


@pytest.mark.parametrize("domain", load_builtin().domains)
def test_the_wizard_writes_nothing_to_find_in_any_voice(domain):
    answers = Answers(name="Ada", preset="personal-assistant", corrections={"domain": domain, **EVERYTHING})
    derived = derive(answers, load_builtin())
    assert [found for voice in VOICES for found in findings_in(derived.model_copy(update=voice))] == []


@pytest.mark.parametrize("name", ["descriptions", "held-out"])
def test_the_wizard_writes_nothing_to_find_whatever_the_owner_tells_it(name):
    cases = yaml.safe_load((HERE.parents[1] / "presets" / f"{name}.yaml").read_text(encoding="utf-8"))
    answers = (
        Answers(name="Ada", preset="personal-assistant", description=case["text"], corrections=EVERYTHING)
        for case in cases
    )
    assert [found for each in answers for found in findings_in(derive(each, load_builtin()))] == []
