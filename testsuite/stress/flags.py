"""Run random programs under other flags, and check that two builds give identical objects."""

import sys
from pathlib import Path

from testsuite import toolchain
from testsuite.random import run as random_programs
from testsuite.random.batch import Batch, Settings
from testsuite.random.variant import Variant, batches

FLAG_SETS = [
    "-g -fcompare-debug",
    "-O1",
    "-Os",
    "-Ofast",
    "-flto",
    "-fPIC",
    "-m32 -msse2 -mfpmath=sse",
    "-march=native",
    "-fopenmp",
    "-fwrapv",
    "-ftrapv",
    "-fno-strict-aliasing",
    "-fnon-call-exceptions -fexceptions",
    "-floop-nest-optimize",
    "-fprofile-use",
    "-fsanitize=address",
    "-fsanitize=undefined",
    "-fsanitize=thread",
]
EMPTY_PROGRAMS = {
    ".c": "int main(void) {}\n",
    ".cpp": "#include <vector>\nint main() {}\n",
    ".f90": "end\n",
}


def works_here(suffix: str, flags: list[str]) -> bool:
    """Whether this machine has the libraries that the flags need."""
    with toolchain.scratch() as folder:
        source = folder / f"empty{suffix}"
        source.write_text(EMPTY_PROGRAMS[suffix])
        built = toolchain.run([*toolchain.compiler(source), *flags, source], folder)
        return not built.returncode and not toolchain.run(["./a.out"], folder).returncode


def check_flags(flags: list[str], seeds: range, plugin: Path, jobs: int) -> bool | None:
    usable = [suffix for suffix in EMPTY_PROGRAMS if works_here(suffix, flags)]
    if ".c" not in usable:
        print(f"{' '.join(flags)}: skipped, as plain GCC cannot build and run with it here")
        return None
    chosen = [seed for seed in seeds if Variant.of(seed).suffix in usable]
    with toolchain.scratch() as folder:
        settings = Settings(plugin, folder, tuple(flags), reals="-Ofast" not in flags)
        outcomes = random_programs.check(chosen, settings, jobs)
    failed = random_programs.failures(outcomes)
    transformed = sum(bool(outcome.fired) for outcome in outcomes)
    counts = f"{len(outcomes)} programs, {transformed} transformed, {len(failed)} failed"
    print(f"{' '.join(flags)}: {counts}", flush=True)
    if failed:
        print(f"to reproduce the first: {random_programs.reproducer(failed[0].seed, settings)}")
    return not failed


def object_code(batch: Batch, **env: str) -> bytes | None:
    with toolchain.scratch() as folder:
        (folder / batch.unit).write_text(batch.text)
        done = toolchain.run([*batch.command(batch.plugin_flags()), "-c"], folder, **env)
        return None if done.returncode else (folder / "unit.o").read_bytes()


def check_repeatable(seeds: range, plugin: Path) -> bool:
    """The second build's heap is laid out and filled differently."""
    differing = []
    for group in batches(seeds):
        batch = Batch(group, Settings(plugin, toolchain.BUILD))
        first = object_code(batch)
        if not first or first != object_code(batch, MALLOC_PERTURB_="77", MALLOC_TOP_PAD_="12345"):
            differing.append(group)
            print(f"FAIL seeds {group}: two builds do not give one object")
    print(f"two builds: {len(seeds)} programs, {len(differing)} units differ")
    return not differing


def main() -> int:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=toolchain.positive, default=100, help="for each set")
    parser.add_argument("--only", default="", help="sets that hold this text: --only=sanitize")
    args = parser.parse_args()
    results = []
    for position, flags in enumerate(FLAG_SETS):
        first = args.first + position * args.count
        if args.only in flags:
            seeds = range(first, first + args.count)
            results.append(check_flags(flags.split(), seeds, args.plugin, args.jobs))
    if args.only in "two builds":
        results.append(check_repeatable(range(args.first, args.first + args.count), args.plugin))
    return toolchain.conclude(results.count(True), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
