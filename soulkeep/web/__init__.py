"""The web server, and what is done around every request."""
