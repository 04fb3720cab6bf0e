"""Installs by path and by git URL, with Go and without."""

import json
import unittest

from support import ROOT, UserTest, documented

PIP_PATH = "pip install ../decider/clients/python"
PIP_GIT = 'pip install "git+$REPO_URL#subdirectory=clients/python"'
NPM_PATH = "npm install ../decider/clients/typescript"
NPM_GIT = 'npm install "git+$REPO_URL"'


class FromSourceTest(UserTest):
    def setUp(self):
        super().setUp()
        self.add_clone()

    def test_pip_with_go(self):
        self.activate_new_venv()
        self.shell("pip install httpx")
        for command in (PIP_PATH, PIP_GIT):
            with self.subTest(command):
                self.shell(documented(command))
                self.assert_tells_apart("python", "agent.py")
                self.assertIn("decider version", self.shell("decider --version"))
                self.shell("pip uninstall --yes retry-decider")

    def test_pip_without_go(self):
        self.hide("go")
        self.activate_new_venv()
        for command in (PIP_PATH, PIP_GIT):
            with self.subTest(command):
                self.shell(documented(command))
                construct = "python -c 'import retry_decider; retry_decider.Decider({})'"
                self.shell(construct.format('"127.0.0.1:0"'))
                self.assertIn("with Go", self.shell(construct.format('policy="builtin"'), succeeds=False))
                self.shell("command -v decider", succeeds=False)
                self.shell("pip uninstall --yes retry-decider")

    def test_npm_by_path(self):
        self.start_npm_project()
        self.shell(documented(NPM_PATH))
        self.assert_npm_package_has_program()

    def test_npm_by_git_url(self):
        self.start_npm_project()
        self.shell(documented(NPM_GIT))
        self.assert_npm_package_has_program()

    def test_npm_with_a_go_that_cannot_build_until_later(self):
        self.start_npm_project()
        self.shell(f"GOFLAGS=-no-such-flag {documented(NPM_PATH)}")
        self.assert_npm_package_is_client_alone()
        self.shell("npm rebuild retry-decider")
        self.assert_npm_package_has_program()

    def test_npm_without_go(self):
        self.hide("go")
        self.start_npm_project()
        self.shell(documented(NPM_GIT))
        self.assert_npm_package_is_client_alone()

    def test_make_install(self):
        self.environment["GOBIN"] = str(self.project)
        self.shell(documented("make -C ../decider install"))
        self.assertIn("decider version", self.shell("./decider --version"))

    def assert_npm_package_has_program(self):
        self.assert_tells_apart("node", "agent.mjs")
        self.assert_tells_apart("node --no-experimental-require-module", "agent.cjs")
        self.assertIn("decider version", self.shell("node_modules/.bin/decider --version"))

    def assert_npm_package_is_client_alone(self):
        construct = "node -e 'new (require(\"retry-decider\").Decider)({{{}}})'"
        self.shell(construct.format('address: "127.0.0.1:0"'))
        self.assertIn("needs the decider program", self.shell(construct.format('policy: "builtin"'), succeeds=False))
        self.assertFalse((self.project / "node_modules" / ".bin" / "decider").is_symlink())


class RootManifestTest(unittest.TestCase):
    def test_it_repeats_the_clients(self):
        """npm installs a git URL from the repository's root, so the package.json there stands for the client's."""
        root = json.loads((ROOT / "package.json").read_text().replace("clients/typescript/", ""))
        client = json.loads((ROOT / "clients" / "typescript" / "package.json").read_text())
        for key in client.keys() - {"devDependencies", "prettier", "scripts", "files", "type"}:
            self.assertEqual(root.get(key), client[key], key)
