"""The routes, as the site names and explains them."""

from typing import NamedTuple

from inference.models import Route


class Use(NamedTuple):
    name: str
    title: str
    purpose: str
    sends: str


USES = (
    Use(
        Route.Name.CONVERSATION,
        "Chat",
        "Talk to a soul on this site, try out a proposal, and have a new soul’s files written.",
        "the conversation, the soul’s files (private ones too) and the memories that it recalls",
    ),
    Use(
        Route.Name.BATCH,
        "Background work",
        "Sum up conversations, find facts in them, tidy memories and give a second opinion on proposals.",
        "whole conversations from every connected tool, memories, proposals and files (private ones too)",
    ),
    Use(
        Route.Name.FAST,
        "Recall",
        "Help the built-in search pick memories for each message. The model must answer within two seconds.",
        "each new message, the few before it, and recently recalled memories",
    ),
)
