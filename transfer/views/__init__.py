"""The Connect and Import pages."""
