"""How far one set of texts stands from another. Plain functions on plain values."""
