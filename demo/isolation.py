"""Run a command in a network namespace that has nothing but loopback.

Home Assistant opens an mDNS socket and looks for a route out whatever its settings.
This file is also the script that `unshare` runs, so it uses only the standard library.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

MARKER = "PERMEAR_ISOLATED"

_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1
_IFREQ = "16sH22x"


def is_isolated() -> bool:
    """Tell whether this process descends from a command wrapped by `prefix`."""
    return MARKER in os.environ


def prefix() -> list[str]:
    """Return what to put before a command to isolate it; empty where not permitted."""
    if (unshare := shutil.which("unshare")) is None:
        return []
    wrapper = [unshare, "-rn", sys.executable, "-I", __file__]
    trial = subprocess.run([*wrapper, "true"], capture_output=True, check=False)
    return wrapper if trial.returncode == 0 else []


def _bring_up_loopback() -> None:
    """Do what `ip link set lo up` does, as slim systems lack that program."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack(_IFREQ, b"lo", _IFF_UP))


if __name__ == "__main__":
    _bring_up_loopback()
    os.execvpe(sys.argv[1], sys.argv[1:], os.environ | {MARKER: "1"})
