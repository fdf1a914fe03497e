import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from identity.models import Soul
from tests.conftest import signed_in
from tests.transfer.importers.samples import OPENCLAW, tree, zipped


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.SOULKEEP_HOME = tmp_path
    return lambda: list(tmp_path.glob("uploads/*"))


def upload(site, given, address="/import/"):
    uploads = [SimpleUploadedFile(name, data) for name, data in tree(given).files.items()]
    return site.post(address, {"upload": uploads})


def test_an_upload_is_previewed_and_imported_once_by_its_owner_alone(site, outsider, stored):
    preview = upload(site, {"wren.zip": zipped(OPENCLAW)})["Location"]
    assert all(words in site.get(preview).text for words in ('value="Wren"', "café sparrow", "holds secrets"))
    assert "expired" in signed_in(outsider).post(preview, {"name": "Mine"}, follow=True).text
    assert site.post(preview, {"name": " "}).status_code == 400
    assert not Soul.objects.exists()
    assert "Wren is ready" in site.post(preview, {"name": "Wren"}, follow=True).text
    assert "already imported" in site.post(preview, {"name": "Wren"}, follow=True).text
    assert (Soul.objects.count(), stored()) == (1, [])


def test_loose_files_go_into_a_soul_as_proposals(site, soul):
    preview = upload(site, {"SOUL.md": "<b>New</b>", "2024-01-02.md": "Snow.", "e.md": ""}, "/import/juno/")
    assert "&lt;b&gt;New" in site.get(preview["Location"]).text
    assert "1 memory, and made 1 proposal." in site.post(preview["Location"], follow=True).text


def test_a_preview_says_what_it_has_no_room_to_show(site, monkeypatch):
    monkeypatch.setattr("transfer.views.imports.PREVIEW_CHARS", 10)
    given = {"SOUL.md": "I am Wren, " + "x" * 2000, "AGENTS.md": "Be brief."}
    preview = upload(site, given)["Location"]
    page = site.get(preview).text
    assert "I am Wren," in page and "x" * 200 not in page and '"typed" dir="auto">Be' not in page
    assert "the last 2,001 characters" in page and "its 9 characters" in page
    site.post(preview, {"name": "Wren"})
    assert Soul.objects.get().files.get(path="self/identity.md").content == given["SOUL.md"]


def test_an_upload_goes_when_it_is_cancelled_replaced_or_old(site, stored):
    upload(site, {"SOUL.md": "One"})
    files_of_one = len(stored())
    preview = upload(site, {"SOUL.md": "Two"})["Location"]
    assert len(stored()) == files_of_one
    for kept in stored():
        os.utime(kept, (0, 0))
    assert "expired" in site.get(preview, follow=True).text and not stored()
    site.post(upload(site, {"SOUL.md": "Three"})["Location"], {"cancel": ""})
    assert not stored()


def test_a_bad_upload_says_what_is_wrong(site):
    assert site.post("/import/").status_code == 400
    assert "damaged" in site.get(upload(site, {"a.zip": "no zip"})["Location"], follow=True).text
    assert "expired" in site.get("/import/?upload=../secret_key", follow=True).text


def test_ticks_survive_an_update_of_the_preview_and_decide_what_is_imported(site):
    given = {"SOUL.md": "I am Wren.", "goals.md": "- Paint\n- Sing\n- TBD\n", "diary.md": "Private."}
    preview = upload(site, {"a.zip": zipped(given | {"old/a.md": "Wanted.", "old/b.md": "Stale."})})[
        "Location"
    ]
    ticks = {"name": "Pip", "leave_out": "diary.md", "include": "old/a.md", "leave_out_goal": "Sing"}
    page = site.post(preview, ticks | {"update": ""}).text
    assert page.count(" checked>") == 3 and 'value="Pip"' in page and not Soul.objects.exists()
    site.post(preview, ticks)
    soul = Soul.objects.get()
    assert [memory.source for memory in soul.memories.all()] == ["old/a.md"]
    assert [goal.title for goal in soul.goals.all()] == ["Paint"]


def test_leaving_out_everything_makes_no_soul_and_keeps_the_upload(site):
    preview = upload(site, {"SOUL.md": "I am Wren."})["Location"]
    assert "nothing to import" in site.post(preview, {"name": "Wren", "leave_out": "SOUL.md"}).text
    assert "Wren is ready" in site.post(preview, {"name": "Wren"}, follow=True).text
