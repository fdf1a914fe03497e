"""A whole installation in one file.

These functions take no actor: they serve the command line, whose user can open the database anyway.
"""
