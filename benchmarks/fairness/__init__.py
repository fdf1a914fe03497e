"""Whether one owner's work slows another's. docs/internals/figures.md has the figures."""
