"""A soul as a whole: its creation, history, goals and observations."""
