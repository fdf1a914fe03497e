"""Detect a prompt that exceeds the context window, for endpoints that truncate it silently."""

import json
import re
from contextlib import suppress

from pydantic import BaseModel

from inference import provider_errors
from inference.errors import RouteError, TooLong
from inference.llm import endpoint_cache, stream
from inference.llm.response import CHARS_PER_TOKEN, Usage
from inference.llm.workarounds import Request
from inference.models import Route

OLLAMA_FINGERPRINT = "fp_ollama"
ANSWER_TOKENS = 256
"""The room that a prompt must leave for the answer."""
ADVISED_WINDOW = 32_768
CACHE_SECONDS = 60
LOOKUP_SECONDS = 3
# No context window is smaller. A lower count comes from an endpoint that leaves out cached tokens.
_MIN_WINDOW_TOKENS = 1000
# A word, or three characters of a script that has no spaces: either takes a token at least.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,3}|[^\W\u0e00-\u0e7f\u3040-\u9fff]+")


class _OllamaModel(BaseModel):
    name: str
    context_length: int = 0


class _OllamaModels(BaseModel):
    models: list[_OllamaModel]


def get_known(route: Route) -> int:
    """Return the cached size of the context window in tokens, or 0 if it is unknown."""
    return endpoint_cache.get(route, "window") or 0


def ask_ollama(route: Route, seconds: float) -> None:
    """Fetch and cache the window's size. Call after an answer: Ollama reports only on loaded models."""
    if endpoint_cache.get(route, "window") is not None:
        return
    url = route.base_url.rstrip("/").removesuffix("/v1") + "/api/ps"
    names = {route.model.lower(), f"{route.model.lower()}:latest"}
    window = 0
    with suppress(RouteError, ValueError):
        running = _OllamaModels.model_validate(stream.get_json(route, url, min(seconds, LOOKUP_SECONDS)))
        window = next((each.context_length for each in running.models if each.name.lower() in names), 0)
    endpoint_cache.put(route, "window", max(window, 0), seconds=CACHE_SECONDS)


def require_room(route: Route, request: Request) -> None:
    window = get_known(route)
    if window:
        needed = estimate_tokens(request) + ANSWER_TOKENS
        if needed > window:
            raise _explain_window(needed, window)


def require_whole(route: Route, request: Request, usage: Usage) -> None:
    """Raise TooLong if the answer came from only a part of the prompt."""
    require_room(route, request)
    if usage.estimated:
        return
    window, sent = get_known(route), estimate_tokens(request)
    if window and usage.tokens > window:
        raise _explain_window(usage.tokens, window)
    may_be_cut = not window or sent > window / 2
    if may_be_cut and _MIN_WINDOW_TOKENS <= usage.input_tokens < 0.9 * _count_words(request):
        raise TooLong(
            f"The model read only {usage.input_tokens:,} of about {sent:,} tokens, so its context window is "
            f"too small. {provider_errors.WIDEN} For Ollama, set "
            f"OLLAMA_CONTEXT_LENGTH={_suggest_window(sent)}."
        )


def estimate_tokens(request: Request) -> int:
    text = json.dumps([request["messages"], request.get("tools", "")], ensure_ascii=False)
    # By bytes, since other scripts take more tokens than Latin. So do digits.
    return len(text.encode(errors="replace")) // CHARS_PER_TOKEN + len(re.findall(r"\d", text)) // 2


def _count_words(request: Request) -> int:
    """Count the prompt's words, a lower bound on its tokens for any tokenizer and any format of tools."""
    texts = [message["content"] for message in request["messages"]]
    texts += [tool["function"]["description"] for tool in request.get("tools", [])]
    return sum(len(_WORD.findall(text)) for text in texts)


def _explain_window(needed: int, window: int) -> TooLong:
    return TooLong(
        f"The model’s context window holds {window:,} tokens, and about {needed:,} are needed. "
        f"An admin can start Ollama with OLLAMA_CONTEXT_LENGTH={_suggest_window(needed)}."
    )


def _suggest_window(needed: int) -> int:
    return max(ADVISED_WINDOW, 1 << needed.bit_length())
