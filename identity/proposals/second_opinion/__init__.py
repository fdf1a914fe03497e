"""An LLM's second opinion on a change. It can add a flag, but never remove one or approve."""
