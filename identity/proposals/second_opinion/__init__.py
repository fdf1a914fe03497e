"""A language model's second opinion on a change. It can add a flag, and never remove one or approve."""
