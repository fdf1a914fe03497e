"""Deleting an account must clear every in-process cache that can hold an owner's words."""

import inspect
from functools import partial
from importlib import import_module
from pathlib import Path

from cachetools import Cache
from django.core.cache.backends.base import BaseCache

from soulkeep import PACKAGES
from soulkeep.backups.account_data import caches

CHECKOUT = Path(__file__).parents[3]

# These hold only the product's own data, an admin's configuration, or single characters.
WITHOUT_OWNERS_WORDS = {
    "api.mcp.calls._describe_tool",
    "api.rest.base._get_shared_serializer",
    "chat.tools._describe",
    "inference.embeddings.embedder._embedder",
    "inference.llm.endpoint_cache._cache",
    "memory.extraction.quotes._fold",
    "memory.search.vectors.measure_floor",
    "presets.derivation.domains._build_index",
    "presets.derivation.lexicon.compile_phrases",
    "presets.derivation.lexicon.get_word_list",
    "presets.derivation.normalization._build_corrections",
    "presets.library._build_catalog",
    "serving.health.english.get_pattern",
    # Only the import command calls this, and its process ends with the import.
    "soulkeep.cli.history._name_folder",
}


def import_modules_that_mention_a_cache():
    for package in PACKAGES:
        for path in (CHECKOUT / package).rglob("*.py"):
            if "cache" in path.read_text(encoding="utf-8").lower():
                name = ".".join(path.relative_to(CHECKOUT).with_suffix("").parts)
                yield import_module(name.removesuffix(".__init__"))


def find_caches():
    """Yield each module-level cache's name, the cache, and the name of the method that empties it."""
    for module in import_modules_that_mention_a_cache():
        for name, value in list(vars(module).items()):
            # `isinstance` and `getattr` would evaluate Django's lazy objects.
            if issubclass(type(value), Cache | BaseCache):
                yield f"{module.__name__}.{name}", value, "clear"
            elif is_cached_function(value) and value.__module__ == module.__name__:
                yield f"{module.__name__}.{name}", value, "cache_clear"


def is_cached_function(value):
    """A function without parameters is left out, since it is given no text to keep."""
    is_cached = inspect.getattr_static(value, "cache_clear", None)
    return bool(is_cached and inspect.signature(value).parameters)


def test_every_cache_is_cleared_or_known_to_hold_no_owners_words(monkeypatch):
    uncleared = set()
    for name, found, method in find_caches():
        uncleared.add(name)
        monkeypatch.setattr(found, method, partial(uncleared.discard, name))

    caches.clear_process_caches()

    assert uncleared == WITHOUT_OWNERS_WORDS
