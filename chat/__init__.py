"""Talking to a soul in the browser, and trying a proposal before it is decided."""
