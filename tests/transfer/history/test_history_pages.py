from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from identity.errors import Conflict, TooLarge
from memory.forgetting import erasure
from memory.memories import memories
from memory.models import HistoryImport
from tests.conftest import signed_in
from tests.transfer.history.exports import BEES, BREAD, MARCH, conversation, zip_export
from transfer.history import history_imports, staging
from transfer.importers import spooling

PAGE = "/import/juno/history/"
BROKEN = {"conversation_id": "broken", "title": "Torn page", "mapping": 7}
EXPORT = zip_export(
    conversation("bees", *BEES, title="<b>Bees</b>"),
    BROKEN,
    conversation("bread", *BREAD, start=MARCH + timedelta(days=400)),
)


@pytest.fixture(autouse=True)
def stored(settings, tmp_path, soul):
    settings.SOULKEEP_HOME = tmp_path
    return lambda: list(tmp_path.glob("uploads/*"))


def work():
    history_imports.advance(HistoryImport.objects.latest("pk").pk)


def upload(site, content=EXPORT, address=PAGE):
    return site.post(address, {"upload": SimpleUploadedFile("export.zip", content)})


def preview(site, content=EXPORT):
    address = upload(site, content)["Location"]
    work()
    return address


def test_an_upload_is_previewed_imported_and_removed(site, soul, stored):
    address = upload(site)["Location"]
    assert "<progress" in site.get(f"{address}&state=reading", headers={"HX-Request": "true"}).text
    work()
    assert site.get(f"{address}&state=reading", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    shown = site.get(address).text
    assert "2 conversations with 4 messages, from 14 March 2023 to 17 April 2024" in shown
    assert "&lt;b&gt;Bees" in shown and "Torn page" in shown and not soul.sessions.exists()

    site.post(
        address, {"start": "", "shown": ["chatgpt:bees", "chatgpt:bread"], "leave_out": "chatgpt:bread"}
    )
    assert site.post(address, {"start": ""}).status_code == 409
    work()
    assert "It added 1 conversation with 2 messages." in site.get(address).text
    assert "&lt;b&gt;Bees" in site.get(soul.sessions.get().get_absolute_url()).text
    assert not stored()

    site.post(address, {"remove": ""})
    work()
    assert not soul.sessions.exists() and site.get(address).status_code == 404


def test_the_log_has_an_import_and_its_removal_once_and_no_cancelled_preview(site, soul):
    site.post(preview(site), {"remove": ""})
    address = preview(site)
    site.post(address, {"start": ""})
    work()
    for _ in range(2):
        site.post(address, {"remove": ""})
    entries = soul.audit_entries.filter(verb__startswith="import.").order_by("pk")
    title = f"Import {HistoryImport.objects.get().pk}, from ChatGPT"
    assert list(entries.values_list("actor", "verb", "subject")) == [
        ("olive", "import.started", title),
        ("olive", "import.removed", title),
    ]


def test_the_next_preview_leaves_out_the_same_conversations_until_they_are_included(site, soul):
    site.post(preview(site), {"start": "", "leave_out": "chatgpt:bread"})
    work()
    address = preview(site)
    assert all(words in site.get(address).text for words in ("or erased: 1.", "Left out by you: 1."))
    site.post(address, {"start": "", "shown": "chatgpt:bread"})
    work()
    assert soul.sessions.count() == 2


def test_ticks_last_across_pages_and_a_search_leaves_out_all_that_it_finds(site, monkeypatch):
    monkeypatch.setattr("transfer.views.history.ENTRIES_PER_PAGE", 1)
    address = preview(site)
    second = site.post(
        address, {"page": 2, "shown": "chatgpt:bread", "leave_out": "chatgpt:bread"}, follow=True
    )
    assert 'value="chatgpt:bees"' in second.text and "Left out by you: 1." in second.text
    assert "Left out by you: 2." in site.post(address, {"q": "BEES", "all": "out"}, follow=True).text
    assert "nothing to import" in site.post(address, {"start": ""}, follow=True).text
    assert "Left out by you" not in site.post(address, {"all": "in"}, follow=True).text


def test_only_its_owner_reaches_an_import(site, outsider, moderator):
    address = preview(site)
    for other in (signed_in(outsider), signed_in(moderator)):
        assert (other.get(address).status_code, other.post(address, {"remove": ""}).status_code) == (404, 404)
    assert [site.get(f"{PAGE}?import={bad}").status_code for bad in ("x", "9" * 30, "")] == [404] * 3


def test_a_history_that_is_uploaded_as_an_agents_files_is_recognised(site, stored):
    assert "Create a soul first" in upload(site, address="/import/").text
    assert not stored()
    assert upload(site, address="/import/juno/")["Location"].startswith(PAGE)


def test_a_file_that_is_no_history_is_said_to_hold_none(site):
    shown = site.get(preview(site, b"not a zip")).text
    assert "No conversation was found" in shown and "export.zip" in shown


@pytest.mark.parametrize("ending", ["cancel", "expiry", "erasure"])
def test_a_preview_leaves_no_file_behind(
    ending, site, owner, soul, stored, django_capture_on_commit_callbacks
):
    address = preview(site)
    assert stored()
    if ending == "cancel":
        site.post(address, {"remove": ""})
    elif ending == "expiry":
        HistoryImport.objects.update(held_until=timezone.now() - timedelta(days=2))
        history_imports.sweep()
    else:
        [fact] = memories.remember(owner, soul, [memories.Fact("Olive snores.")])
        with django_capture_on_commit_callbacks(execute=True):
            erasure.erase_memory(owner, soul, fact.pk)
    assert not stored() and not HistoryImport.objects.exists()


def test_a_large_upload_is_received_in_the_data_folder_and_never_from_a_stranger(
    site, settings, monkeypatch, tmp_path
):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10
    folders, original = [], spooling.SpooledUpload.__init__

    def note_folder(file, *arguments):
        original(file, *arguments)
        folders.append(Path(file.temporary_file_path()).parent)

    monkeypatch.setattr(spooling.SpooledUpload, "__init__", note_folder)
    stranger = Client(enforce_csrf_checks=True)
    token = stranger.get("/sign-in/").cookies["soulkeep_csrf"].value
    refused = stranger.post(
        PAGE, {"csrfmiddlewaretoken": token, "upload": SimpleUploadedFile("a.zip", EXPORT)}
    )
    assert refused["Location"].startswith("/sign-in/")
    assert "2 conversations" in site.get(preview(site)).text
    assert folders == [tmp_path / "uploads"]


def test_an_upload_is_refused_beyond_the_limit_or_the_disks_room(monkeypatch):
    with pytest.raises(TooLarge, match="20 GiB"):
        staging.check_upload_size(21 * 2**30)
    monkeypatch.setattr(staging, "RESERVED_BYTES", 2**60)
    with pytest.raises(Conflict, match="no room"):
        staging.check_upload_size(2**30)
