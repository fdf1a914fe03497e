"""The well-known providers of language models, read from `providers.yaml`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    address: str
    """Empty for the one entry that stands for every other server."""
    hint: str
    kind: str = "Online service"


@cache
def list_all() -> tuple[Provider, ...]:
    entries = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    return tuple(Provider(**entry) for entry in entries)


def find(provider_id: str) -> Provider | None:
    return next((provider for provider in list_all() if provider.id == provider_id), None)


def get_for_address(address: str) -> Provider:
    by_address = {provider.address: provider for provider in list_all()}
    return by_address.get(address.rstrip("/"), by_address[""])
