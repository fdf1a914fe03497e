from hypothesis import given
from hypothesis import strategies as st

from identity.proposals.close_ups import fold_context
from textlib import diffs

LONG = "A paragraph that goes on. " * 10 + "\n"
texts = st.lists(st.sampled_from([LONG, "Short.\n", "\n", "word ", "other "]), max_size=20).map("".join)


def test_long_neighbours_are_folded_and_the_changed_line_stays_whole():
    before = f"{LONG}## Rules\n{LONG[:-1]}I never guess. {LONG}{LONG}"
    pieces = fold_context(diffs.diff(before, before.replace("never", "often"))).pieces
    assert [piece.kind for piece in pieces] == ["folded", "same", "removed", "added", "same", "folded"]
    assert (pieces[1].text, pieces[4].text) == (f"{LONG[:-1]}I ", f" guess. {LONG}")


def test_a_short_heading_stays_above_an_added_line():
    pieces = fold_context(diffs.diff(f"{LONG}## Rules\n", f"{LONG}## Rules\nBe kind.\n")).pieces
    assert pieces == [("folded", LONG), ("same", "## Rules\n"), ("added", "Be kind.\n")]


@given(texts, texts)
def test_folding_loses_no_text_and_hides_no_change(before, after):
    pieces = fold_context(diffs.diff(before, after)).pieces
    assert "".join(text for kind, text in pieces if kind != "added") == before
    assert "".join(text for kind, text in pieces if kind != "removed") == after
