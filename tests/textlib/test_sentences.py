import pytest

from textlib import sentences


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("  One.  Two?! Three ", ["One.", "Two?!", "Three"]),
        ("Ask Dr. Lee, e.g. on v1.2. So do I. Go.", ["Ask Dr. Lee, e.g. on v1.2.", "So do I.", "Go."]),
        ("She said “no.” I left.", ["She said “no.”", "I left."]),
        ("你好。再见！", ["你好。", "再见！"]),
        (" ", []),
    ],
)
@pytest.mark.parametrize("markdown", [False, True])
def test_a_line_is_split_after_end_marks_but_not_after_abbreviations(line, expected, markdown):
    assert sentences.split(line, markdown=markdown) == expected


def test_only_in_markdown_does_a_sentence_end_after_closing_emphasis():
    line = "**Be brief.** Ask first."
    assert sentences.split(line, markdown=True) == ["**Be brief.**", "Ask first."]
    assert sentences.split(line) == [line]


def test_spans_leave_out_list_markers_and_white_space():
    assert sentences.find_spans("- Go.  Go.\r\n## Go") == [(2, 5), (7, 10), (15, 17)]


def test_a_line_break_ends_a_sentence_of_a_text():
    assert sentences.split_lines("One\n\nTwo. Three") == ["One", "Two.", "Three"]
