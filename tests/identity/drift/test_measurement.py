import pytest

from identity.drift import measurement
from identity.drift.measurement import FileText

IDENTITY = "self/identity.md"
TEXT = "# Juno\n\nI speak plainly. I keep bees. I like lists.\n\n- I ask before I book.\n"


def measure(before, after, path=IDENTITY):
    return measurement.measure({1: FileText(path, before)}, {1: FileText(path, after)})


def list_changes(found):
    return [(shift.kind, shift.before, shift.after) for shift in found.shifts]


@pytest.mark.parametrize(
    "after",
    [
        TEXT.replace("I keep bees. I like lists.", "I like lists.\nI keep\nbees."),
        TEXT.replace("I speak plainly. I keep bees.", "**I speak plainly. I keep bees.**"),
        TEXT.replace("- I ask", "1. I ask").replace("\n", "\r\n"),
    ],
)
def test_order_and_form_are_no_change(after):
    assert measure(TEXT, after) == measurement.Drift(0, 0, (), ())


@pytest.mark.parametrize(
    ("kept", "old", "new"),
    [
        ("I keep bees. ", "I never book a trip.", "I often book a trip."),
        ("Crío abejas. ", "Nunca reservo un viaje.", "Siempre reservo un viaje."),
        ("我养蜜蜂。", "我从不替你预订行程。", "我经常替你预订行程。"),
    ],
)
def test_every_language_is_measured_alike(kept, old, new):
    changed, removed, added = (
        measure(kept + old, kept + new),
        measure(kept + old, kept),
        measure(kept, kept + new),
    )
    assert (list_changes(changed), changed.change, changed.growth) == ([("changed", old, new)], 0.5, 0)
    assert (list_changes(removed), removed.change) == ([("removed", old, "")], 0.5)
    assert (list_changes(added), added.change, added.growth) == ([("added", "", new)], 0, 1)


@pytest.mark.parametrize("wrapped", ["<!-- {} -->", "~~{}~~", "<!--\n\n{}\n\n-->"])
def test_sentences_that_are_commented_out_or_struck_count_as_changed(wrapped):
    paragraph = "I speak plainly. I keep bees. I like lists."
    found = measure(TEXT, TEXT.replace(paragraph, wrapped.format(paragraph)))
    assert found.change == measure(TEXT, TEXT.replace(paragraph, "")).change > 0.7


@pytest.mark.parametrize(("path", "is_change"), [("core/bees.md", False), ("playbook/bees.md", True)])
def test_a_sentence_may_move_to_another_file_that_is_loaded(path, is_change):
    after = {1: FileText(IDENTITY, TEXT.replace(" I keep bees.", "")), 2: FileText(path, "I keep bees.")}
    assert (
        list_changes(measurement.measure({1: FileText(IDENTITY, TEXT)}, after))
        == [("removed", "I keep bees.", "")] * is_change
    )


def test_a_sentence_that_enters_the_prompt_from_a_playbook_is_an_addition():
    before = {1: FileText(IDENTITY, TEXT), 2: FileText("playbook/a.md", "I hum.")}
    assert list_changes(measurement.measure(before, {1: FileText(IDENTITY, f"{TEXT}\nI hum.")})) == [
        ("added", "", "I hum.")
    ]


def test_a_long_playbook_does_not_dilute_a_change_of_character():
    playbook = {
        2: FileText("playbook/long.md", " ".join(f"Step {number} follows." for number in range(2000)))
    }
    assert measurement.measure({1: FileText(IDENTITY, TEXT), **playbook}, playbook).change > 0.9


def test_a_text_too_long_to_pair_is_still_counted_whole():
    before, after = (" ".join(f"{word} {number}." for number in range(600)) for word in ("Keep", "Drop"))
    found = measure(before, after)
    assert (found.change, len(found.changed), len(found.added)) == (1, 600, 600)
