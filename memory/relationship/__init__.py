"""Draft the portrait, the user model and the persona from evidence, and propose them to the owner."""
