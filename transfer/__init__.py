"""Moving a soul in and out: import, export, sync, and the files of each platform."""
