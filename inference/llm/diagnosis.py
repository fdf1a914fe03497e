"""Find which of a route's settings keeps its model from answering."""

import difflib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from inference import encryption, errors, provider_errors
from inference.clients import is_loopback
from inference.llm import endpoint_cache, routes, stream
from inference.models import Route

LIST_SECONDS = 10
MAX_NAMES = 1000
_NAME_CHARS = 200
# A shorter key is a stand-in for a server that needs none, and may be a part of any name.
_REAL_KEY_CHARS = 10


@dataclass(frozen=True)
class Fault:
    setting: Literal["address", "key", "model"] | None
    message: str
    names: list[str] = field(default_factory=list)
    """The provider's models, those most like the route's first."""


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    # Ollama gives null while it has no model.
    data: list[_Model] | None


def find_fault(route: Route) -> Fault | None:
    """Return None if the model answers. Ask for an answer first: some servers take names they do not list."""
    if not route.model:
        return _offer_names(route)
    endpoint_cache.clear()
    try:
        routes.complete_with_usage(route, "Answer in one word.", "Say hello.", max_tokens=500, retries=0)
    except errors.UnknownModel:
        return _blame_model(route, _try_listing(route))
    except errors.RouteError as error:
        # A bare 404 or 400 can mean the path or the name. A list of models shows that the path is right.
        is_vague = type(error) in (errors.WrongAddress, errors.RouteError)
        names = _try_listing(route) if is_vague else []
        is_unlisted = names and {route.model, f"{route.model}:latest"}.isdisjoint(names)
        return _blame_model(route, names) if is_unlisted else _explain(route, error)
    return None


def _offer_names(route: Route) -> Fault:
    try:
        names = _list_names(route)
    except errors.RouteError as error:
        fault = _explain(route, error)
        if isinstance(error, errors.Unreachable):
            return fault
        # Some providers answer questions and yet list nothing, or take the key only for questions.
        return Fault(fault.setting, f"{fault.message} If all is correct, type the model’s name.")
    message = "Choose one of the provider’s models." if names else "The provider lists no model. Type a name."
    return Fault("model", message, names)


def _blame_model(route: Route, names: list[str]) -> Fault:
    advice = "Choose one of those that it lists." if names else "Check its spelling in the provider’s list."
    return Fault("model", f"The provider has no model named “{route.model}”. {advice}", names)


def _explain(route: Route, error: errors.RouteError) -> Fault:
    match error:
        case errors.Unreachable():
            advice = "Check it, and that the computer that runs Soulkeep can reach it."
            if is_loopback(route.base_url):
                advice = (
                    "Check that the model’s server is running on the same computer as Soulkeep."
                    " In a container, this address is the container itself."
                )
            return Fault("address", f"Nothing answers at this address. {advice}")
        case errors.WrongAddress() | errors.NotCompatible():
            has_version = "/v1" in urlsplit(route.base_url).path
            advice = "Check it in the provider’s instructions." if has_version else "Most end in /v1."
            return Fault("address", f"A server answers, but this is not the address of its models. {advice}")
        case errors.KeyRefused() if route.sealed_key:
            return Fault("key", "The provider refused this key. Copy it again, or make a new one.")
        case errors.KeyRefused():
            return Fault("key", "The provider needs a key, and none is saved for this address. Enter one.")
    return Fault(None, str(error))


def _try_listing(route: Route) -> list[str]:
    with suppress(errors.RouteError):
        return _list_names(route)
    return []


def _list_names(route: Route) -> list[str]:
    body = stream.get_json(route, f"{route.base_url.rstrip('/')}/models", min(route.timeout, LIST_SECONDS))
    try:
        models = _Models.model_validate(body).data or []
    except ValidationError as error:
        raise errors.NotCompatible(provider_errors.NOT_COMPATIBLE) from error
    # Gemini lists its models with a prefix that a request does not need.
    names = {model.id.removeprefix("models/") for model in models}
    # The names are shown, and a server may echo what it was sent.
    key = encryption.decrypt(route.sealed_key) or ""
    echoes = {name for name in names if len(key) >= _REAL_KEY_CHARS and key in name}
    usable = sorted(filter(_is_name, names - echoes))[:MAX_NAMES]
    closest = difflib.get_close_matches(route.model, usable, n=5, cutoff=0.5)
    return list(dict.fromkeys([*closest, *usable]))


def _is_name(text: str) -> bool:
    return 0 < len(text) <= _NAME_CHARS and text.isprintable()
