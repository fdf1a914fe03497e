"""Import an agent: `archive_reader` reads files, `planning` builds a plan, and `applying` carries it out."""
