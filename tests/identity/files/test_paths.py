import pytest

from identity.errors import Invalid
from identity.files import paths, roles


@pytest.mark.parametrize(
    "path",
    [
        *(
            "../x.md",
            "self/../instructions.md",
            "self/memory/．．/identity.md",
            "./a.md",
            "a//b.md",
            "a/ /b.md",
        ),
        *(
            "/etc/a.md",
            "C:/a.md",
            "a\\b.md",
            "self／identity.md",
            "a\x00.md",
            "a\nb.md",
            "a\u202eb.md",
            "a\ud800.md",
        ),
        *("", ".md", "notes.txt", "a.md/b.md", " a.md", "x" * 256 + ".md", "a/" * 200 + "b.md"),
    ],
    ids=ascii,
)
def test_a_path_that_could_escape_or_mislead_is_refused(path):
    with pytest.raises(Invalid, match="A path"):
        paths.clean(path)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("Self/Identity.MD", "self/identity.md"),
        ("ſelf/ｉdentity.md", "self/identity.md"),
        ("OPS/Goals.md", "self/goals.md"),
        ("ops/methodology/methodology.md", "self/methodology.md"),
        ("CORE/Cafe\u0301 *.md", "core/Café *.md"),
        ("self/memory/می\u200cخواهم.md", "self/memory/می\u200cخواهم.md"),
        ("Notes/Plan.md", "Notes/Plan.md"),
    ],
)
def test_every_spelling_of_a_path_is_stored_as_one(given, stored):
    assert roles.canonicalize(given) == stored


@pytest.mark.parametrize("path", ["self/memory/deep/a.md", "self/other.md", "core.md", "ops/notes.md"])
def test_a_path_outside_the_table_is_protected_with_a_pointer(path):
    assert (roles.get_role(path).right, roles.get_role(path).load) == ("propose", "pointer")
