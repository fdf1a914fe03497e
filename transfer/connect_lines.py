"""Build the command lines that the Tools page offers to paste."""

import os
import shlex
import shutil
import sys
import sysconfig

from django.conf import settings

from transfer.platforms import system

INSTALLED = "soulkeep"


def build_for_this_machine(*arguments: str) -> str:
    """Build a line that runs the server's own program on its data folder, from any terminal and folder.

    The program goes by its full path, since `make run` installs it in a virtual environment.
    """
    program = shutil.which(INSTALLED, path=sysconfig.get_path("scripts"))
    line = system.join_command([*([program] if program else [sys.executable, "-m", INSTALLED]), *arguments])
    if os.getenv("SOULKEEP_HOME") and not system.IS_WINDOWS:
        return f"SOULKEEP_HOME={shlex.quote(str(settings.SOULKEEP_HOME))} {line}"
    return line


def build_for_another_machine(*arguments: str) -> str:
    return shlex.join([INSTALLED, *arguments])


def list_needed_variables() -> list[str]:
    """List the server's variables that a line for this machine needs, and does not set.

    The database's address may hold a password, and Windows's shells have no common way to set a variable.
    """
    unset = ["DATABASE_URL", "SOULKEEP_HOME"] if system.IS_WINDOWS else ["DATABASE_URL"]
    return [name for name in unset if os.getenv(name)]
