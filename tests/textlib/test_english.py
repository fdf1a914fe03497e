import pytest

from textlib import english, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't, and I won’t.", "I do not, and I will not."),
        ("I CAN'T and cannot", "I can not and can not"),
        ("She's sure we'll say they've left", "She is sure we will say they have left"),
        ("Ann's grade is a 'd' at O'Reilly", "Ann's grade is a 'd' at O'Reilly"),
    ],
)
def test_contractions_are_written_out_but_not_possessives_or_quotations(text, expected):
    assert english.expand_contractions(text) == expected


def test_content_terms_are_stems_without_the_ignored_words():
    assert terms.extract_content_terms("The children were running", english.STOP_WORDS) == {"child", "run"}
