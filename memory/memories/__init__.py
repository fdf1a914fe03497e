"""Facts and passages, with their links, entities and importance."""
