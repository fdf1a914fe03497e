"""The texts and their languages are model-labelled."""

import pytest

from identity.souls import souls
from inference.embeddings import embedder
from inference.embeddings.local import DEFAULT_MODEL, MULTILINGUAL_MODEL
from memory.search import languages, suggest_model
from tests.conftest import FILES, signed_in
from tests.memory.search.conftest import Shelf

OTHER = [
    "Meine Schwester wohnt seit März in Köln",
    "Je suis allergique aux arachides",
    "Mi hija empieza el colegio en septiembre",
    "Ik ga elke dinsdag naar het zwembad",
    "Saya tidak suka kopi dengan gula",
    "Мы купили ёлку в Москве",
    "周末我们去爬山看日出",
]
ENGLISH = [
    "Prefers tabs, dark mode, vim keybindings",
    "José moved to Los Angeles",
    "Likes the café near the station",
    "Her name in Chinese is 小明",
    "git push --force-with-lease",
    "2024-05-01 🎉",
]


@pytest.fixture
def default_model(settings, monkeypatch):
    """By name only: nothing here needs it loaded."""
    monkeypatch.setattr(embedder.Embedder, "ready", lambda self, wait=False: False)
    settings.SOULKEEP_EMBEDDER = DEFAULT_MODEL


def test_other_languages_are_told_from_english_that_is_terse_or_has_foreign_names():
    assert list(filter(languages.is_other_language, OTHER + ENGLISH)) == OTHER


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(OTHER + ENGLISH[:3], MULTILINGUAL_MODEL), (OTHER[:3] + ENGLISH, ""), (OTHER[:2], "")],
    ids=["mostly other languages", "mostly English", "too few to tell"],
)
def test_a_model_is_suggested_when_most_memories_are_not_english(texts, expected, shelf, default_model):
    shelf.add(*texts)
    assert suggest_model(shelf.owner, shelf.soul) == expected


@pytest.mark.parametrize("name", ["off", MULTILINGUAL_MODEL, "another"])
def test_nothing_is_suggested_once_the_admin_has_chosen(name, shelf, settings):
    settings.SOULKEEP_EMBEDDER = name
    shelf.add(*OTHER)
    assert suggest_model(shelf.owner, shelf.soul) == ""


def test_only_an_admin_is_told_to_change_the_model(shelf, admin, default_model):
    pages = []
    for each in (Shelf(admin, souls.create(admin, "Vesta", FILES)), shelf):
        each.add(*OTHER)
        pages.append(signed_in(each.owner).get(f"/souls/{each.soul.slug}/memories/").text)
    assert [(MULTILINGUAL_MODEL in page, "not to be in English" in page) for page in pages] == [
        (True, True),
        (False, False),
    ]


def test_fastembed_knows_the_suggested_model():
    from fastembed import TextEmbedding

    assert MULTILINGUAL_MODEL in [model["model"] for model in TextEmbedding.list_supported_models()]
