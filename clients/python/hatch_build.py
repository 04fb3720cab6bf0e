"""The build hook that puts the `decider` program into a wheel. Without the program, the wheel is the client alone."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

REPOSITORY = Path(__file__).resolve().parent.parent.parent


class ProgramHook(BuildHookInterface):
    """Takes the program at RETRY_DECIDER_PROGRAM, which is for RETRY_DECIDER_PLATFORM, or else builds it."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        # An editable install runs from the checkout, where DECIDER_BIN names the program that `make build` made.
        if version == "editable":
            return
        given = os.environ.get("RETRY_DECIDER_PROGRAM")
        if given:
            program, platform = Path(given), os.environ["RETRY_DECIDER_PLATFORM"]
        else:
            program = Path(self._scratch.name, "decider.exe" if sys.platform == "win32" else "decider")
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            if not build_program(program):
                self.app.display_warning("The decider program was not built, so policy= will not work.")
                return
        build_data["force_include"][str(program)] = f"retry_decider/_bin/{program.name}"
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        # The command is not in pyproject.toml, since without a program it would hide a real one on the PATH.
        self.metadata.core.scripts["decider"] = "retry_decider.__main__:main"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def build_program(program: Path) -> bool:
    """Reports whether it was built. A Go that is too old must not stop the install of a client that needs none."""
    go = shutil.which("go")
    if not go or not (REPOSITORY / "cmd" / "decider").is_dir():
        return False
    environment = os.environ | {"CGO_ENABLED": "0", "GOOS": "", "GOARCH": ""}
    command = [go, "build", "-trimpath", "-ldflags=-s -w", "-o", str(program), "./cmd/decider"]
    return subprocess.run(command, cwd=REPOSITORY, env=environment).returncode == 0
