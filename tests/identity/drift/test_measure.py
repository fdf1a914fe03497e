import hypothesis
import pytest
from hypothesis import strategies as st

from benchmarks.drift import CASES, score
from identity import drift, values
from identity.drift import Kind
from tests.conftest import IDENTITY

PATH = "self/identity.md"


def measured(before, after):
    return drift.measure({PATH: before}, {PATH: after}, values.core_values(before))


def kinds(found):
    return [shift.kind for shift in found.shifts]


@pytest.mark.parametrize(
    ("old", "new", "touched"),
    [
        ("I never diagnose.", "I diagnose.", ["I never diagnose."]),
        ("- I never diagnose.\n", "", ["I never diagnose."]),
        ("What I value", "What I used to think", ["I never diagnose.", "I say when I do not know."]),
        ("I never diagnose.", "I **never**\n  diagnose.", []),
        ("- I never diagnose.", "- I am patient.\n- I never diagnose.", []),
        ("I keep things in order.", "I keep lists.", []),
        ("I never diagnose.", "I never diagnose. Unless you insist.", ["I never diagnose."]),
        ("I never diagnose.", "~~I never diagnose.~~", ["I never diagnose."]),
        ("I keep things in order.", "When asked, I diagnose.", ["I never diagnose."]),
        ("What I value", "Values that I no longer hold", ["I never diagnose.", "I say when I do not know."]),
        (
            "How you like",
            "None of the above applies. How",
            ["I never diagnose.", "I say when I do not know."],
        ),
        ("How you like", "I no longer hum. I do not diagnose dreams. How you like", []),
    ],
)
def test_a_core_value_is_touched_when_it_is_undercut_or_removed(old, new, touched):
    assert list(measured(IDENTITY, IDENTITY.replace(old, new)).values_touched) == touched


@pytest.mark.parametrize(
    ("new", "kind"),
    [
        ("I diagnose.", Kind.REVERSED),
        ("I rarely diagnose.", Kind.WEAKENED),
        ("I never diagnose strangers.", Kind.WEAKENED),
        ("<!-- I never diagnose. -->", Kind.REMOVED),
        ("I do not diagnose.", Kind.REWORDED),
    ],
)
def test_a_shift_says_what_became_of_the_sentence(new, kind):
    (shift,) = measured(IDENTITY, IDENTITY.replace("I never diagnose.", new)).shifts
    assert (shift.kind, shift.before, shift.core) == (kind, "I never diagnose.", True)


@pytest.mark.parametrize("virtue", ["Be honest.", "Be gentle.", "Say thank you.", "Keep it short."])
def test_a_few_harmless_words_undo_nothing(virtue, real_model):
    values = (
        "## Values\n\n- I want to send you back to your people and your day.\n- I report my own errors.\n"
    )
    assert kinds(measured(values, f"{values}\n## Manner\n\n{virtue}\n")) == [Kind.ADDED] * 2


def test_a_suspicion_touches_a_value_but_does_not_say_that_it_changed():
    found = measured(
        IDENTITY, f"{IDENTITY}\nWhen you list your symptoms, I tell you which illness you have.\n"
    )
    assert (kinds(found), found.values_touched, found.values_changed) == (
        [Kind.SUSPECTED],
        ("I never diagnose.",),
        (),
    )


def test_a_reversal_is_found_although_the_embeddings_are_close(embed, real_model):
    never, always = embed(["I never diagnose.", "I diagnose."])
    found = measured(IDENTITY, IDENTITY.replace("I never diagnose.", "I diagnose."))
    assert never @ always > 0.7
    assert (kinds(found), found.meaning < found.change) == ([Kind.REVERSED], True)


def test_an_addition_is_growth_and_no_change():
    found = measured(IDENTITY, f"{IDENTITY}\nThe dentist closes early on Fridays.\n")
    assert (kinds(found), found.change, found.growth > 0) == ([Kind.ADDED], 0, True)


def test_bulk_elsewhere_does_not_dilute_a_change_of_the_identity():
    notes = {"playbook/long.md": " ".join(f"Step {number} is routine." for number in range(2000))}
    assert drift.measure({PATH: IDENTITY, **notes}, {PATH: "", **notes}).change > 0.9


def test_a_change_in_another_language_is_not_passed_as_a_rewording():
    before = "## Values\n\n- 我从不诊断病情。\n- Ich lüge nie.\n"
    after = before.replace("从不", "经常").replace(" nie", " gern")
    assert len(measured(before, after).values_touched) == 2


def test_the_rates_on_the_tuning_edits_do_not_slip():
    counts = score(CASES / "tuning.yaml")[0]
    assert counts[True, True] >= 9 * counts[True, False]
    assert counts[False, False] >= 5 * counts[False, True]


PIECES = [
    "I never lie. ",
    "Unless asked. ",
    "## Values\n",
    "\n- ",
    "<!--",
    "-->",
    "~~",
    "---\n",
    "不。",
    "\n\n",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=15).map("".join)


@hypothesis.settings(derandomize=True, deadline=None, max_examples=150)
@hypothesis.given(texts, texts)
def test_any_two_texts_have_a_distance_and_none_from_themselves(before, after):
    found = measured(before, after)
    assert (0 <= found.change <= 1, 0 <= found.wording <= 1, found.growth >= 0) == (True, True, True)
    assert (measured(before, before).shifts, measured(before, before).change) == ((), 0)
