"""Uses flatproof as it is installed, away from the checkout."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ["FLATPROOF_BUILD"])


class Package(unittest.TestCase):
    home: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        config = BUILD / "CPackConfig.cmake"
        cls.shell(f"cpack --config '{config}' -B deb && dpkg-deb --extract deb/*.deb .")
        cls.shell("cp -r usr/share/doc/flatproof work")

    @classmethod
    def shell(cls, script: str, status: int = 0) -> str:
        path = f"{cls.home}/usr/bin:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=cls.home,
            env={"PATH": path, "HOME": str(cls.home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def test_it_depends_on_the_libraries_of_both_programs(self) -> None:
        needed = self.shell("dpkg-deb --field deb/*.deb Depends")
        for library in ("libre2", "libtbb", "libcurl", "libsqlite3"):
            self.assertIn(library, needed)

    def test_it_has_no_development_files(self) -> None:
        files = self.shell("dpkg-deb --contents deb/*.deb")
        self.assertIn("./usr/bin/flatproof\n", files)
        self.assertNotRegex(files, r"\./usr/(include|lib)|\.cpp\n")

    def test_it_checks_and_sends(self) -> None:
        self.shell("flatproof generate nacha -o n.ach && flatproof check nacha n.ach")
        send = "send work/rules/journal_load.toml work/fixtures/load/corrected.psv"
        self.assertIn("succeeded", self.shell(f"flatproof {send} --mock --verify"))

    def test_the_man_page_has_every_option_and_groff_has_no_complaint(self) -> None:
        groff = "groff -man -ww -Tascii -P-cbou usr/share/man/man1/flatproof.1"
        self.assertEqual(self.shell(f"{groff} -z"), "")
        page = self.shell(groff)
        self.assertIn("watch SPEC [DIR] --ledger FILE", page)
        for command in self.offers(""):
            help_text = self.shell(f"flatproof {command} --help")
            for option in set(re.findall(r"--[a-z-]+", help_text)) - {"--help"}:
                self.assertIn(option, page)

    def offers(self, line: str) -> list[str]:
        words = ["flatproof", *line.split(" ")]
        return self.shell(
            "source usr/share/bash-completion/completions/flatproof\n"
            f"COMP_WORDS=({' '.join(map(repr, words))}) COMP_CWORD={len(words) - 1}\n"
            f"_flatproof flatproof '{words[-1]}' '{words[-2]}'\n"
            'echo "${COMPREPLY[@]}"'
        ).split()

    def test_bash_completes_commands_options_and_their_words(self) -> None:
        for line, expected in {
            "c": ["check", "convert", "completion"],
            "--v": ["--version"],
            "check a.toml --f": ["--format", "--fail-on"],
            "check --format j": ["json", "junit"],
            "history --format j": ["json"],
            "convert --to ": ["jsonl", "csv"],
            "explain OFF": ["OFF_BY_ONE"],
            "generate --fault TRAIL": ["TRAILER_MISMATCH"],
            "check c": [],  # which leaves Bash to offer files
        }.items():
            self.assertEqual(self.offers(line), expected, line)

    def test_the_hooks_and_the_gate_stop_a_looser_rule(self) -> None:
        (self.home / "hooks").mkdir()
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", self.home / "hooks")
        self.shell(
            "git config --global user.name test\n"
            "git config --global user.email test@example.invalid\n"
            "cp -r work gated\n"
            "for folder in hooks gated; do\n"
            "  (cd $folder && git init -q && git add . && git commit -qm first)\n"
            "done"
        )
        page = (ROOT / "docs/gate.md").read_text()
        [script] = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", page, re.S)
        (self.home / "gate.sh").write_text(script)
        gate = "cd gated && sh ../gate.sh HEAD text"
        hooks = "cd gated && pre-commit try-repo ../hooks --all-files"
        self.assertEqual(self.shell(hooks).count("Passed"), 2)
        self.shell(gate)
        self.shell("cd gated && sh ../gate.sh no-such-branch", 2)
        [config] = re.findall(r"```yaml\n(# .pre-commit-config.*?)```", page, re.S)
        (self.home / "local.yaml").write_text(config)
        local = "cd gated && pre-commit run --config ../local.yaml --all-files"
        self.assertEqual(self.shell(local).count("Passed"), 2)

        self.shell("git -C gated rm -q rules/journal_load.toml")
        self.assertIn("looser", self.shell(gate, 1))
        self.shell("git -C gated reset -q --hard")
        self.shell("sed -i 's/<= 500/<= 5000/' gated/rules/payroll.toml")
        self.assertIn("error[LOOSER]", self.shell(gate, 1))
        self.assertEqual(self.shell(hooks, 1).count(".Failed"), 1)
        self.shell("echo 'stray = 1' >> gated/rules/payroll.toml")
        self.assertEqual(self.shell(hooks, 1).count(".Failed"), 2)
        self.assertEqual(self.shell(local, 1).count(".Failed"), 2)


if __name__ == "__main__":
    unittest.main()
