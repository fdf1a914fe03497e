"""One reader for each format of history. Hooks load those of logs, so this file imports nothing."""
