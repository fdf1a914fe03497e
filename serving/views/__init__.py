"""Pages about what agents see."""
