"""Moving an agent in: `trees` reads bytes, `planning` makes a plan of them, and `applying` carries it out."""
