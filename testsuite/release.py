"""Run every long check that a release needs, but for those that this plugin has already passed."""

import argparse
import fnmatch
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from testsuite import toolchain
from testsuite.packages.catalog import PACKAGES

RANDOM_PROGRAMS, SEEDS_IN_A_STEP = 20000, 2000
GCC_MAJORS = range(11, 17)
# Settings of the calling make with which a step would pass on less than all of its work.
NOT_INHERITED = {"MAKEFLAGS", "MFLAGS", "ARGS", "TESTS", "LEVELS", "TEST_FLAGS", "OUTPUTS_ONLY"}
NOT_INHERITED |= {"PACKAGES", "QUICK", "ONCE", "SAMPLE", "SPECS", "WAYS", "SKIP_UNPORTABLE"}


def all_steps(compilers: dict[int, str]) -> dict[str, list[str]]:
    """The arguments of make for each. Long checks are cut up, so that a stop loses little."""
    steps = {name: [f"check-{name}"] for name in ("install", "limits", "flags", "memory")}
    for first in range(0, RANDOM_PROGRAMS, SEEDS_IN_A_STEP):
        seeds = f"ARGS=--first {first} --count {SEEDS_IN_A_STEP}"
        steps[f"random-{first}"] = ["check-random", seeds]
    steps["mutants"] = ["check-mutants"]
    for major in GCC_MAJORS:
        steps[f"version-{major}"] = ["check-versions", f"GCCS={compilers[major]}"]
    for host in ("i386", "aarch64"):
        steps[f"host-{host}"] = ["check-hosts", f"HOSTS={host}"]
    steps |= {"csmith": ["check-csmith"], "gcc-suites": ["check-gcc"]}
    for package in PACKAGES:
        steps[f"package-{package}"] = ["check-packages", f"PACKAGES={package}"]
    return steps | {"compile-cost": ["check-compile-cost"]}


def major_and_path(gcc: str) -> tuple[int, str]:
    done = toolchain.run([gcc, "-dumpversion"], Path.cwd())
    if done.returncode:
        raise argparse.ArgumentTypeError(done.stderr.strip())
    return int(done.stdout.split(".")[0]), gcc


def run_make(arguments: list[str], log: Path, jobs: int) -> bool:
    command = [*shlex.split(os.environ.get("MAKE", "make")), f"-j{jobs}", *arguments]
    environment = {key: value for key, value in os.environ.items() if key not in NOT_INHERITED}
    with log.open("w") as output:
        status = subprocess.call(
            command,
            cwd=toolchain.ROOT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    return status == 0


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs: 'random-*' mutants")
    parser.add_argument("--list", action="store_true", help="run nothing, and show what is left")
    parser.add_argument("--again", action="store_true", help="also run the steps that have passed")
    parser.add_argument(
        "--gcc",
        type=major_and_path,
        action="append",
        default=[],
        help="a GCC that is not on PATH as gcc-N; may be repeated",
    )
    parser.add_argument("--work", type=Path, default=toolchain.BUILD / "release")
    return parser.parse_intermixed_args()


def main() -> int:
    args = parse_arguments()
    steps = all_steps({major: f"gcc-{major}" for major in GCC_MAJORS} | dict(args.gcc))
    if unused := [glob for glob in args.patterns if not fnmatch.filter(steps, glob)]:
        sys.exit(f"no step matches {' '.join(unused)}; choose from {' '.join(steps)}")
    chosen = [name for name in steps if any(fnmatch.fnmatch(name, it) for it in args.patterns)]
    plugin = toolchain.file_digest(args.plugin)
    folder: Path = args.work / plugin[:16]
    folder.mkdir(parents=True, exist_ok=True)

    def has_passed(name: str) -> bool:
        return (folder / f"{name}.passed").exists()

    for name in chosen:
        print(f"{name}: ", end="", flush=True)
        if args.list or (has_passed(name) and not args.again):
            print("passed before" if has_passed(name) else "left")
            continue
        mark, log = folder / f"{name}.passed", folder / f"{name}.log"
        mark.unlink(missing_ok=True)
        start = time.monotonic()
        passed = run_make(steps[name], log, args.jobs)
        # Each step rebuilds the plugin if a source has changed.
        if toolchain.file_digest(args.plugin) != plugin:
            sys.exit("the plugin changed during this step; start again")
        if passed:
            mark.touch()
        print(f"passed in {time.monotonic() - start:.0f} s" if passed else f"FAILED; see {log}")
    print(f"this plugin has passed {sum(map(has_passed, steps))} of {len(steps)} steps")
    return int(not all(map(has_passed, chosen)))


if __name__ == "__main__":
    sys.exit(main())
