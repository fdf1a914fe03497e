"""Back up and restore a whole installation, and export or delete one account.

Backup and restore take no actor: they serve the command line, whose user can open the database anyway.
"""
