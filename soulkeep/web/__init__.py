"""The web server, middleware, error views, health endpoints and metrics."""
