"""A new user's machine: an empty project outside the checkout, with the release files and a clone beside it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERE = Path(__file__).resolve().parent
INSTALL_PAGE = (ROOT / "docs" / "install.md").read_text(encoding="utf-8")

# What the programs below print if they tell an empty account from a rate limit.
TOLD_APART = "Hello\nquota\n"


def documented(command):
    """Returns the command, which must be one that the install page gives."""
    if not re.search(rf"^{re.escape(command)}( +#.*)?$", INSTALL_PAGE, re.MULTILINE):
        raise AssertionError(f"docs/install.md does not give the command: {command}")
    return command


class UserTest(unittest.TestCase):
    def setUp(self):
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory())) / "project"
        self.project.mkdir()
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("DECIDER_")}
        self.environment |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "npm_config_audit": "false"}
        self.hide("decider")

    def enterContext(self, manager):  # unittest has this from Python 3.11.
        value = manager.__enter__()
        self.addCleanup(manager.__exit__, None, None, None)
        return value

    def hide(self, program):
        """Takes a program off the PATH, and keeps the others of its folder."""
        folders = self.environment["PATH"].split(os.pathsep)
        for index, folder in enumerate(folders):
            if shutil.which(program, path=folder):
                folders[index] = tempfile.mkdtemp(dir=self.project.parent)
                for other in Path(folder).iterdir():
                    if other.name != program:
                        Path(folders[index], other.name).symlink_to(other)
        self.environment["PATH"] = os.pathsep.join(folders)

    def add_release_files(self):
        (self.project / "dist").symlink_to(ROOT / "dist")

    def add_clone(self):
        """Makes ../decider a repository of the work tree's files, with nothing built, and $REPO_URL its URL."""
        clone = self.project.parent / "decider"
        listed = self.shell("git ls-files -z --cached --others --exclude-standard", cwd=ROOT)
        for name in listed.split("\0"):
            if (ROOT / name).is_file():
                (clone / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, clone / name)
        commit = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm test"
        self.shell(f"git init -q && git add -A && {commit}", cwd=clone)
        self.environment["REPO_URL"] = clone.as_uri()

    def activate_new_venv(self):
        subprocess.run([sys.executable, "-m", "venv", self.project / "venv"], check=True)
        self.environment["PATH"] = f"{self.project / 'venv' / 'bin'}{os.pathsep}{self.environment['PATH']}"
        self.environment["PIP_NO_COMPILE"] = "0"  # pip reads this as the value of "compile".

    def start_npm_project(self):
        (self.project / "package.json").write_text('{"private": true}')

    def shell(self, command, cwd=None, succeeds=True):
        """Returns the standard output of a command that must succeed, or the standard error of one that must not."""
        result = subprocess.run(
            ["bash", "-c", command], cwd=cwd or self.project, env=self.environment, capture_output=True, text=True
        )
        self.assertEqual(result.returncode == 0, succeeds, f"{command}\n{result.stdout}{result.stderr}")
        return result.stdout if succeeds else result.stderr

    def assert_tells_apart(self, interpreter, program):
        """Runs a program against a provider with a rate limit, and one with an empty account."""
        shutil.copy(HERE / program, self.project)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([ROOT / "bin" / "mock-provider"], text=True, **pipes) as provider:
            scripts = provider.stdout.readline().strip() + "/scripts"
            limited = fetch(scripts, [{"error": "rate_limit"}, {}])["url"]
            empty = fetch(scripts, [{"error": "no_credit"}])["url"]
            self.assertEqual(self.shell(f"{interpreter} {program} {limited} {empty}"), TOLD_APART)
            self.assertEqual([len(fetch(limited)), len(fetch(empty))], [2, 1])


def fetch(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url, data) as response:
        return json.load(response)
