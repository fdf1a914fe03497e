"""All of one owner's data: to take away, or to erase."""
