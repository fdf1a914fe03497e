"""Finding facts and names in what the user said."""
