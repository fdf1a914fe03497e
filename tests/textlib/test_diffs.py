from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from textlib import alignment
from textlib.diffs import diff, merge

texts = st.lists(st.sampled_from(["a", "b b", " ", "\n", "\r\n", "c\n", "爬山", "."]), max_size=40).map(
    "".join
)


def marked(old, new):
    marks = {"same": "{}", "folded": "", "added": "[+{}]", "removed": "[-{}]"}
    return "".join(marks[piece.kind].format(piece.text) for piece in diff(old, new).pieces)


def test_only_the_words_that_changed_are_marked():
    assert (
        marked("I never diagnose you.\n", "I rarely diagnose you.\n") == "I [-never][+rarely] diagnose you.\n"
    )
    assert marked("我们去爬山", "我们去看山") == "我们去[-爬][+看]山"
    assert marked("a quick brown fox", "a slow red fox") == "a [-quick brown][+slow red] fox"


def test_a_change_in_a_long_file_is_found_and_the_rest_is_folded():
    lines = [f"line {number}\n" for number in range(50_000)]
    edited = ["first\n", *lines[:25_000], "line middle\n", *lines[25_001:], "last\n"]
    result = diff("".join(lines), "".join(edited))
    assert (result.added, result.removed) == (len("first\nmiddlelast\n"), len("25000"))
    assert len(marked("".join(lines), "".join(edited))) < 300


@settings(derandomize=True, deadline=None)
@given(texts, texts)
def test_the_pieces_spell_both_texts(old, new):
    pieces = diff(old, new).pieces
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == old
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == new


def test_edits_in_different_places_merge():
    assert merge("a\nb\nc\n", "A\nb\nc\n", "a\nb\nc\nd\n") == ("A\nb\nc\nd\n", True)
    assert merge("a\nb\nc", "A\nb\nc", "a\nb\nc\nd") == ("A\nb\nc\nd", True)


def test_an_edit_that_both_made_is_applied_once():
    assert merge("a\nb\nc\n", "A\nb\nc\n", "A\nb\nC\n") == ("A\nb\nC\n", True)


def test_edits_in_one_place_conflict_and_ours_stands():
    assert merge("a\nb\nc\n", "a\nb\nours\n", "A\nb\ntheirs\n") == ("A\nb\nours\n", False)
    assert merge("a\n", "a\nours\n", "a\ntheirs\n") == ("a\nours\n", False)
    assert merge("a\nb\nc\nd\n", "a\nd\n", "a\nb\nC\nd\n") == ("a\nd\n", False)


def test_small_changes_among_identical_lines_are_found():
    half = "same line\n" * 20_000
    result = diff(half + half, f"x\n{half}y\n{half}z\n")
    assert (result.added, result.removed) == (6, 0)


def test_every_change_in_a_long_list_is_found_beside_a_block_that_moved():
    old = [f"line {number}" for number in range(6000)]
    new = [line if number % 7 else "edited" for number, line in enumerate(old[:5990])]
    found = alignment.find_changes(old, old[5990:] + new)
    edits = [(number, number + 1, number + 10, number + 11) for number in range(7, 5990, 7)]
    assert found == [(0, 1, 0, 11), *edits, (5990, 6000, 6000, 6000)]


@settings(derandomize=True, deadline=None)
@given(*[st.lists(st.integers(0, 60).map(str), max_size=60)] * 2)
def test_changes_turn_one_list_into_the_other_when_it_is_cut_at_anchors(old, new):
    with patch.multiple(alignment, _MAX_EXACT_ITEMS=8, _STRETCH=4):
        found = alignment.find_changes(old, new)
    for start, end, new_start, new_end in reversed(found):
        old[start:end] = new[new_start:new_end]
    assert old == new
