"""The wizard's saved answers, and creating a soul from them."""
