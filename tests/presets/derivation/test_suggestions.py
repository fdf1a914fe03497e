import re
from pathlib import Path

import pytest
import yaml

from benchmarks.derivation import measure
from presets.catalog import VOICE, load_builtin
from presets.derivation import Answers, Derivation, derive, list_questions

NEUTRAL = {values[0] for values in VOICE.values()}
HERE = Path(__file__).parent
TUNED_ON = [HERE.parent / "descriptions.yaml", HERE.parent / "jobs.yaml", HERE / "oblique.yaml"]


def read(description="", preset="experimental", embed=None, **answers):
    return derive(
        Answers(name="Ada", preset=preset, description=description, **answers), load_builtin(), embed
    )


def departures(derivation):
    return set(derivation.voice.values()) - NEUTRAL


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("", ""),
        ("Be warm and casual.", "warm casual"),
        ("nothing chatty", ""),
        ("dont just agree with me", "opinionated"),
        ("No jokes please.", ""),
        ("Friendly, but no jokes.", "warm"),
        ("Warm, but nothing chatty.", "warm"),
        ("No jokes, puns or sarcasm.", ""),
        ("No fluff, jokes, banter.", ""),
        ("Not cold, friendly.", "warm"),
        ("Don't be cold.", "warm"),
        ("I can't stand stiff, formal replies.", "casual"),
        ("Don't be afraid to push back.", "opinionated"),
        ("I wouldn't mind the odd joke.", "playful"),
        ("Jokes annoy me.", ""),
        ("neither funny nor casual", ""),
        ("I hate it when assistants agree with everything.", "opinionated"),
        ("I get discouraged fast so keep an eye on that.", "attentive"),
        ("No opinions, please.", ""),
        ("The deadline is firm. Keep the plants warm.", ""),
        ("Research on empathy and compassion in nurses.", ""),
        ("It shouldn't be formal and it should be funny.", "casual playful"),
        ("be freindly and opinonated", "warm opinionated"),
        ("Notice when I'm having a hard day.", "attentive"),
        ("Don't ask how I'm feeling.", ""),
        ("I'm writing a warm, funny novel.", ""),
        ("My boss is very blunt.", ""),
        ("I study humour in speeches and causal inference.", ""),
        ("Track warm leads. Make the site user friendly.", ""),
        ("My boss is cold and formal and never jokes. With me you can be as silly as you like.", "playful"),
        ("My teacher is really sarcastic and my classmates joke all the time.", ""),
        ("My colleagues are stiff and don't joke, so be funny.", "playful"),
        ("Never hold back your opinion.", "opinionated"),
        ("Don't keep your opinions to yourself.", "opinionated"),
        ("Don't skimp on the jokes.", "playful"),
        ("My students are bored, make it fun.", "playful"),
        ("Deal with my boss and my team and talk to me like a mate.", "casual"),
        ("I want a friend to chat with in the evenings because I live alone.", "warm casual attentive"),
        ("Someone to talk to, but keep it formal.", "warm attentive"),
        ("I don't want a friend.", ""),
        ("yo lol need help w my stuff 😅", "casual"),
        ("yo lol need help 😅 but keep it formal", ""),
    ],
)
def test_the_voice_departs_from_neutral_only_as_asked(description, expected):
    assert departures(read(description)) == set(expected.split())


@pytest.mark.parametrize(
    ("job", "domain"),
    [
        ("Not a therapist. Review my pull requests and debug our codebase.", "software"),
        ("Help me write a crime novel about a therapist, and keep the plot straight", "writing"),
        ("Track milestones, blockers and our roadmap", "projects"),
        ("My final answer on regular polygons.", "general"),
        ("race engineer: stint plots, and the character of the car over a run", "general"),
        ("Soy profesora de historia y preparo exámenes para mis alumnos", "general"),
        ("Ich brauche Hilfe bei meiner Dissertation, Literatur Review und Papers.", "general"),
        ("帮我整理论文。", "general"),
    ],
)
@pytest.mark.parametrize("question", ["job", "description"])
def test_a_specialist_is_suggested_only_where_the_work_is_clear(question, job, domain, embed):
    answers = Answers(name="Ada", preset="personal-assistant", **{question: job})
    assert {derive(answers, load_builtin(), model).domain for model in (None, embed)} == {domain}


def test_the_free_answer_does_not_outweigh_the_job():
    assert (
        read("I journal about my feelings between therapy sessions.", job="Do my taxes").domain == "general"
    )


@pytest.mark.parametrize(
    ("preset", "domain", "evolution", "self_space"),
    [
        ("personal-assistant", "personal", "adaptive", True),
        ("research", "research", "stable", False),
        ("experimental", "general", "provisional", True),
    ],
)
def test_with_no_subject_the_preset_decides(preset, domain, evolution, self_space):
    assert read("", preset).summary() == {
        "domain": domain,
        "warmth": "clinical",
        "opinionatedness": "neutral",
        "formality": "formal",
        "emotional_awareness": "task-focused",
        "evolution": evolution,
        "self_space": self_space,
    }


def test_the_owner_can_overrule_the_presets_self_space():
    assert read(preset="research", self_space=True).self_space
    assert not read(self_space=False).self_space


def test_extensions_come_from_the_domain_and_from_wishes():
    assert read("chores and groceries").extensions == ()
    assert read("chores and groceries. Keep a log of each session.").extensions == ("sessions",)
    assert read(corrections={"domain": "people"}).extensions == ("relationships",)


def test_the_owners_choice_beats_a_wish():
    assert read("Be blunt.", corrections={"opinionatedness": "neutral"}).opinionatedness == "neutral"


@pytest.mark.parametrize("asked", [{"description": "Be funny."}, {"corrections": {"warmth": "playful"}}])
@pytest.mark.parametrize("domains", [{"domain": "reflection"}, {"second_domain": "reflection"}])
def test_reflection_rules_out_joking_and_says_why(asked, domains):
    found = read(asked.get("description", ""), corrections={**asked.get("corrections", {}), **domains})
    assert found.warmth == "warm"
    (question,) = [each for each in list_questions(found, load_builtin()) if each.id == "warmth"]
    assert [choice.id for choice in question.choices] == ["clinical", "warm"]
    assert "joking voice is not offered" in question.note


def test_of_two_wishes_that_conflict_the_more_restrained_is_suggested():
    assert departures(read("Be formal. Be casual. Be blunt. Be impartial.")) == set()


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"preset": "nope"}, "no preset 'nope'"),
        ({"corrections": {"colour": "red"}}, "no setting 'colour'"),
        ({"corrections": {"warmth": "hot"}}, "clinical, warm, playful"),
        ({"corrections": {"domain": "none"}}, "not a choice for domain"),
    ],
)
def test_a_bad_answer_is_refused_with_the_choices(answers, message):
    with pytest.raises(ValueError, match=message):
        read(**answers)


def test_every_offered_choice_takes_effect():
    def offered(found):
        return {q.id: q for q in list_questions(found, load_builtin())}

    for question in offered(read()).values():
        for choice in question.choices:
            same_twice = (question.id, choice.id) == ("second_domain", "general")
            current = offered(read(corrections={question.id: choice.id}))[question.id].current
            assert current == ("none" if same_twice else choice.id)


def test_no_question_names_a_dimension():
    asked = list_questions(read(), load_builtin())
    text = " ".join(words for q in asked for words in (q.text, *(choice.label for choice in q.choices)))
    assert not re.search(r"warmth|opinionated|formal|emotional|clinical|playful|evolution", text, re.I)


def test_a_derivation_survives_json():
    found = read("I have two kids. Help me write my novel. Be formal. Be casual.")
    assert Derivation.model_validate(found.model_dump(mode="json")) == found


def test_the_examples_are_embedded_once(embed):
    sizes = []

    def counting(texts):
        sizes.append(len(texts))
        return embed(texts)

    read("Review my pull requests.", embed=counting)
    sizes.clear()
    read("Debug my codebase.", embed=counting)
    assert 0 < sum(sizes) < 10


@pytest.mark.parametrize("with_embedder", [False, True])
@pytest.mark.parametrize("path", TUNED_ON, ids=lambda path: path.stem)
def test_no_labelled_case_gets_a_wrong_specialist(path, with_embedder, request):
    embed = request.getfixturevalue("embed") if with_embedder else None
    rates, misses = measure(yaml.safe_load(path.read_text(encoding="utf-8")), embed)
    assert [miss for miss in misses if miss.startswith("no wrong specialist")] == []
    assert rates["specialist found"][0] > 0
    met, wishes = rates.get("wishes met", (0, 0))
    assert met >= 0.9 * wishes, misses
