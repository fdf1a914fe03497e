"""The wizard, and the pages that need a soul's derivation."""
