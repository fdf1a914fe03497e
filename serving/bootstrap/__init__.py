"""The prompt that an agent loads when it starts."""
