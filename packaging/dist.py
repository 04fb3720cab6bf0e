"""Builds the release files into dist/: for each platform an archive, a wheel and two npm tarballs.

Run it through `make dist` or `make dist-all`, which first compile the JavaScript that it packs.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CLIENTS = ROOT / "clients"
DIST = ROOT / "dist"


@dataclass(frozen=True)
class Platform:
    """One target, by the names that Go, npm and pip have for it."""

    goos: str
    goarch: str
    npm_os: str
    npm_cpu: str
    wheel_tag: str

    @property
    def name(self) -> str:
        return f"{self.goos}-{self.goarch}"

    @property
    def program_name(self) -> str:
        return "decider.exe" if self.goos == "windows" else "decider"


# The program is static, so one Linux wheel serves glibc and musl. Go itself needs macOS 12.
PLATFORMS = [
    Platform("linux", "amd64", "linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64"),
    Platform("linux", "arm64", "linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64"),
    Platform("darwin", "amd64", "darwin", "x64", "macosx_12_0_x86_64"),
    Platform("darwin", "arm64", "darwin", "arm64", "macosx_12_0_arm64"),
    Platform("windows", "amd64", "win32", "x64", "win_amd64"),
    Platform("windows", "arm64", "win32", "arm64", "win_arm64"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [platform.name for platform in PLATFORMS]
    parser.add_argument("platform", nargs="?", choices=[*names, "all"], help="default: this machine's")
    parser.add_argument("--program-version", default="", help="what `decider --version` prints")
    arguments = parser.parse_args()
    wanted = arguments.platform or "-".join(run("go", "env", "GOHOSTOS", "GOHOSTARCH").split())
    platforms = [platform for platform in PLATFORMS if wanted in (platform.name, "all")]
    if not platforms:
        sys.exit(f"there are no packages for {wanted}; install from source, as docs/install.md shows")

    # Files of an earlier build would be matched by the patterns in the install commands.
    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    for platform in platforms:
        with tempfile.TemporaryDirectory() as scratch:
            program = build_program(platform, Path(scratch), arguments.program_version)
            write_archive(platform, program)
            write_wheel(platform, program)
            write_npm_tarball(platform, program, CLIENTS / "typescript")
            write_npm_tarball(platform, program, CLIENTS / "dsh")
    write_checksums()
    for path in sorted(DIST.iterdir()):
        print(path.relative_to(ROOT))


def build_program(platform: Platform, folder: Path, version: str) -> Path:
    program = folder / platform.program_name
    target = {"CGO_ENABLED": "0", "GOOS": platform.goos, "GOARCH": platform.goarch}
    link_flags = f"-ldflags=-s -w -X main.version={version}"
    run("go", "build", "-trimpath", link_flags, "-o", program, "./cmd/decider", variables=target)
    return program


def write_archive(platform: Platform, program: Path) -> None:
    """The archive holds one folder of its own name, with the program and the license."""
    version = read_manifest(CLIENTS / "typescript")["version"]
    name = f"decider-{version}-{platform.name}"
    folder = program.parent / name
    folder.mkdir()
    shutil.copy(program, folder)
    shutil.copy(ROOT / "LICENSE", folder)
    archive_format = "zip" if platform.goos == "windows" else "gztar"
    shutil.make_archive(str(DIST / name), archive_format, root_dir=folder.parent, base_dir=name)


def write_wheel(platform: Platform, program: Path) -> None:
    """clients/python/hatch_build.py reads the two variables."""
    variables = {"RETRY_DECIDER_PROGRAM": str(program), "RETRY_DECIDER_PLATFORM": platform.wheel_tag}
    pip_wheel = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--disable-pip-version-check"]
    run(*pip_wheel, "--wheel-dir", DIST, CLIENTS / "python", variables=variables)


def write_npm_tarball(platform: Platform, program: Path, package: Path) -> None:
    """Packs a copy of the package that has the program, is for its platform alone, and runs no script."""
    manifest = read_manifest(package)
    folder = program.parent / package.name
    (folder / "native").mkdir(parents=True)
    shutil.copy(program, folder / "native")
    shutil.copy(ROOT / "LICENSE", folder)
    for name in {*manifest["files"], "README.md"} - {"native"}:
        if (package / name).is_dir():
            shutil.copytree(package / name, folder / name)
        else:
            shutil.copy(package / name, folder / name)

    for development_key in ("scripts", "devDependencies", "overrides", "prettier"):
        manifest.pop(development_key, None)
    manifest["os"] = [platform.npm_os]
    manifest["cpu"] = [platform.npm_cpu]
    manifest["bin"] = {"decider": f"native/{program.name}"}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")

    tarball = folder / run("npm", "pack", "--loglevel=error", cwd=folder).strip()
    shutil.move(tarball, DIST / f"{tarball.stem}-{platform.name}.tgz")


def write_checksums() -> None:
    """In the format that `sha256sum --check` reads."""
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in sorted(DIST.iterdir())]
    (DIST / "SHA256SUMS").write_text("".join(lines), encoding="utf-8", newline="\n")


def read_manifest(package: Path) -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads((package / "package.json").read_text(encoding="utf-8"))
    return manifest


def run(*command: str | Path, cwd: Path = ROOT, variables: dict[str, str] | None = None) -> str:
    """Returns the command's standard output, and ends this program if it fails."""
    environment = os.environ | (variables or {})
    result = subprocess.run(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"{result.stdout}{' '.join(map(str, command))} failed with status {result.returncode}")
    return result.stdout


if __name__ == "__main__":
    main()
