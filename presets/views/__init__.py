"""The views of the wizard and of the self-space switch."""
