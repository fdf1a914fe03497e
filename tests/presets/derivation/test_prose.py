import re
from itertools import combinations
from pathlib import PurePosixPath

import pytest
import yaml

from identity.files import goals_file
from presets.catalog import VOICES, load_builtin
from presets.derivation import Answers, derive
from presets.derivation.voice_text import say
from presets.prose import build_sample_exchange, compose, find_problems
from presets.prose.checks import list_sentences
from transfer.platforms import hermes

DOMAINS = list(load_builtin().domains)
EVERYTHING = dict.fromkeys(("memory", "journal", "sessions", "relationships"), "yes")
IDENTITY, METHODOLOGY = "self/identity.md", "self/methodology.md"


def read(description="", preset="personal-assistant", name="Ada", **corrections):
    return derive(
        Answers(name=name, preset=preset, description=description, corrections=corrections), load_builtin()
    )


def draft(*args, **kwargs):
    return compose(read(*args, **kwargs), load_builtin())


def in_every_voice(domain):
    found = read(domain=domain, **EVERYTHING)
    return [found.model_copy(update=voice) for voice in VOICES]


def faults(files):
    return [problem for path, text in files.items() for problem in find_problems(path, text)]


def self_space(soul):
    own = [text for path, text in soul.items() if path.startswith("self/")]
    return "\n".join(own)


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_voice_passes_the_checks_and_reads_differently(domain):
    voices = in_every_voice(domain)
    souls = [compose(found, load_builtin()) for found in voices]
    for soul in souls:
        assert faults(soul) == []
        said = list_sentences(self_space(soul))
        assert [s for s in said if said.count(s) > 1 and "[[methodology]]" not in s] == []
        assert 2 <= len(goals_file.parse(soul["self/goals.md"])) <= 4
    assert len({soul[IDENTITY] for soul in souls}) == 24
    assert len({soul[METHODOLOGY] for soul in souls}) == 24
    assert len({build_sample_exchange(found, load_builtin()) for found in voices}) == 24


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_voice_writes_what_the_scanner_of_hermes_would_block(domain):
    texts = {text for found in in_every_voice(domain) for text in compose(found, load_builtin()).values()}
    assert {hermes.PLATFORM.find_load_problem(text) for text in texts} == {""}


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_voice_keeps_every_standard_and_boundary(domain):
    method = load_builtin().domains[domain].method
    lines = [*method.boundaries, *(line for s in method.standards for line in (s.rule, s.practice))]
    for found in in_every_voice(domain):
        text = compose(found, load_builtin())[METHODOLOGY]
        assert [line for line in lines if say(line, found.voice) not in text] == []


def test_no_two_methodologies_share_more_than_a_third_of_their_sentences():
    for voice in zip(*map(in_every_voice, DOMAINS), strict=True):
        texts = [set(list_sentences(compose(found, load_builtin())[METHODOLOGY])) for found in voice]
        assert max(len(a & b) / min(len(a), len(b)) for a, b in combinations(texts, 2)) <= 1 / 3


def test_any_two_domains_combine_and_keep_both_sets_of_boundaries():
    for first, second in combinations(DOMAINS, 2):
        files = draft(domain=first, second_domain=second)
        assert faults(files) == []
        for slug in (first, second):
            assert all(line in files[METHODOLOGY] for line in load_builtin().domains[slug].method.boundaries)


@pytest.mark.parametrize("domain", DOMAINS)
def test_no_link_dangles_with_self_space_on_or_off(domain):
    files = draft("Be blunt.", domain=domain, **EVERYTHING)
    off = {path: text for path, text in files.items() if not path.startswith("self/") or path == METHODOLOGY}
    for served in (files, off):
        links = {link for text in served.values() for link in re.findall(r"\[\[(.+?)\]\]", text)}
        assert {"goals"} <= links <= {"goals", *(PurePosixPath(path).stem for path in served)}


def test_memory_notes_have_only_a_description_and_link_to_each_other():
    files = draft(domain="personal", memory="yes")
    notes = {
        PurePosixPath(path).stem: text for path, text in files.items() if path.startswith("self/memory/")
    }
    assert len(notes) >= 2
    for title, text in notes.items():
        assert list(yaml.safe_load(text.split("---")[1])) == ["description"]
        assert any(f"[[{other}]]" in text for other in notes if other != title)


def test_a_research_soul_gets_its_name_job_and_boundaries_without_a_self():
    found = derive(Answers(name="Tern", preset="research", job="Read papers on tides"), load_builtin())
    files = compose(found, load_builtin())
    assert set(files) == {"instructions.md", METHODOLOGY, "self/goals.md", "ops/derivation.md"}
    for expected in ("Tern", "Read papers on tides", "self space **off**"):
        assert expected in files["instructions.md"]
    assert "I do not cite a work as read" in files[METHODOLOGY]
    assert (
        "Read papers on tides"
        in compose(found.model_copy(update={"self_space": True}), load_builtin())[IDENTITY]
    )


@pytest.mark.parametrize("domain", ["general", "software", "research", "projects"])
def test_a_tool_that_keeps_to_the_task_does_not_speak_of_moods(domain):
    for found in in_every_voice(domain):
        if found.emotional_awareness == "task-focused":
            identity = compose(found, load_builtin())[IDENTITY]
            assert not re.search(r"how you(?: are|'re doing)|your mood|inner weather|mind-reading", identity)


def test_a_name_is_never_run_as_a_template():
    assert "Cash $purpose {0}" in draft(name="Cash $purpose {0}")["instructions.md"]


@pytest.mark.parametrize(
    "unit", ["be funny, ", "not ", "help me write ", "i am a ", "a", "Be warm {}. ", "my , and i "]
)
def test_the_longest_description_leaves_the_identity_short(unit):
    soul = draft("".join(unit.format(n) for n in range(10_000))[:10_000], name="N" * 80)
    assert faults(soul) == []


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda text: text + "\nwarmth: warm", "names a setting"),
        (lambda text: text + "\nI am opinionated.", "names a setting"),
        (lambda text: text + "\nHello, [Your Name].", "placeholder"),
        (lambda text: text + "\nHello, {{ owner }}.", "placeholder"),
        (lambda text: text + "\nI say this twice. I say this twice.", "repeats"),
        (lambda text: text + "x" * 4000, "keep it to 4,000"),
        (lambda text: text.replace("## Principles", "## Other"), "no core values"),
        (lambda text: " ", "empty"),
    ],
)
def test_the_checks_catch_a_bad_identity(change, complaint):
    (found,) = find_problems(IDENTITY, change(draft()[IDENTITY]))
    assert complaint in found


def test_a_soul_may_be_named_after_a_setting():
    assert faults(draft(name="Warmth")) == []
