"""OAuth for `/mcp`. django-oauth-toolkit is the server, and this package ties its grants to tokens."""
