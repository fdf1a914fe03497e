import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from presets.models import DataFile
from presets.wizard import seeds
from tests.conftest import signed_in

ADD = "/admin/presets/datafile/add/"
# The examples in the manual, so that they keep working.
DOMAIN, PRESET = re.findall(
    r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/reference/domains.md").read_text(), re.S
)


@pytest.fixture
def browser(admin):
    return signed_in(admin)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_uploaded_domain_and_preset_are_used_at_once(browser, site, encoding):
    saved = DOMAIN.replace("mildest remedy", "mildest café remedy").replace("\n", "\r\n").encode(encoding)
    browser.post(ADD, {"upload": SimpleUploadedFile("gardening.yaml", saved)})
    browser.post(ADD, {"text": PRESET})
    assert "Gardener" in site.get("/wizard/").text
    derived = seeds.derive(
        {"name": "Fern", "preset": "gardener", "description": "Help with my allotment and raised beds."}
    )
    assert derived.domain == "gardening"
    assert "mildest café remedy" in seeds.compose(derived)["self/identity.md"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PRESET, "no domain gardening"),
        (DOMAIN.replace("boundaries:", "bounds:"), "method.bounds"),
        (DOMAIN.replace("the mildest remedy", "{remedy}"), "placeholder"),
        ("", "kind"),
    ],
    ids=range(4),
)
def test_a_faulty_file_is_refused_with_the_cause(browser, text, cause):
    assert cause in browser.post(ADD, {"text": text}).text
    assert not DataFile.objects.exists()


def test_a_slug_is_added_once_and_a_domain_outlasts_the_presets_that_need_it(browser):
    for text in (DOMAIN, PRESET):
        browser.post(ADD, {"text": text})
    assert "added already" in browser.post(ADD, {"text": DOMAIN}).text
    domain = DataFile.objects.get(kind="domain")
    assert (
        "Preset: Gardener"
        in browser.post(f"/admin/presets/datafile/{domain.pk}/delete/", {"post": "yes"}).text
    )
    assert DataFile.objects.count() == 2
