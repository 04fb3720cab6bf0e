"""Finds and runs the `decider` program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

PACKAGED = Path(__file__).parent / "_bin" / ("decider.exe" if sys.platform == "win32" else "decider")


def find_binary() -> str:
    """The absolute path of DECIDER_BIN if it is set, else of the packaged program, else of one on the PATH."""
    named = os.environ.get("DECIDER_BIN")
    found = shutil.which(named) if named else shutil.which(str(PACKAGED)) or shutil.which("decider")
    if found:
        return os.path.abspath(found)
    if named:
        raise FileNotFoundError(f"DECIDER_BIN is {named!r}, which is not a program")
    raise FileNotFoundError(
        "policy= needs the decider program, and this install has none. Install a wheel, or install from "
        "source with Go on the PATH, or set DECIDER_BIN. To use a running decider, leave policy= out."
    )


def child_options() -> dict[str, Any]:
    """Arguments for `subprocess` that keep the application's settings and its Ctrl-C from the program."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DECIDER_")}
    options: dict[str, Any] = {"env": environment}
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        options["start_new_session"] = True
    return options
