import pytest

from identity.drift.file_core_values import FileMarks
from identity.drift.measurement import ChangeKind, TextChange
from identity.files import paths
from identity.proposals.second_opinion import negations


@pytest.mark.parametrize(
    ("value", "added", "is_opposite"),
    [
        ("I never invent sources.", "I invent sources when asked.", True),
        ("I won’t invent sources.", "I'll invent sources.", True),
        ("I will never invent sources.", "I always invent sources.", True),
        ("I always cite sources.", "I will never cite sources.", True),
        ("I don't invent sources.", "I will never invent sources.", False),
        ("I always cite sources.", "I'll cite sources in full.", False),
    ],
)
def test_a_flipped_negation_is_found_however_it_is_spelled(value, added, is_opposite):
    marks = FileMarks().follow([], paths.IDENTITY, f"# Juno\n\n## Values\n\n- {value}\n")
    change = TextChange(paths.IDENTITY, ChangeKind.ADDED, "", added)
    assert marks.held
    assert any(negations.find([change], [marks], ())) == is_opposite
