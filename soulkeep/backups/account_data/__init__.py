"""Export or delete all of one owner's data."""
