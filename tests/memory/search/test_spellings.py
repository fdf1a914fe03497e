import pytest

from textlib import terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("wi-fi", "The wifi is slow"),
        ("wifi", "The Wi-Fi is slow"),
        ("1200", "Rent is 1,200 euros"),
        ("obrien", "O'Brien's boat"),
        ("C++", "Writes c++ at work"),
        ("らーめん", "ラーメンが好き"),
        ("ירושלים", "גרה בירושלים"),
    ],
)
def test_another_spelling_shares_a_term(query, text):
    assert set(terms.analyze_query(query)) & set(terms.analyze_text(text))


@pytest.mark.parametrize("text", ["Vitamin C each morning", "Writes C# at work"])
def test_a_language_is_not_its_letter(text):
    assert not set(terms.analyze_query("C++")) & set(terms.analyze_text(text))
