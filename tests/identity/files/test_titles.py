import pytest

from identity.files import rendering, titles


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("self/identity.md", "Identity"),
        ("ops/methodology/methodology.md", "How it works"),
        ("core/identity.md", "Identity"),
        ("playbook/weekly-review_notes.md", "Weekly review notes"),
        ("self/memory/short answers are well-liked.md", "Short answers are well-liked"),
        ("self/journal/2026-03-01.md", "2026-03-01"),
        ("core/---.md", "---"),
    ],
)
def test_a_file_goes_by_what_it_is_or_by_its_own_name(path, title):
    assert titles.get_title(path) == title


def test_a_summary_has_the_words_and_none_of_the_marks():
    text = "---\nload: head\n---\n# Plan\n\n- **Ask** <b>Ann</b> & `run` [it](https://example.com)\n- 2 < 3\n"
    assert rendering.to_plain_text(text) == "Plan Ask <b>Ann</b> & run it 2 < 3"
