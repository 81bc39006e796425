"""Run GCC's own run-time tests with the plugin. Only differences from plain GCC count."""

import fnmatch
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from testsuite import toolchain
from testsuite.stress.differential import Test, compare_all

PACKAGE = "gcc-12-source"
SUITES = {
    "gcc.c-torture/execute": [],
    "gcc.dg/graphite": [],
    "gcc.dg/vect": ["-ftree-vectorize", "-fno-vect-cost-model"],
    "g++.dg/torture": [],
    "g++.dg/opt": [],
    "gfortran.fortran-torture/execute": [],
    "gfortran.dg": [],
}
# The other tests of these suites are fragments, or are meant to be rejected.
ONLY_RUN_TESTS = {"gfortran.dg", "g++.dg/torture", "g++.dg/opt"}
SUFFIXES = {".c", ".f", ".f90", ".f95", ".f03", ".f08"}
# Directives with a target selector do not match, and so are left out.
OPTIONS = re.compile(r'\{\s*dg-(?:additional-)?options\s+"([^"]*)"\s*\}')
SOURCES = re.compile(r'\{\s*dg-additional-sources\s+"?([^"}]*)"?\s*\}')
RUNS = re.compile(r"dg-do\s+run")


def unpacked_testsuite() -> Path:
    """Unpack the tests from the installed package, or from a download of it."""
    home = toolchain.BUILD / PACKAGE
    stamp = home / f"complete-{toolchain.digest(*SUITES)[:8]}"
    if not stamp.exists():
        home.mkdir(parents=True, exist_ok=True)
        pattern = "usr/src/gcc-12/gcc-12*.tar.*"
        if not any(Path("/").glob(pattern)):
            subprocess.run(["apt-get", "download", PACKAGE], cwd=home, check=True)
            subprocess.run(["dpkg-deb", "-x", next(home.glob("*.deb")), home], check=True)
        archive = [*Path("/").glob(pattern), *home.glob(pattern)][0]
        members = [
            "--wildcards",
            *(f"*/gcc/testsuite/{name}.*" for name in ("gcc", "g++", "gfortran")),
        ]
        subprocess.run(
            ["tar", "xf", archive, "--strip-components=2", *members], cwd=home, check=True
        )
        stamp.touch()
    return home / "testsuite"


def suite_tests(root: Path, suite: str, levels: list[str]) -> Iterator[Test]:
    for source in sorted((root / suite).rglob("*")):
        if source.suffix.lower() not in SUFFIXES:
            continue
        text = source.read_text(errors="replace")
        if suite in ONLY_RUN_TESTS and not RUNS.search(text):
            continue
        # Such a program holds its own command line, which names the plugin.
        if "compiler_options" in text:
            continue
        flags = [*SUITES[suite], *" ".join(OPTIONS.findall(text)).split()]
        flags = [flag for flag in flags if not flag.startswith(("-fdump-", "-fopt-info"))]
        flags += ["-fopenmp"] if "gomp" in source.parts else []
        others = [source.parent / name for name in " ".join(SOURCES.findall(text)).split()]
        for level in levels:
            yield Test(str(source.relative_to(root)), source, [*flags, f"-{level}"], others)


def main() -> int:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs: 'gcc.dg/vect/*'")
    parser.add_argument("--levels", default="O2,O3")
    parser.add_argument("--testsuite", type=Path, help="gcc/testsuite of an unpacked GCC source")
    args = parser.parse_args()
    root = (args.testsuite or unpacked_testsuite()).resolve()
    tests = [
        test
        for suite in SUITES
        for test in suite_tests(root, suite, args.levels.split(","))
        if any(fnmatch.fnmatch(test.name, pattern) for pattern in args.patterns)
    ]
    print(f"{len(tests)} compilations", flush=True)
    return compare_all(tests, args.plugin, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
