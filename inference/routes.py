"""Asking a language model. Call this outside any transaction: an answer can take minutes."""

import re

from inference import sealing
from inference.clients import client_for
from inference.models import Route

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_STATUSES = {
    401: "The endpoint refused the key.",
    403: "The endpoint refused the key.",
    404: "The endpoint does not know that model or address.",
    429: "The endpoint is limiting requests (429). Try again later.",
}


class RouteError(Exception):
    """Why there is no answer, for the owner. It never quotes the endpoint, which may echo a key."""


def find(*names: str) -> Route | None:
    """The first of these routes that is set."""
    routes = Route.objects.in_bulk(names, field_name="name")
    return next((routes[name] for name in names if name in routes), None)


def complete(route: Route, system: str, prompt: str, *, max_tokens: int = 2000) -> str:
    import openai

    key = sealing.unseal(route.sealed_key)
    if key is None:
        raise RouteError("The route’s key was saved under another secret key. An admin must enter it again.")
    try:
        with client_for(route.base_url, key, timeout=route.timeout) as client:
            answer = client.chat.completions.create(
                model=route.model,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": prompt}],
                # OpenAI's own newer models refuse the old name, and other servers ignore the new one.
                extra_body={_limit_name(client.base_url.host): max_tokens},
            )
        choice = answer.choices[0]
        text = _THINKING.sub("", choice.message.content or "").strip()
    except openai.APITimeoutError as error:
        raise RouteError(f"The model did not answer within {route.timeout} s.") from error
    except openai.APIConnectionError as error:
        raise RouteError("The endpoint could not be reached.") from error
    except openai.APIStatusError as error:
        status = error.status_code
        raise RouteError(_STATUSES.get(status, f"The endpoint failed with status {status}.")) from error
    except (openai.OpenAIError, AttributeError, IndexError, TypeError, ValueError) as error:
        # The client does not check what it gets, so a page that is no completion fails on first use.
        raise RouteError("The endpoint did not answer as an OpenAI-compatible one does.") from error

    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise RouteError("The model refused.")
    if choice.finish_reason == "length":
        raise RouteError("The model ran on past the length allowed.")
    if not text or re.search("[\x00\ud800-\udfff]", text):
        raise RouteError("The model gave no usable text.")
    return text


def _limit_name(host: str) -> str:
    return "max_completion_tokens" if host.endswith((".openai.com", ".openai.azure.com")) else "max_tokens"
