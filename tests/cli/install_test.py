"""Installs flatproof in both of the manual's ways, and uses it outside the checkout.

It changes the system's packages and builds from nothing, so ctest does not run it;
`./dev test-install` does.
"""

import os
import platform
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["FLATPROOF_BUILD"])
SYSTEM_LIBRARIES = f"/usr/lib/{platform.machine()}-linux-gnu"
SUDO = "" if os.geteuid() == 0 else "sudo"
APT = f"{SUDO} env DEBIAN_FRONTEND=noninteractive apt-get --yes"


def commands_in(page: str) -> str:
    """The first block of shell commands on a page of the manual."""
    return str(re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.S)[0])


class Install(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prefix = self.home / "prefix"
        self.libraries: dict[str, str] = {}

    def shell(self, script: str, status: int = 0) -> str:
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.home,
            env={
                "CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0))),
                **os.environ,
                **self.libraries,
                "PREFIX": str(self.prefix),
                "ROOT": str(ROOT),
            },
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(done.returncode, status, f"{script}\n{done.stdout}")
        return done.stdout

    def assert_does_its_job(self, program: Path) -> None:
        # No layouts/ is here yet, so `nacha` can only be the built-in one.
        shutil.copy(ROOT / "fixtures/builtin/nacha.txt", self.home / "sound.ach")
        self.shell(f"'{program}' check nacha sound.ach")
        self.shell(f"'{program}' generate nacha --fault TRAILER_MISMATCH -o bad.ach")
        found = self.shell(f"'{program}' check nacha bad.ach", 1)
        self.assertIn("error[TRAILER_MISMATCH]", found)

        # For this it must find its second program.
        self.shell('cp -r "$ROOT"/{layouts,rules,fixtures} .')
        send = "send rules/journal_load.toml fixtures/load/corrected.psv"
        self.assertIn("succeeded", self.shell(f"'{program}' {send} --mock --verify"))

    def test_the_package_installs_works_and_is_removed(self) -> None:
        program = Path("/usr/bin/flatproof")
        state = self.shell("dpkg-query -W -f '${Package} ${db:Status-Status}\\n'")
        if shutil.which("flatproof") or re.search("(?m)^flatproof (?!not-)", state):
            self.fail("flatproof is already installed, and this would replace it")

        # Packages of older versions may lie beside it.
        package = max(BUILD.glob("flatproof_*.deb"), key=os.path.getmtime)
        try:
            self.shell(f"{APT} install --no-install-recommends --no-remove '{package}'")
            # With Debian's own libraries, though the compiler has brought newer ones.
            self.libraries = {"LD_LIBRARY_PATH": SYSTEM_LIBRARIES}
            self.assert_does_its_job(program)
        finally:
            self.shell(f"{SUDO} dpkg --purge flatproof")
        self.assertFalse(program.exists())

    def test_a_clone_installs_the_program_and_the_library(self) -> None:
        self.shell('git clone "file://$ROOT" clone')
        self.shell(f"cd clone\n{commands_in('docs/gate.md')}")
        # Nothing that is installed may lean on the sources or on their build.
        shutil.rmtree(self.home / "clone")
        self.assert_does_its_job(self.prefix / "bin/flatproof")

        self.shell('cp -r "$PREFIX/share/doc/flatproof/examples" .')
        found = self.shell(commands_in("docs/library.md"), 1)
        self.assertRegex(found, r"broken.psv:4: REQUIRED: (.*\n)+1 ready, 2 waiting\n$")
        self.shell("build/example/check_file nacha sound.ach")


if __name__ == "__main__":
    unittest.main()
