"""Builds one package, with plain GCC or with the plugin, and reads the result."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from catalog import Package
from sources import CACHE, PROFILES, demand, fetch, install_build_dependencies, locked

JOBS = int(os.environ.get("JOBS") or os.cpu_count() or 1)
MACHINE = subprocess.getoutput("/usr/bin/gcc -dumpmachine")
GCC_VERSION = subprocess.getoutput("/usr/bin/gcc -dumpfullversion")
FLAG_SETS = ("CFLAGS", "CXXFLAGS", "FFLAGS", "FCFLAGS", "LDFLAGS")
# Settings of the calling make that would leak into a package's own.
NOT_INHERITED = {"CC", "CXX", "FC", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "TESTS", *FLAG_SETS}
WARNING = re.compile(r"^.*\b[Ww]arning: .*\[-W.*$|^Warning: .*$|^.*:\d+: warning: .*$", re.M)


class Failure(Exception):
    """The package fell short; the message says how."""


def text_bytes(objects: list[Path]) -> int:
    sizes = subprocess.run(["size", "-A", *objects], capture_output=True, text=True, check=False)
    return sum(map(int, re.findall(r"^\.text\S* +(\d+)", sizes.stdout, re.M)))


class Build:
    """A folder with the package's tree, and a log for each step."""

    def __init__(self, package: Package, folder: Path, settings: dict[str, str]) -> None:
        self.package = package
        self.folder = folder
        self.tree = folder / package.source
        self.environment = {
            **{key: value for key, value in os.environ.items() if key not in NOT_INHERITED},
            # Debian's packages expect Debian's tools, whatever the user has put before them.
            "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
            "LC_ALL": "C.UTF-8",
            "DEB_BUILD_OPTIONS": f"parallel={JOBS} nodoc noautodbgsym",
            "DEB_BUILD_PROFILES": PROFILES,
            **({} if "dpkg-buildpackage" in package.build else {"MAKEFLAGS": f"-j{JOBS}"}),
            **settings,
        }

    def unpack(self) -> None:
        dsc = fetch(self.package.source)
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        demand(["dpkg-source", "--no-copy", "-x", str(dsc), str(self.tree)], self.folder)
        install_build_dependencies(self.tree)

    def run(self, step: str, command: str) -> None:
        log = self.folder / f"{step}.log"
        with log.open("w") as output:
            status = subprocess.call(
                ["bash", "-c", command],
                cwd=self.tree,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        if status:
            raise Failure(f"the {step} step failed; see {log}")

    def compile(self) -> None:
        self.run("build", self.package.build)
        (self.folder / "text-bytes").write_text(str(text_bytes(list(self.tree.rglob("*.o")))))

    def log(self, step: str) -> str:
        text = (self.folder / f"{step}.log").read_text(errors="replace")
        return text.replace(str(self.tree), ".")

    def text_bytes(self) -> int:
        return int((self.folder / "text-bytes").read_text())

    def warnings(self) -> set[str]:
        return set(WARNING.findall(self.log("build")))

    def checksums(self) -> dict[str, str]:
        files = sorted(self.tree.glob(self.package.products))
        if not files:
            raise Failure(f"the build left no {self.package.products}")
        return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def plugin_build(package: Package, folder: Path, specs: Path) -> Build:
    flags = f"-specs={specs} -fsave-optimization-record"
    build = Build(package, folder, {f"DEB_{name}_APPEND": flags for name in FLAG_SETS})
    build.unpack()
    build.compile()
    return build


def plain_build(package: Package) -> Build:
    """Made once for each compiler and source. It notes the compiler's commands in commands/."""
    recipe = hashlib.sha256(f"{package.build}{package.drivers}".encode()).hexdigest()[:8]
    home = CACHE / f"gcc-{GCC_VERSION}" / f"{fetch(package.source).stem}-{recipe}"
    # Build systems stumble over the ~ and + of Debian's versions.
    home = home.with_name(re.sub(r"[^\w.-]", "_", home.name))
    folder = home / "plain"
    build = Build(package, folder, {"COMMAND_LOG": str(folder / "commands")})
    build.environment["PATH"] = f"{folder / 'bin'}:{build.environment['PATH']}"
    with locked(home):
        if not (folder / "complete").exists():
            print("    plain GCC, once", flush=True)
            build.unpack()
            (folder / "commands").mkdir()
            (folder / "bin").mkdir()
            for driver in ("cc", "c++", "gcc", "g++", "gfortran", "f77", "f95", f"{MACHINE}-gcc"):
                if Path("/usr/bin", driver).exists():
                    shutil.copy(Path(__file__).with_name("log-compiler"), folder / "bin" / driver)
            build.compile()
            build.run("drivers", package.drivers)
            (folder / "complete").touch()
    return build
