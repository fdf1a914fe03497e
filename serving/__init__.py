"""What agents see: the bootstrap and the REST API."""
