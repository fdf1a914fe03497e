"""The pages that draw on every part of a soul."""
