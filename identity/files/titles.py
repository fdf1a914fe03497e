"""What the site calls a file, and what it says the file is for."""

from identity.files import paths, roles

_BY_PATTERN = {
    roles.IDENTITY.pattern: "Identity",
    roles.INSTRUCTIONS.pattern: "Instructions",
    roles.METHODOLOGY.pattern: "How it works",
    roles.PERSONA.pattern: "How it speaks",
    roles.RELATIONSHIPS.pattern: "Relationships",
    roles.SHARED_INSTRUCTIONS.pattern: "Instructions for all your souls",
    roles.PRIVATE_INSTRUCTIONS.pattern: "Private instructions",
    roles.DESCRIPTION.pattern: "Your description",
    roles.PORTRAIT.pattern: "Who you are",
    roles.USER_MODEL.pattern: "How you work",
    roles.GOALS.pattern: "Goals",
    roles.DERIVATION.pattern: "How it was set up",
}
# The `holds` of these roles is worded for the agent, and describes the whole folder.
_PURPOSES = {
    roles.JOURNAL.pattern: "A journal entry",
    roles.SESSION_LOG.pattern: "A log of one conversation",
}


def get_title(path: str) -> str:
    """Return the title of a file with a fixed place, or else its own name as words."""
    if title := _BY_PATTERN.get(roles.get_role(path).pattern):
        return title
    name = paths.get_stem(path)
    # A name with a space is written out already, and one that starts with a digit is likely a date.
    if " " not in name and not name[:1].isdigit():
        name = name.replace("-", " ").replace("_", " ").strip() or name
    return name[:1].upper() + name[1:]


def get_purpose(path: str) -> str:
    role = roles.get_role(path)
    return _PURPOSES.get(role.pattern, role.holds)
