"""The portrait, the user model and the persona: when each is drafted, and how a draft reaches the owner."""
