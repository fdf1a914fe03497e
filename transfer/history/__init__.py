"""Importing past conversations. Hooks load the readers, so this file imports nothing."""
