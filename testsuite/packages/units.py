"""Compiles a package's units again, one by one, with the commands of its plain build."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from builds import Build, Failure

SOURCE = re.compile(r"[^-].*\.(c|cc|cpp|cxx|f|f90|F90)")
CONFIGURE_PROBE = re.compile(r"conftest|CMakeScratch|CMakeTmp|CompilerId")
FORTRAN_MODULE = re.compile(rb"^ *module +\w+ *$", re.IGNORECASE | re.MULTILINE)
OUTPUT_OPTIONS = {"-o", "-MF", "-MT", "-MQ"}
OUTPUT_SWITCHES = {"-MD", "-MMD", "-MP", "-pipe"}


@dataclass(frozen=True)
class Unit:
    folder: Path
    source: str
    command: list[str]

    def compile(self, output: Path, flags: list[str], wrapper: str = "") -> str:
        """Returns all that the compiler printed. WRAPPER is as for GCC's -wrapper."""
        command = [*self.command, "-fno-lto", *flags, "-o", str(output)]
        if wrapper:
            command += ["-wrapper", wrapper]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode:
            raise Failure(f"cd {self.folder} && {subprocess.list2cmdline(command)}\n{done.stderr}")
        return done.stderr


def without_outputs(command: list[str]) -> list[str]:
    return [
        word
        for previous, word in zip(["", *command], command, strict=False)
        if word not in OUTPUT_OPTIONS | OUTPUT_SWITCHES and previous not in OUTPUT_OPTIONS
    ]


def units_of(plain: Build) -> list[Unit]:
    """One for each source file, however often the build compiled it."""
    logged = [log.read_text().split("\0")[:-1] for log in (plain.folder / "commands").iterdir()]
    units: dict[Path, Unit] = {}
    for folder, *command in sorted(logged):
        sources = [word for word in command if SOURCE.fullmatch(word)]
        if "-c" not in command or len(sources) != 1:
            continue
        path = Path(folder, sources[0])
        if path.exists() and not CONFIGURE_PROBE.search(f"{folder} {path}"):
            units.setdefault(path, Unit(Path(folder), sources[0], without_outputs(command)))
    # make deletes some module files as intermediate, and other units need them.
    for path, unit in units.items():
        if FORTRAN_MODULE.search(path.read_bytes()):
            unit.compile(Path(os.devnull), ["-fsyntax-only"])
    return list(units.values())
