"""The title by which the site calls a proposal. Agents read `Proposal.title`, which has the path."""

from identity.files.titles import get_title as get_file_title
from identity.models import Proposal

Act = Proposal.Act
KINDS = {
    Act.RENAME: "Rename a file",
    Act.ARCHIVE: "Archive a file",
    Act.UNPROTECT: "Stop protecting a file",
    Act.SELF_SPACE: "Turn personality on or off",
    Act.ROLLBACK: "Go back to an earlier moment",
    Act.UNMARK: "Give up a core value",
}


def get_title(proposal: Proposal) -> str:
    if proposal.act == Act.SELF_SPACE:
        return f"Turn personality {'on' if proposal.self_space else 'off'}"
    if proposal.act == Act.ROLLBACK:
        return KINDS[Act.ROLLBACK]
    file = get_file_title(proposal.path)
    if proposal.act == Act.UNMARK:
        return f"{KINDS[Act.UNMARK]} in “{file}”"
    return file if proposal.is_text else KINDS[Act(proposal.act)].replace("a file", f"“{file}”")
