"""Make a folder private on Windows, where mode bits have no effect."""

from pathlib import Path

import win32api
import win32security


def restrict_to_user(folder: Path) -> None:
    """Let only this account and the system into `folder`, and into whatever is then created in it."""
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    sid = win32security.ConvertSidToStringSid(user)
    # P blocks inheritance from parent folders. OICI passes full access (FA) on to files and folders.
    descriptor = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
        f"D:P(A;OICI;FA;;;{sid})(A;OICI;FA;;;SY)", win32security.SDDL_REVISION_1
    )
    try:
        win32security.SetFileSecurity(str(folder), win32security.DACL_SECURITY_INFORMATION, descriptor)
    except win32security.error as error:
        raise OSError(None, f"It cannot be made private ({error.strerror})", str(folder)) from error
