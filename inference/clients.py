"""The client for OpenAI-compatible endpoints."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from openai import AsyncOpenAI, OpenAI


def client_for(base_url: str, key: str, *, timeout: float) -> "OpenAI":
    # Imported late: it is slow to load, and an installation without an endpoint never needs it.
    from openai import OpenAI

    # With no key given the client would send OPENAI_API_KEY from the environment, to any address.
    return OpenAI(base_url=base_url, api_key=key or "none", timeout=timeout, max_retries=0)


def async_client_for(base_url: str, key: str, *, timeout: float) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    return AsyncOpenAI(base_url=base_url, api_key=key or "none", timeout=timeout, max_retries=0)
