"""Builds a program's files into a shared library, as Debian does, and links our driver to it."""

import hashlib
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from testsuite import toolchain
from testsuite.bench.packages.programs import Program
from testsuite.bench.timing import Failure
from testsuite.packages.sources import CACHE, demand, fetch, fetch_binary, locked

DRIVERS = Path(__file__).resolve().parent / "workloads"
FLAG_SETS = {".c": "CFLAGS", ".cpp": "CXXFLAGS", ".f": "FFLAGS", ".F90": "FCFLAGS"}


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def source_tree(program: Program) -> Path:
    dsc = fetch(program.source)
    home = CACHE / "trees" / f"{program.source}-{toolchain.digest(dsc.name, program.prepare)[:8]}"
    tree = home / program.source
    with locked(home):
        if not (home / "complete").exists():
            shutil.rmtree(tree, ignore_errors=True)
            demand(["dpkg-source", "--no-copy", "-x", str(dsc), str(tree)], home)
            demand(["sh", "-c", program.prepare], tree)
            (home / "complete").touch()
    return tree


def debian_flags(program: Program, name: str, folder: Path) -> list[str]:
    if program.maintainer_options is None:
        return []
    options = f"DEB_BUILD_MAINT_OPTIONS={program.maintainer_options}"
    return shlex.split(demand(["env", options, "dpkg-buildflags", "--get", name], folder))


class Recipe:
    """The commands that make FOLDER/driver. FLAGS reach only the package's code."""

    def __init__(self, name: str, program: Program, folder: Path, flags: list[str]) -> None:
        def debian(suffix: str) -> list[str]:
            return by_name["CPPFLAGS"] + by_name[FLAG_SETS[suffix]]

        names = ("CPPFLAGS", "LDFLAGS", *FLAG_SETS.values())
        by_name = {each: debian_flags(program, each, folder) for each in names}
        driver = DRIVERS / program.driver
        link = [*toolchain.compiler(driver), *by_name["LDFLAGS"]]
        self.units: list[list[str]] = []
        if program.templates:
            headers = [f"-I{fetch_binary(package)}/usr/include" for package in program.templates]
            self.links = [[*link, *debian(".cpp"), *headers, *flags, str(driver), "-o", "driver"]]
            return
        tree = source_tree(program)
        own, for_driver = (
            [word.format(tree=tree) for word in text.split()]
            for text in (program.flags, program.driver_flags)
        )
        files = [file for glob in program.files.split() for file in sorted(tree.glob(glob))]
        self.units = [
            [
                *toolchain.compiler(file),
                *debian(file.suffix),
                *own,
                *flags,
                "-fPIC",
                "-c",
                str(file),
            ]
            for file in files
        ]
        objects = [f"{file.stem}.o" for file in files]
        library = f"lib{name}.so"
        self.links = [
            [*link, "-shared", *objects, *program.libraries.split(), "-o", library],
            [*link, "-O2", *for_driver, str(driver), library, "-lm", "-Wl,-rpath,$ORIGIN"]
            + ["-o", "driver"],
        ]


def build(
    name: str, program: Program, folder: Path, flags: list[str], version: str, jobs: int
) -> Path:
    """Returns the driver. It is kept while its commands, our code and VERSION stay the same."""

    def succeed(command: list[str]) -> None:
        done = toolchain.run(command, folder, seconds=600)
        if done.returncode:
            raise Failure(f"cd {folder} && {shlex.join(command)}\n{done.stderr}")

    folder.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(name, program, folder, flags)
    ours = [DRIVERS / program.driver, *sorted(DRIVERS.parents[1].rglob("*.h"))]
    inputs = [toolchain.compiler_versions(), version, [file_digest(file) for file in ours]]
    stamp = folder / f"built-{toolchain.digest(recipe.units, recipe.links, inputs)[:16]}"
    if not stamp.exists():
        shutil.rmtree(folder)
        folder.mkdir()
        (folder / "commands").write_text(
            "".join(f"{shlex.join(command)}\n" for command in recipe.units + recipe.links)
        )
        # A Fortran module must be compiled before its users.
        with ThreadPoolExecutor(1 if ".F90" in program.files else jobs) as pool:
            list(pool.map(succeed, recipe.units))
        for command in recipe.links:
            succeed(command)
        stamp.touch()
    return folder / "driver"
