"""The files that `make dist` built, with no Go on the PATH and no server."""

import hashlib
import signal
import subprocess

from support import ROOT, UserTest, documented


class ReleaseFilesTest(UserTest):
    def setUp(self):
        super().setUp()
        self.hide("go")
        self.add_release_files()

    def test_checksums_cover_every_file(self):
        lines = (ROOT / "dist" / "SHA256SUMS").read_text().splitlines()
        files = [path for path in sorted((ROOT / "dist").iterdir()) if path.name != "SHA256SUMS"]
        self.assertEqual(len(files), 4, "run `make dist` first")
        self.assertEqual(lines, [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in files])

    def test_archive(self):
        self.shell(documented("tar -xzf dist/decider-*.tar.gz"))
        self.assertIn("decider version", self.shell(documented("./decider-*/decider --version")))

    def test_wheel(self):
        self.activate_new_venv()
        # These are the oldest that the client supports. The installs from source take the newest.
        self.shell("pip install httpx 'grpcio==1.62.*' 'protobuf==4.25.*'")
        self.shell(documented("pip install dist/retry_decider-*.whl"))
        self.assert_tells_apart("python", "agent.py")
        self.assert_command_works("decider")
        self.assert_command_works("python -m retry_decider")

    def test_npm_tarball(self):
        self.start_npm_project()
        self.shell(documented("npm install ./dist/retry-decider-*.tgz"))
        self.assert_tells_apart("node", "agent.mjs")
        self.assert_tells_apart("node --no-experimental-require-module", "agent.cjs")
        self.assertIn("decider version", self.shell("npx --no decider -- --version"))
        self.assert_command_works("node_modules/.bin/decider")

    def assert_command_works(self, command):
        """The program gets the caller's input, and the caller its exit status. A signal reaches it."""
        self.assertIn("no-such.yaml", self.shell(f"{command} check no-such.yaml", succeeds=False))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        shell = ["bash", "-c", f"exec {command} decide"]
        with subprocess.Popen(shell, cwd=self.project, env=self.environment, text=True, **pipes) as decider:
            print('{"status": 429, "attempt": 1}', file=decider.stdin, flush=True)
            self.assertIn("ACTION_RETRY", decider.stdout.readline())
            decider.send_signal(signal.SIGKILL)
            # The pipe would stay open if a launcher had left the program behind.
            self.assertEqual(decider.stdout.read(), "")
