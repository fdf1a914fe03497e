import re
from pathlib import Path

import pytest
import yaml

from benchmarks.derivation import measure
from presets.catalog import VOICE, builtin
from presets.derivation import Answers, Derivation, correctable, derive, questions, voice_questions

NEUTRAL = {values[0] for values in VOICE.values()}
DESCRIPTIONS = [Path(__file__).parents[1] / "descriptions.yaml", Path(__file__).parent / "oblique.yaml"]


def read(description="", preset="experimental", embed=None, **answers):
    return derive(Answers(name="Ada", preset=preset, description=description, **answers), builtin(), embed)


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
    found = read(description)
    assert departures(found) == set(expected.split())
    assert found.clarification is None


@pytest.mark.parametrize(
    ("description", "first", "second"),
    [
        ("help with my disertation", "research", None),
        ("Not a therapist. Review my pull requests.", "software", None),
        ("I'm a programmer and I want to learn Spanish.", "learning", None),
        ("Help me get better at saying no to my sister. She's an alcoholic.", "reflection", None),
        ("Track my marathon training and stop me from overdoing it", "personal", None),
        ("Help me write a crime novel about a therapist who is depressed", "writing", None),
        ("Writing a paper on grief and burnout among hospice nurses.", "research", None),
        ("I'm building an app for tracking my moods and anxiety, in Flutter.", "software", None),
        ("Dr. Okafor and I study e.g. malaria vectors", "research", None),
        ("My final answer on regular polygons.", "general", None),
        ("Track milestones, blockers and our roadmap, and debug our codebase.", "projects", "software"),
    ],
)
def test_the_domains_follow_the_subject(description, first, second):
    found = read(description)
    assert (found.domain, found.second_domain) == (first, second)


@pytest.mark.parametrize(
    ("preset", "domain", "evolution", "self_space"),
    [
        ("personal-assistant", "personal", "adaptive", True),
        ("research", "research", "stable", False),
        ("experimental", "general", "provisional", True),
    ],
)
def test_with_no_subject_the_preset_decides(preset, domain, evolution, self_space):
    assert read("No jokes.", preset).summary() == {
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
    assert read("Remember things about my clients.").extensions == ("relationships",)


def test_a_reply_beats_the_description_and_a_correction_beats_both():
    replies = {"disagreement": "options", "gone": "x"}
    assert read("Be blunt.", replies=replies).opinionatedness == "neutral"
    corrected = read("Be blunt.", replies=replies, corrections={"opinionatedness": "opinionated"})
    assert corrected.opinionatedness == "opinionated"


@pytest.mark.parametrize("asked", [{"description": "Be funny."}, {"corrections": {"warmth": "playful"}}])
@pytest.mark.parametrize("domains", [{"domain": "reflection"}, {"second_domain": "reflection"}])
def test_reflection_rules_out_joking_and_says_why(asked, domains):
    found = read(asked.get("description", ""), corrections={**asked.get("corrections", {}), **domains})
    assert found.warmth == "warm"
    assert [choice.ruled_out for choice in voice_questions(found, builtin())[0].choices] == [
        "",
        "",
        found.notes[0],
    ]


def test_a_real_conflict_gets_one_question_that_stays_once_answered():
    text = "Be formal. Be casual. Be blunt. Be impartial."
    unanswered = read(text)
    question = unanswered.clarification
    assert departures(unanswered) == set()
    assert "Be blunt." in question.text
    assert "Be blunt." in unanswered.notes[0]
    assert "Be casual." in unanswered.notes[1]
    answered = read(text, replies={question.id: "opinionated"})
    assert (answered.opinionatedness, answered.clarification.current) == ("opinionated", "opinionated")
    assert answered.notes == unanswered.notes[1:]


def test_each_signal_quotes_the_owner_and_names_its_file():
    (signal,) = [s for s in read("Don't just agree with me.").signals if s.setting == "opinionatedness"]
    assert (signal.said, signal.value, signal.file) == (
        "Don't just agree with me.",
        "opinionated",
        "self/identity.md",
    )


@pytest.mark.parametrize(
    "text",
    ["Ich brauche Hilfe bei meiner Doktorarbeit.", "帮我整理论文。", "Je veux un assistant pour mon roman."],
)
def test_another_language_is_kept_and_reported(text):
    found = read(text)
    assert [(statement.text, statement.kind) for statement in found.statements] == [(text, "unread")]
    assert "other than English" in found.notes[0]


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
        return {q.id: q for q in (*correctable(found, builtin()), *voice_questions(found, builtin()))}

    for question in offered(read()).values():
        for choice in question.choices:
            same_twice = (question.id, choice.id) == ("second_domain", "general")
            current = offered(read(corrections={question.id: choice.id}))[question.id].current
            assert current == ("none" if same_twice else choice.id)


def test_no_question_names_a_dimension():
    asked = [*questions(builtin()), *correctable(read(), builtin()), *voice_questions(read(), builtin())]
    text = " ".join(words for q in asked for words in (q.text, *(choice.label for choice in q.choices)))
    assert not re.search(r"warmth|opinionated|formal|emotional|clinical|playful|evolution", text, re.I)


def test_a_derivation_survives_json():
    found = read("I have two kids. Help me write my novel. Be formal. Be casual.")
    assert Derivation.model_validate(found.model_dump(mode="json")) == found


def test_the_embedder_reads_a_paraphrase_that_no_rule_knows(embed):
    text = "Point out the flaws in my logic."
    assert read(text).opinionatedness == "neutral"
    assert read(text, embed=embed).opinionatedness == "opinionated"
    assert read("Don't point out the flaws in my logic.", embed=embed).opinionatedness == "neutral"


def test_the_examples_are_embedded_once(embed):
    sizes = []

    def counting(texts):
        sizes.append(len(texts))
        return embed(texts)

    read("Sort my seashells by size.", embed=counting)
    sizes.clear()
    read("Sort my seashells by colour.", embed=counting)
    assert 0 < sum(sizes) < 10


@pytest.mark.parametrize("with_embedder", [False, True])
@pytest.mark.parametrize("path", DESCRIPTIONS, ids=lambda path: path.stem)
def test_nine_in_ten_labelled_descriptions_are_read_rightly(path, with_embedder, request):
    embed = request.getfixturevalue("embed") if with_embedder else None
    rates, misses = measure(yaml.safe_load(path.read_text(encoding="utf-8")), embed)
    assert all(hits >= 0.9 * total for hits, total in rates.values()), misses
