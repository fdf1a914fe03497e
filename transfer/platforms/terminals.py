"""Check whether another process's standard input or output is a terminal. No library does this."""

import subprocess
import sys
from pathlib import Path

DEVICES = ("/dev/pts/", "/dev/tty")


def is_terminal(process: int, stream: int) -> bool:
    """Check `stream`, which is 0 for input and 1 for output. Return False if the system does not tell."""
    try:
        if sys.platform == "win32":
            return _is_console(process, stream)
        if sys.platform == "linux":
            return str(Path(f"/proc/{process}/fd/{stream}").readlink()).startswith(DEVICES)
        command = ["lsof", "-a", "-p", str(process), "-d", str(stream), "-F", "n"]
        fields = subprocess.check_output(command, timeout=2, encoding="utf-8", errors="replace").splitlines()
        return any(field.removeprefix("n").startswith(DEVICES) for field in fields)
    except (OSError, subprocess.SubprocessError):
        return False


if sys.platform == "win32":

    def _is_console(process: int, stream: int) -> bool:
        """Check a standard handle, copied from the process's own memory, where Windows keeps it."""
        import ctypes

        import win32api
        import win32con
        import win32file
        import win32process

        size = ctypes.sizeof(ctypes.c_void_p)

        def read_pointer(address: int) -> int:
            return int.from_bytes(win32process.ReadProcessMemory(handle, address, size), "little")

        try:
            rights = (
                win32con.PROCESS_QUERY_INFORMATION | win32con.PROCESS_VM_READ | win32con.PROCESS_DUP_HANDLE
            )
            handle = win32api.OpenProcess(rights, False, process)
            # PROCESS_BASIC_INFORMATION has the address of the PEB second, and the PEB its parameters fifth.
            basics = (ctypes.c_size_t * 6)()
            query = ctypes.windll.ntdll.NtQueryInformationProcess
            if query(ctypes.c_void_p(int(handle)), 0, basics, ctypes.sizeof(basics), None):
                return False
            parameters = read_pointer(basics[1] + 4 * size)
            # The standard handles follow four 32-bit fields, and the console's handle and flags.
            theirs = read_pointer(parameters + 16 + (2 + stream) * size)
            ours = win32api.DuplicateHandle(
                handle, theirs, win32api.GetCurrentProcess(), 0, False, win32con.DUPLICATE_SAME_ACCESS
            )
            return bool(win32file.GetFileType(ours) == win32file.FILE_TYPE_CHAR)
        except (win32api.error, OverflowError):
            return False
