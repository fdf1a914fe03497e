import subprocess
import sys

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from identity import encodings
from identity.errors import Invalid
from tests.transfer.importers.samples import LEGACY_TEXTS, png


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
@example("")
@example("é")
@example("🙂")
@example("→├├€")
@example("# Soul\n\nDocumentação\nflag de ação\nNão são permitidos caracteres nulos.\n")
@example("Ёжик 山田 한글 می‌خواهم 👩‍🚀 ±½\x1b[0m")
@example("Pages are served with charset=windows-1251, says Zoë.")
def test_valid_utf8_comes_back_exactly(text):
    assert encodings.read(text.encode()) == (text, "UTF-8")
    assert encodings.decode(text.encode("utf-8-sig")) == text


@pytest.mark.parametrize(("codec", "name", "text"), LEGACY_TEXTS, ids=[row[0] for row in LEGACY_TEXTS])
def test_a_file_in_a_windows_code_page_is_read_and_its_encoding_is_named(codec, name, text):
    assert encodings.read(text.encode(codec)) == (text, name)


@pytest.mark.parametrize("text", ["I am Zoë.", "Café au lait", "I’m Wren — calm, “brief”.", "naïve résumé"])
@pytest.mark.parametrize("codec", ["cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_short_file_from_windows_is_read(codec, text):
    assert encodings.decode(f"# Soul\n\n{text}\n".encode(codec)) == f"# Soul\n\n{text}\n"


def test_a_picture_is_not_text():
    with pytest.raises(Invalid, match="not text"):
        encodings.decode(png())


def test_importing_the_module_loads_neither_django_nor_the_library():
    code = "import sys, identity.encodings; print({'django', 'charset_normalizer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    "text", ["It’s Wren.", "# Wren\n\nI keep the garden.\nI don’t guess.\n", "Café at nine."]
)
def test_one_special_character_does_not_make_windows_1252_another_encoding(text):
    assert encodings.decode(text.encode("cp1252")) == text
