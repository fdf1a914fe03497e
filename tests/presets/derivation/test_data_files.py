import re
from pathlib import Path

import pytest

from presets.catalog import MAX_CHARS, DataFileError, Domain, load_builtin, parse
from presets.derivation import Answers, derive
from presets.prose import build_sample_exchange, compose, find_problems

MANUAL = (Path(__file__).parents[3] / "docs/reference/domains.md").read_text(encoding="utf-8")
DOMAIN, PRESET = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)


def test_the_presets_come_in_order_with_their_self_space():
    assert [(preset.slug, preset.self_space) for preset in load_builtin().presets.values()] == [
        ("personal-assistant", True),
        ("research", False),
        ("experimental", None),
    ]


def test_the_domain_in_the_manual_is_recognised_and_writes_a_sound_soul():
    catalog = load_builtin().extended([parse(DOMAIN)])
    found = derive(
        Answers(name="Kit", preset="experimental", description="Tend my allotment and seedlings."), catalog
    )
    draft = compose(found, catalog)
    assert found.domain == "gardening"
    assert "last frost" in draft["self/methodology.md"]
    assert not [problem for path, text in draft.items() for problem in find_problems(path, text)]
    assert all(build_sample_exchange(found, catalog))
    assert "gardening" not in load_builtin().domains


def test_the_preset_in_the_manual_leans_to_its_domain():
    catalog = load_builtin().extended([parse(DOMAIN), parse(PRESET)])
    assert derive(Answers(name="Kit", preset="gardener"), catalog).domain == "gardening"


def test_a_preset_whose_domain_is_missing_falls_back_to_general():
    catalog = load_builtin().extended([parse(PRESET)])
    assert derive(Answers(name="Kit", preset="gardener"), catalog).domain == "general"


def test_a_soul_whose_domain_was_removed_is_refused_by_name():
    found = derive(
        Answers(name="Kit", preset="gardener"), load_builtin().extended([parse(DOMAIN), parse(PRESET)])
    )
    with pytest.raises(ValueError, match="'gardening' is no longer installed"):
        compose(found, load_builtin())


def test_a_domain_survives_json():
    domain = load_builtin().domains["reflection"]
    assert Domain.model_validate(domain.model_dump(mode="json")) == domain


def test_text_in_a_data_file_is_never_run_as_a_template():
    odd = "Costs $name or ${x} or {0} or {{ 7*7 }}."
    catalog = load_builtin().extended([parse(re.sub(r"summary: .*", f"summary: {odd}", DOMAIN))])
    found = derive(Answers(name="Kit", preset="research", corrections={"domain": "gardening"}), catalog)
    assert odd in compose(found, catalog)["instructions.md"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "kind: start the file"),
        ("- a list", "kind: start the file"),
        ("kind: preset\nslug: x\ntitle: X", "summary: this field is required"),
        (PRESET + "colour: red", "colour: no such field"),
        (PRESET + "title: Again", "'title' appears twice"),
        (PRESET.replace("slug: gardener", "slug: My Preset"), "slug: use lower-case"),
        ("kind: preset\ntitle: a: b", "Line 2: .* put quotes"),
        ("kind: &k preset\nslug: *k", "Line 2: aliases"),
        ("kind: !!python/name:len ''", "Line 1: could not determine"),
        ("kind: preset\ntitle: 2024-13-45", "not plain YAML"),
        ("kind: \x00", "not plain YAML"),
        ("[" * 5000, "nested too deeply"),
        ("#" * (MAX_CHARS + 1), "Shorten it to 100,000"),
        (DOMAIN.replace("any:", "clinical:"), "identity.purpose: no wording fits the voice 'warm"),
        (DOMAIN.replace("playful:", "jolly:"), "'jolly' is not a voice"),
        (DOMAIN.replace("slug: gardening", "slug: none"), "reserved"),
        (DOMAIN + "    when: [frost]\n", "two goals without 'when'"),
        (
            DOMAIN + "notes: [{title: ../up, description: d, body: b}]",
            "notes.1.title: it becomes a file name",
        ),
        (DOMAIN + "rules_out: [{setting: warmth, value: warm, instead: warm, reason: r}]", "must be two of"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_file_is_refused_with_the_place_and_the_fix(text, message):
    with pytest.raises(DataFileError, match=message):
        parse(text)
