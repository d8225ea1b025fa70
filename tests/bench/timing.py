"""Runs a whole process, and measures it."""

import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float


def run(command: list[str], folder: Path) -> Run:
    """Run a command, and leave its output in the folder as `output`."""
    usage = folder / "usage"
    with (folder / "output").open("wb") as output:
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-q", "-f", "%M", "-o", str(usage), *command],
            cwd=folder,
            stdout=output,
            check=False,
        )
        seconds = time.perf_counter() - start
    if done.returncode > 1:
        sys.exit(f"{' '.join(command)} failed")
    return Run(seconds, int(usage.read_text()) * 1024 / 1e6)
