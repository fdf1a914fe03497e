"""Whether one owner's work slows another's. docs/faults.md has the method and the figures."""
